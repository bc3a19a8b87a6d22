package report

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// setAxes follows the data, which gives the axes their ranges.
func setAxes(chart *plot.Plot, figure Figure) {
	const roomForYAxis, roomForXAxis = 50, 30
	for _, axis := range []*plot.Axis{&chart.X, &chart.Y} {
		label, tick := styleOf(10), styleOf(9)
		axis.Label.TextStyle.Font, axis.Label.TextStyle.Handler = label.Font, label.Handler
		axis.Tick.Label.Font, axis.Tick.Label.Handler = tick.Font, tick.Handler
		axis.Label.Padding, axis.Tick.Length, axis.Padding = 4, 4, 0
	}
	chart.X.Label.Text = wrapped(figure.XLabel, chart.X.Label.TextStyle, innerWidth-roomForYAxis)
	chart.Y.Label.Text = wrapped(figure.YLabel, chart.Y.Label.TextStyle, chartHeight-roomForXAxis)

	barsFromZero := figure.hasBars() && chart.Y.Min == 0
	widen(&chart.Y)
	if barsFromZero {
		chart.Y.Min = 0
	}
	chart.Y.Tick.Marker = roundTicks(chart.Y, 0)

	if figure.hasBars() {
		ticks, room := make(plot.ConstantTicks, len(figure.Categories)), innerWidth-roomForYAxis
		style, width := &chart.X.Tick.Label, room/vg.Length(len(ticks))-2
		for word := range strings.FieldsSeq(strings.Join(figure.Categories, " ")) {
			if style.Width(word) > width { // slanted labels need not break inside a word
				style.Rotation, style.XAlign, style.YAlign, width = math.Pi/5, text.XRight, text.YTop, room/4
			}
		}
		for i, name := range figure.Categories {
			ticks[i] = plot.Tick{Value: float64(i), Label: wrapped(name, *style, width)}
		}
		chart.X.Min, chart.X.Max, chart.X.Tick.Marker = -0.5, float64(len(ticks))-0.5, ticks
		return
	}
	widen(&chart.X)
	chart.X.Tick.Marker = lineTicks(chart.X, figure.Series)
}

// widen leaves a margin around the data, and gives a range to an axis that has one value or none.
func widen(axis *plot.Axis) {
	if axis.Min > axis.Max {
		axis.Min, axis.Max = 0, 1
	}
	margin, size := (axis.Max-axis.Min)/25, max(math.Abs(axis.Min), math.Abs(axis.Max))
	if margin <= max(size*1e-9, 1e-100) {
		margin = max(size/10, 0.5)
	}
	axis.Min, axis.Max = axis.Min-margin, axis.Max+margin
}

// lineTicks stand at the measured values if there is room to label them all.
func lineTicks(axis plot.Axis, series []Series) plot.ConstantTicks {
	var values []float64
	for _, s := range series {
		values = append(values, mapped(s.Points, func(p Point) float64 { return p.X })...)
	}
	slices.Sort(values)
	values = slices.Compact(values)
	for i := 1; i < len(values); i++ {
		if values[i]-values[i-1] >= (axis.Max-axis.Min)/12 {
			continue
		}
		if slices.ContainsFunc(values, func(value float64) bool { return value != math.Trunc(value) }) {
			return roundTicks(axis, 0)
		}
		return roundTicks(axis, 1)
	}
	return mapped(values, tickAt)
}

// roundTicks are up to eight multiples of 1, 2 or 5 times a power of ten. plot's own often label only two.
func roundTicks(axis plot.Axis, leastStep float64) (ticks plot.ConstantTicks) {
	rough := max((axis.Max-axis.Min)/8, leastStep)
	power := math.Pow(10, math.Floor(math.Log10(rough)))
	factors := []float64{1, 2, 5, 10, 20}
	step := power * factors[slices.IndexFunc(factors, func(factor float64) bool { return factor*power >= rough })]
	for n := int64(math.Ceil(axis.Min / step)); float64(n)*step <= axis.Max; n++ {
		ticks = append(ticks, tickAt(float64(n)*step))
	}
	return ticks
}

func tickAt(value float64) plot.Tick {
	return plot.Tick{Value: value, Label: strconv.FormatFloat(value, 'g', 10, 64)}
}

package report

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg/draw"
)

var (
	ink        = color.Gray{Y: 0x20}
	warningInk = color.RGBA{R: 0xb0, G: 0x40, A: 0xff}
	// Okabe and Ito's colours, which colour-blind readers can tell apart, less the yellow that white paper hides.
	palette = []color.RGBA{
		{0x00, 0x72, 0xb2, 0xff}, {0xd5, 0x5e, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff},
		{0xe6, 0x9f, 0x00, 0xff}, {0x56, 0xb4, 0xe9, 0xff}, {0x44, 0x44, 0x44, 0xff},
		// Then some of Paul Tol's muted ones, for long tables.
		{0x33, 0x22, 0x88, 0xff}, {0x88, 0x22, 0x55, 0xff}, {0x99, 0x99, 0x33, 0xff}, {0x11, 0x77, 0x33, 0xff},
		{0xaa, 0x44, 0x99, 0xff}, {0x44, 0xaa, 0x99, 0xff}, {0xcc, 0x66, 0x77, 0xff},
	}
)

func colourOf(number int) color.RGBA { return palette[(number-1)%len(palette)] }

// dodged moves the points of a line a little aside, if its error bars would lie on those of another.
func dodged(figure Figure, index int) []Point {
	var barred []int
	low, high := math.Inf(1), math.Inf(-1)
	for i, series := range figure.Series {
		if slices.ContainsFunc(series.Points, Point.hasErrorBar) {
			barred = append(barred, i)
			low, high = min(low, series.Points[0].X), max(high, series.Points[len(series.Points)-1].X)
		}
	}
	place := slices.Index(barred, index)
	step := cmp.Or(high-low, 1) * min(0.015, 0.08/float64(len(barred)))
	return mapped(figure.Series[index].Points, func(p Point) Point {
		if place >= 0 {
			p.X += step * (float64(place) - float64(len(barred)-1)/2)
		}
		return p
	})
}

// chartOf is the axes and the data, and what stands for each series in the legend.
func chartOf(figure Figure) (chart *plot.Plot, swatches [][]plot.Thumbnailer, err error) {
	chart = plot.New()
	rules := plotter.NewGrid()
	rules.Vertical.Color, rules.Horizontal.Color = nil, color.Gray{Y: 0xe4}
	chart.Add(rules)
	add := addLine
	if figure.hasBars() {
		add = addBars
	}
	swatches = make([][]plot.Thumbnailer, len(figure.Series))
	for i := range figure.Series {
		if swatches[i], err = add(chart, figure, i); err != nil {
			return nil, nil, err
		}
	}
	setAxes(chart, figure)
	return chart, swatches, nil
}

func addLine(chart *plot.Plot, figure Figure, index int) ([]plot.Thumbnailer, error) {
	series, colour := figure.Series[index], colourOf(cmp.Or(figure.Series[index].Colour, index+1))
	series.Points = dodged(figure, index)
	line, marks, err := plotter.NewLinePoints(coordinates(series.Points))
	if err != nil {
		return nil, err
	}
	line.Color, line.Width = colour, 1.3
	// The shift keeps colour and shape from repeating together.
	shape := plotutil.Shape(index%len(palette) + index/len(palette))
	marks.GlyphStyle = draw.GlyphStyle{Color: colour, Radius: 2.5, Shape: shape}
	const mostMarks = 20
	marks.XYs = nil
	for stretch := range slices.Chunk(line.XYs, len(line.XYs)/mostMarks+1) {
		marks.XYs = append(marks.XYs, stretch[0])
	}
	chart.Add(line, marks)
	return []plot.Thumbnailer{line, marks}, addErrorBars(chart, series.Points, colour)
}

func addBars(chart *plot.Plot, figure Figure, index int) ([]plot.Thumbnailer, error) {
	const groupWidth = 0.8
	series, width := figure.Series[index], groupWidth/float64(len(figure.Series))
	lookIn := func(colour color.Color) plotter.Polygon {
		look := plotter.Polygon{Color: colour, LineStyle: draw.LineStyle{Color: colour, Width: 0.8}}
		if series.Published {
			look.Color = color.White
		}
		return look
	}
	look := lookIn(colourOf(cmp.Or(series.Colour, index+1)))
	if figure.Colours != nil {
		look = lookIn(color.Gray{Y: 0x99})
	}
	centred := slices.Clone(series.Points)
	for i, p := range centred {
		centred[i].X += (float64(index)+0.5)*width - groupWidth/2
		left, right := centred[i].X-0.45*width, centred[i].X+0.45*width
		bar := look
		if figure.Colours != nil {
			bar = lookIn(colourOf(figure.Colours[int(p.X)]))
		}
		bar.XYs = []plotter.XYs{{{X: left}, {X: left, Y: p.Y}, {X: right, Y: p.Y}, {X: right}}}
		chart.Add(&bar)
	}
	return []plot.Thumbnailer{&look}, addErrorBars(chart, centred, ink)
}

func addErrorBars(chart *plot.Plot, points []Point, colour color.Color) error {
	var data plotutil.ErrorPoints
	for _, p := range points {
		if p.hasErrorBar() { // anchored at its low end, as the interval need not hold Y
			data.XYs = append(data.XYs, plotter.XY{X: p.X, Y: p.Low})
			data.YErrors = append(data.YErrors, struct{ Low, High float64 }{High: p.High - p.Low})
		}
	}
	bars, err := plotter.NewYErrorBars(data)
	if err != nil {
		return err
	}
	bars.Color, bars.Width = colour, 0.7
	chart.Add(bars)
	return nil
}

func coordinates(points []Point) plotter.XYs {
	return mapped(points, func(p Point) plotter.XY { return plotter.XY{X: p.X, Y: p.Y} })
}

package results

import (
	"slices"
	"strconv"

	"mathtree/trainer/experiment/internal/report"
	"mathtree/trainer/internal/checkpoint"
)

// drawn leaves out series without points, and figures without series.
func drawn(figures ...report.Figure) []report.Figure {
	empty := func(s report.Series) bool { return len(s.Points) == 0 }
	for i := range figures {
		figures[i].Series = slices.DeleteFunc(figures[i].Series, empty)
	}
	return slices.DeleteFunc(figures, func(f report.Figure) bool { return len(f.Series) == 0 })
}

// A pair is our series and the published one beside it.
type pair struct{ ours, published report.Series }

func (t *Tally) newPair(name string, row Row) *pair {
	return &pair{report.Series{Name: name, Colour: t.colourOf(row)}, report.Series{Name: name, Published: true, Colour: t.colourOf(row)}}
}

// colourOf is the same for a row in every figure, and at every value of the sweep.
func (t *Tally) colourOf(row Row) int {
	return 1 + slices.IndexFunc(t.Rows, func(r Row) bool { return r.Name == row.Name })
}

func (p *pair) add(x float64, score *Score, published *float64) {
	if score != nil {
		p.ours.Points = append(p.ours.Points, report.Point{
			X: x, Y: report.Percent(score.Mean), Low: report.Percent(score.OverProblems[0]), High: report.Percent(score.OverProblems[1]),
		})
	}
	if published != nil {
		p.published.Points = append(p.published.Points, report.Point{X: x, Y: report.Percent(*published)})
	}
}

func (t *Tally) figure(name, xLabel string) report.Figure {
	return report.Figure{Name: name, Title: t.Title, XLabel: xLabel, YLabel: t.unit() + ", 95% over problems"}
}

func (t *Tally) resultFigures() []report.Figure {
	switch {
	case t.table.Sweep.Key != "":
		return drawn(t.sweepFigure())
	case len(t.table.Groups) > 0 || t.table.Cases > 0: // the results are then not what the table is about
		return nil
	}
	figure, bars := t.figure("results", ""), t.newPair(t.plainly(t.measure.title), Row{})
	for i, row := range t.Rows {
		figure.Categories, figure.Colours = append(figure.Categories, row.Label), append(figure.Colours, t.colourOf(row))
		bars.add(float64(i), t.besidePublished(row.Score, row.Plain), row.Published)
	}
	figure.Series = []report.Series{bars.ours, bars.published}
	return drawn(figure)
}

// sweepFigure has a line for each row, or bars if the sweep is not over numbers.
func (t *Tally) sweepFigure() report.Figure {
	var values, names []string
	numeric := true
	for _, row := range t.Rows {
		_, err := strconv.ParseFloat(row.Value, 64)
		values, names, numeric = distinct(values, row.Value), distinct(names, row.Name), numeric && err == nil
	}
	figure := t.figure("sweep", t.table.Sweep.Label)
	if !numeric {
		figure.Categories = values
	}
	for _, name := range names {
		var line *pair
		for _, row := range t.Rows {
			if row.Name != name {
				continue
			}
			if line == nil {
				line = t.newPair(row.Label, row)
			}
			x := float64(slices.Index(values, row.Value))
			if numeric {
				x, _ = strconv.ParseFloat(row.Value, 64)
			}
			line.add(x, row.Score, nil)
		}
		figure.Series = append(figure.Series, line.ours)
	}
	return figure
}

func (t *Tally) curves() []report.Figure {
	loss := report.Figure{Name: "loss", Title: "Training loss, mean of the runs", XLabel: "Epoch", YLabel: "Loss"}
	valid := report.Figure{
		Name: "validation", Title: "Validation accuracy, mean of the runs", XLabel: "Epoch", YLabel: "Accuracy (%)",
	}
	for _, row := range t.trained() {
		loss.Series = append(loss.Series, row.curve(t.colourOf(row), func(e checkpoint.Epoch) (float64, bool) {
			return e.Loss, e.Step > 0
		}))
		valid.Series = append(valid.Series, row.curve(t.colourOf(row), func(e checkpoint.Epoch) (float64, bool) {
			if e.ValidAccuracy == nil {
				return 0, false
			}
			return report.Percent(*e.ValidAccuracy), true
		}))
	}
	return drawn(loss, valid)
}

func (v *variant) curve(colour int, value func(checkpoint.Epoch) (float64, bool)) report.Series {
	series := report.Series{Name: v.Title(), Colour: colour}
	for epoch, runs := 0, v.counted(); ; epoch++ {
		var values []float64
		for _, r := range runs {
			if epoch >= len(r.Epochs) {
				continue
			}
			if y, ok := value(r.Epochs[epoch]); ok {
				values = append(values, y)
			}
		}
		if len(values) == 0 {
			return series
		}
		series.Points = append(series.Points, report.Point{X: float64(epoch + 1), Y: Summarise(values).Mean})
	}
}

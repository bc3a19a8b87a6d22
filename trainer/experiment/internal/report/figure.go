package report

import (
	"bytes"
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Lengths are in points.
const (
	figureWidth  = 6 * vg.Inch
	figureMargin = 8
	innerWidth   = figureWidth - 2*figureMargin
	chartHeight  = 220
	swatchWidth  = 22
)

const lostGlyphNote = "A box stands for a character that no installed font has; the SVG keeps it."

// A band is a strip of a figure: the title, a statement, the chart, or a row of the legend.
type band struct {
	height vg.Length
	draw   func(draw.Canvas)
}

func drawFigure(figure Figure, banner []string, fonts *systemFonts) (svg, pdf []byte, err error) {
	defer func() {
		if failure := recover(); failure != nil { // plot reports its errors so
			err = fmt.Errorf("%v", failure)
		}
	}()
	chart, swatches, err := chartOf(figure)
	if err != nil {
		return nil, nil, err
	}
	bands := []band{textBand(figure.Title, 12, ink)}
	for _, statement := range banner {
		bands = append(bands, textBand(statement, 9, warningInk))
	}
	bands = append(bands, band{chartHeight, func(c draw.Canvas) { chart.Draw(draw.Crop(c, 0, 0, 6, -6)) }})
	bands = append(bands, legendBands(figure.Series, swatches)...)

	if svg, err = paint(&svgCanvas{Canvas: vgsvg.New(figureWidth, heightOf(bands))}, bands); err != nil {
		return nil, nil, err
	}
	canvas := &pdfCanvas{Canvas: vgpdf.New(figureWidth, heightOf(bands)), fonts: fonts}
	if pdf, err = paint(canvas, bands); err == nil && canvas.lostGlyph {
		bands = append(bands, textBand(lostGlyphNote, 9, warningInk))
		pdf, err = paint(&pdfCanvas{Canvas: vgpdf.New(figureWidth, heightOf(bands)), fonts: fonts}, bands)
	}
	return svg, pdf, err
}

func heightOf(bands []band) vg.Length {
	height := vg.Length(2 * figureMargin)
	for _, b := range bands {
		height += b.height
	}
	return height
}

func paint(canvas vg.CanvasWriterTo, bands []band) ([]byte, error) {
	whole := draw.New(canvas)
	whole.SetColor(color.White)
	whole.Fill(whole.Path())
	strip := draw.Crop(whole, figureMargin, -figureMargin, 0, -figureMargin)
	for _, b := range bands {
		strip.Min.Y = strip.Max.Y - b.height
		b.draw(strip)
		strip.Max.Y = strip.Min.Y
	}
	var content bytes.Buffer
	_, err := canvas.WriteTo(&content)
	return content.Bytes(), err
}

func textBand(content string, size vg.Length, colour color.Color) band {
	style := styleOf(size)
	style.Color, style.YAlign = colour, text.YTop
	content = wrapped(content, style, innerWidth)
	return band{style.Height(content) + 3, func(c draw.Canvas) {
		c.FillText(style, vg.Point{X: c.Min.X, Y: c.Max.Y}, content)
	}}
}

// legendBands go below the chart, where any number of names hides no data. plot's own legend lies over it.
func legendBands(series []Series, swatches [][]plot.Thumbnailer) (bands []band) {
	const labelStart, gap = swatchWidth + 5, 12
	style := styleOf(9)
	style.YAlign = text.YTop
	names, columnWidth := make([]string, len(series)), vg.Length(labelStart+gap)
	for i := range series {
		names[i] = wrapped(series[i].Name, style, innerWidth-labelStart)
		columnWidth = max(columnWidth, labelStart+style.Width(names[i])+gap)
	}
	columns := max(int(innerWidth/columnWidth), 1)
	for first := 0; first < len(names); first += columns {
		row := names[first:min(first+columns, len(names))]
		bands = append(bands, band{slices.Max(mapped(row, style.Height)) + 3, func(c draw.Canvas) {
			for i, name := range row {
				left, top := c.Min.X+vg.Length(i)*columnWidth, c.Max.Y
				corner := vg.Point{X: left, Y: top - 9}
				area := vg.Rectangle{Min: corner, Max: corner.Add(vg.Point{X: swatchWidth, Y: 8})}
				for _, swatch := range swatches[first+i] {
					swatch.Thumbnail(&draw.Canvas{Canvas: c.Canvas, Rectangle: area})
				}
				c.FillText(style, vg.Point{X: left + labelStart, Y: top + 1}, name)
			}
		}})
	}
	return bands
}

package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// An svgCanvas is plot's own for viewers that lack its font. It names others, and pins the length of each line, which
// a wider font would push off the figure.
type svgCanvas struct {
	*vgsvg.Canvas
	lengths []vg.Length
}

func (c *svgCanvas) FillString(face font.Face, at vg.Point, line string) {
	c.lengths = append(c.lengths, widthOf(face, line))
	c.Canvas.FillString(face, at, line)
}

func (c *svgCanvas) WriteTo(w io.Writer) (int64, error) {
	var original strings.Builder
	if _, err := c.Canvas.WriteTo(&original); err != nil {
		return 0, err
	}
	parts := strings.Split(original.String(), "<text ") // in a label, < is escaped
	content := bytes.NewBufferString(parts[0])
	for i, part := range parts[1:] {
		part = strings.Replace(part, "Liberation Sans", "Liberation Sans,Arial,Noto Sans CJK SC,sans-serif", 1)
		fmt.Fprintf(content, `<text textLength="%.2f" lengthAdjust="spacingAndGlyphs" %s`, c.lengths[i], part)
	}
	return content.WriteTo(w)
}

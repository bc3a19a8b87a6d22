package report

import (
	"github.com/go-text/typesetting/font/opentype"
	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgpdf"
)

// A pdfCanvas mends plot's own, which prints each byte of UTF-8 as a character of Windows-1252. What that code page
// lacks is drawn as outlines.
type pdfCanvas struct {
	*vgpdf.Canvas
	fonts     *systemFonts
	lostGlyph bool // some character is in no font, and a box stands for it
}

func (c *pdfCanvas) FillString(face font.Face, at vg.Point, line string) {
	var pending []byte
	start := at
	flush := func() {
		if len(pending) > 0 {
			c.Canvas.FillString(face, start, string(pending))
		}
	}
	for _, r := range line {
		next := vg.Point{X: at.X + widthOf(face, string(r)), Y: at.Y}
		if encoded, ok := charmap.Windows1252.EncodeRune(r); ok {
			pending = append(pending, encoded)
		} else {
			flush()
			c.Fill(pathOf(c.glyph(r), at, face.Font.Size))
			pending, start = nil, next
		}
		at = next
	}
	flush()
}

func (c *pdfCanvas) glyph(r rune) glyph {
	g, ok := c.fonts.glyph(r)
	if !ok {
		c.lostGlyph = true
		g, _ = c.fonts.glyph('□')
	}
	return g
}

func pathOf(g glyph, origin vg.Point, size vg.Length) (path vg.Path) {
	scale := size / vg.Length(g.unitsPerEm)
	var pen vg.Point
	for _, segment := range g.segments {
		p := mapped(segment.Args[:], func(arg opentype.SegmentPoint) vg.Point {
			return origin.Add(vg.Point{X: vg.Length(arg.X), Y: vg.Length(arg.Y)}.Scale(scale))
		})
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			path.Move(p[0])
		case opentype.SegmentOpLineTo:
			path.Line(p[0])
		case opentype.SegmentOpQuadTo: // PDF has only cubic curves, and plot's conversion bends them
			towardsControl := func(end vg.Point) vg.Point { return end.Add(p[0].Sub(end).Scale(2.0 / 3)) }
			path.CubeTo(towardsControl(pen), towardsControl(p[1]), p[1])
		case opentype.SegmentOpCubeTo:
			path.CubeTo(p[0], p[1], p[2])
		}
		pen = path[len(path)-1].Pos
	}
	return path
}

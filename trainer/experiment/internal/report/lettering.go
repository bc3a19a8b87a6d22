package report

import (
	"math"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/font/liberation"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

var (
	builtInFonts = font.NewCache(liberation.Collection())
	sans         = font.Font{Typeface: "Liberation", Variant: "Sans"}
)

func styleOf(size vg.Length) text.Style {
	return text.Style{Color: ink, Font: font.From(sans, size), Handler: lettering{text.Plain{Fonts: builtInFonts}}}
}

// lettering is plot's plain text, but leaves a full square for a character that the built-in font lacks. That is what
// a Chinese one takes in any font.
type lettering struct{ text.Plain }

func hasGlyph(face font.Face, r rune) bool {
	index, err := face.Face.GlyphIndex(nil, r)
	return err == nil && index != 0
}

func widthOf(face font.Face, line string) (width vg.Length) {
	for _, r := range line {
		if hasGlyph(face, r) {
			width += face.Width(string(r))
		} else {
			width += face.Font.Size
		}
	}
	return width
}

func (l lettering) Box(line string, f font.Font) (width, height, depth vg.Length) {
	face := l.Fonts.Lookup(f, f.Size)
	return widthOf(face, line), face.Extents().Ascent, face.Extents().Descent
}

// Draw aligns each line by its true width, and leaves the rest to [text.Plain].
func (l lettering) Draw(c vg.Canvas, content string, style text.Style, at vg.Point) {
	face := l.Fonts.Lookup(style.Font, style.Font.Size)
	lines := l.Lines(content)
	sin, cos := math.Sincos(style.Rotation)
	leftAligned := style
	leftAligned.XAlign, leftAligned.YAlign = text.XLeft, text.YBottom
	for i, line := range lines {
		dx := vg.Length(style.XAlign) * widthOf(face, line)
		dy := vg.Length(style.YAlign)*style.Height(content) + vg.Length(len(lines)-1-i)*face.Extents().Height
		shift := vg.Point{X: dx*vg.Length(cos) - dy*vg.Length(sin), Y: dx*vg.Length(sin) + dy*vg.Length(cos)}
		l.Plain.Draw(c, line, leftAligned, at.Add(shift))
	}
}

func wrapped(content string, style text.Style, width vg.Length) string {
	return strings.Join(wrap(content, func(line string) bool { return style.Width(line) <= width }), "\n")
}

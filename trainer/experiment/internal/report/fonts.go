package report

import (
	"bytes"
	"io"
	"log"
	"os"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/language"
	"gonum.org/v1/plot/vg"
)

// systemFonts finds characters in the built-in font, and then in the installed ones. It reads them with typesetting,
// as plot's own parser refuses some common Chinese fonts.
type systemFonts struct {
	known   *fontscan.FontMap
	scanned bool
}

func newSystemFonts() *systemFonts {
	known := fontscan.NewFontMap(log.New(io.Discard, "", 0))
	_ = known.AddFont(bytes.NewReader(liberationsansregular.TTF), "built-in", "built-in")
	// Noto has a face for each of Japan, Korea and China, and they draw some characters differently.
	known.SetQuery(fontscan.Query{Families: []string{"built-in", "Noto Sans CJK SC", fontscan.SansSerif}})
	return &systemFonts{known: known}
}

// outline draws a character, or says that no font has it.
func (s *systemFonts) outline(r rune, origin vg.Point, size vg.Length) (path vg.Path, found bool) {
	s.known.SetScript(language.LookupScript(r))
	face := s.known.ResolveFace(r)
	id, found := face.NominalGlyph(r)
	if !found && !s.scanned {
		s.scan()
		return s.outline(r, origin, size)
	}
	outline, drawable := face.GlyphData(id).(font.GlyphOutline)
	var pen vg.Point
	for _, segment := range outline.Segments {
		p := mapped(segment.Args[:], func(arg opentype.SegmentPoint) vg.Point {
			return origin.Add(vg.Point{X: vg.Length(arg.X), Y: vg.Length(arg.Y)}.Scale(size / vg.Length(face.Upem())))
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
	return path, found && drawable
}

// scan does nothing on failure: the character stays absent, and the figure says so.
func (s *systemFonts) scan() {
	s.scanned = true
	// fontscan fails if it cannot save its index, and a cluster's home folder may be read-only.
	if index, err := os.MkdirTemp("", "mathtree-"); err == nil {
		defer os.RemoveAll(index)
		_ = s.known.UseSystemFonts(index)
	}
}

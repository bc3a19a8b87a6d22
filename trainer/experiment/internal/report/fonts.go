package report

import (
	"bytes"
	"io"
	"log"
	"os"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/language"
)

// A glyph is a character's outline, in a square of unitsPerEm.
type glyph struct {
	segments   []font.Segment
	unitsPerEm float64
}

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

func (s *systemFonts) glyph(r rune) (glyph, bool) {
	s.known.SetScript(language.LookupScript(r))
	face := s.known.ResolveFace(r)
	id, found := face.NominalGlyph(r)
	if !found && !s.scanned {
		s.scan()
		return s.glyph(r)
	}
	outline, drawable := face.GlyphData(id).(font.GlyphOutline)
	return glyph{outline.Segments, float64(face.Upem())}, found && drawable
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

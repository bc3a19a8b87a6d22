package report

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"mathtree/internal/testkit"
)

func drawn(t *testing.T, figure Figure) (svgLines []string, pdf string) {
	t.Helper()
	return drawnWith(t, figure, newSystemFonts())
}

func drawnWith(t *testing.T, figure Figure, fonts *systemFonts) (svgLines []string, pdf string) {
	t.Helper()
	svg, content, err := drawFigure(figure.layOut(stems{}, Plain), nil, fonts)
	testkit.Check(t, err)
	if strings.Contains(string(svg), "NaN") || strings.Contains(string(svg), "Inf") {
		t.Errorf("%v is drawn at no finite place", figure.Series)
	}
	return svgTexts(t, string(svg)), pdfText(t, string(content))
}

func TestOddDataStillGivesAChart(t *testing.T) {
	for _, points := range [][]Point{
		nil, {{}}, {{X: 1, Y: 5}, {X: 2, Y: 5}}, {{Y: 0.3}, {X: 1, Y: math.Nextafter(0.3, 1)}}, {{Y: 5e-324}, {X: 1}},
		{{Y: math.NaN()}, {X: math.Inf(1)}, {1, 2, math.Inf(-1), 3}},
		{{Y: -1e299}, {X: 1, Y: 1e299}, {Y: math.MaxFloat64}},
		{{X: -1, Y: 1}, {X: 9, Y: -4}, {0, 1, 2, 3}},
	} {
		for _, categories := range [][]string{nil, {"a", "b"}} {
			texts, _ := drawn(t, Figure{Categories: categories, Series: []Series{{Points: points}}})
			if len(texts) < 2 {
				t.Errorf("%v has the tick labels %q", points, texts)
			}
		}
	}
}

func TestAxesCoverErrorBarsAndBarsStartAtZero(t *testing.T) {
	figure := Figure{Series: []Series{{Points: []Point{{0, 60, 50, 70}, {1, 70, 60, 80}}}}}
	texts, _ := drawn(t, figure)
	if diff := cmp.Diff(strings.Fields("0 1 50 55 60 65 70 75 80"), texts); diff != "" {
		t.Error(diff)
	}
	figure.Categories = []string{"a", "b"}
	texts, _ = drawn(t, figure)
	if diff := cmp.Diff(strings.Fields("a b 0 20 40 60 80"), texts); diff != "" {
		t.Error(diff)
	}
}

func TestChineseIsDrawnOrItsLossIsStated(t *testing.T) {
	figure := Figure{Title: "准确率 ± 2"}
	t.Run("with a font", func(t *testing.T) {
		if runIn(t, ".", "fc-list", ":lang=zh-cn:outline=true") == "" {
			t.Skip("skipped: needs a Chinese font")
		}
		if _, pdf := drawn(t, figure); !strings.HasPrefix(pdf, "±2") || strings.Contains(pdf, squeezed(lostGlyphNote)) {
			t.Errorf("the PDF says %q", pdf)
		}
	})
	t.Run("without", func(t *testing.T) {
		builtIn := newSystemFonts()
		builtIn.scanned = true
		texts, pdf := drawnWith(t, figure, builtIn)
		if !slices.Contains(texts, figure.Title) || !strings.Contains(pdf, squeezed(lostGlyphNote)) {
			t.Errorf("the SVG says %q, and the PDF %q", texts, pdf)
		}
	})
}

func TestWrapping(t *testing.T) {
	for text, want := range map[string][]string{
		"": nil, "one two three": {"one", "two", "three"}, "a b c d": {"a b c", "d"}, "小明有十七个苹果": {"小明有十七", "个苹果"},
	} {
		if got := wrap(text, func(line string) bool { return len([]rune(line)) <= 5 }); !slices.Equal(got, want) {
			t.Errorf("%q wraps as %q, want %q", text, got, want)
		}
	}
}

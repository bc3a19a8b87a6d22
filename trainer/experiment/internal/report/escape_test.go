package report

import (
	"encoding/json"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mathtree/internal/testkit"
)

var awkward = []struct{ text, markdown, latex, csv string }{
	{"<b>", `\<b\>`, `\textless{}b\textgreater{}`, "<b>"},
	{"=1+1", `\=1+1`, "=1+1", "'=1+1"},
	{"50% & $x_1$", `50% \& \$x\_1\$`, `50\% \& \$x\_1\$`, "50% & $x_1$"},
	{"a|b", `a\|b`, `a\textbar{}b`, "a|b"},
	{"</script><!--", `\</script\>\<!--`, `\textless{}/script\textgreater{}\textless{}!-{}-{}`, "</script><!--"},
	{`[a](b) \c{*}`, `\[a\](b) \\c{\*}`, `{[}a{]}(b) \textbackslash{}c\{{*}\}`, `[a](b) \c{*}`},
	{`@a,"b"`, `\@a,"b"`, `@a,"b"`, `'@a,"b"`},
	{"1. x^2", `1\. x^2`, `1. x\textasciicircum{}2`, "1. x^2"},
	{"- #~", `\- \#\~`, `- \#\textasciitilde{}`, "'- #~"},
}

var (
	htmlTag  = regexp.MustCompile(`<[/!]?[\w-]*`)
	pageData = regexp.MustCompile(`(?s)<script id="mistakes"[^>]*>(.*?)</script>`)
)

func TestTextStaysText(t *testing.T) {
	testkit.Slow(t)
	harmless := htmlTag.FindAllString(read(t, written(t, everywhere("word")), pageFile), -1)
	for _, c := range awkward {
		doc := everywhere(c.text)
		dir, section := written(t, doc), doc.public().Sections[0]
		figure := "figures/" + section.Figures[0].Name
		for name, want := range map[string]string{
			"report.md": "\n- " + c.markdown + "\n", "report.tex": "\n" + c.latex + ` \\`,
		} {
			if content := read(t, dir, name); !strings.Contains(content, want) {
				t.Errorf("%s lacks %q:\n%s", name, want, content)
			}
		}
		for _, name := range []string{"tables/" + section.Name + ".csv", figure + ".csv", errorsFile} {
			cells := slices.Concat(records(t, read(t, dir, name))...)
			if !slices.Contains(cells, c.csv) || c.csv != c.text && slices.Contains(cells, c.text) {
				t.Errorf("%s has %q, want %q", name, cells, c.csv)
			}
		}
		texts := svgTexts(t, read(t, dir, figure+".svg"))
		if count := strings.Count(strings.Join(texts, "\n"), c.text); count != 6 {
			t.Errorf("the figure has %q, want %q as title, banner, both axes, category and series", texts, c.text)
		}

		page := read(t, dir, pageFile)
		if !slices.Equal(htmlTag.FindAllString(page, -1), harmless) {
			t.Errorf("%q changes the page's elements", c.text)
		}
		var listed []Mistake
		testkit.Check(t, json.Unmarshal([]byte(pageData.FindStringSubmatch(page)[1]), &listed))
		if listed[0].Text != c.text || !strings.Contains(html.UnescapeString(page), ">"+c.text+"</td>") {
			t.Errorf("the page loses %q", c.text)
		}
	}
}

func TestControlCharactersReachNoOutput(t *testing.T) {
	doc := everywhere("\t=a\x1b[2J\nb\x00\u202e\xff")
	doc.Sections[0].Name, doc.Sections[0].Figures[0].Name = "t", "f"
	var all strings.Builder
	all.WriteString(doc.String())
	dir := written(t, doc)
	for _, name := range []string{pageFile, "report.md", "report.tex", errorsFile, "tables/t.csv", "figures/f.svg"} {
		all.WriteString(read(t, dir, name))
	}
	for _, unwanted := range []string{"\x1b", "\x00", "\u202e", "\xff", "\t=", "J\nb", ",=a"} {
		if strings.Contains(all.String(), unwanted) {
			t.Errorf("%q is in the output", unwanted)
		}
	}
}

func TestLaTeXCompiles(t *testing.T) {
	testkit.Slow(t)
	doc := sample()
	table := &doc.Sections[0].Table
	if !strings.Contains(read(t, written(t, doc), latexFile), "xeCJK") {
		t.Error("a report with Chinese does not load xeCJK")
	}
	(*table)[1][0] = Text("Model", "χ² ≥ 3 × 2 − 1, "+strings.Repeat("and so on ", 9))
	for _, c := range awkward {
		*table = append(*table, append([]Cell{Text("Model", c.text)}, (*table)[1][1:]...))
	}
	log := runIn(t, written(t, doc), "pdflatex", "-halt-on-error", "-interaction=nonstopmode", "report.tex")
	if !strings.Contains(log, "Output written on report.pdf") {
		t.Error(log)
	}
}

package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Besides TeX's special characters: brackets and stars, which a row's \\ would take as arguments; pairs that would
// join into dashes or quotes; and symbols that the standard text fonts lack.
var latexText = strings.NewReplacer(
	`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "$", `\$`, "&", `\&`, "#", `\#`, "%", `\%`, "_", `\_`,
	"^", `\textasciicircum{}`, "~", `\textasciitilde{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`,
	"[", "{[}", "]", "{]}", "*", "{*}", "---", "-{}-{}-{}", "--", "-{}-{}", ",,", ",{},{}",
	"`", `\textasciigrave{}`, "''", "'{}'{}",
	"±", `$\pm$`, "×", `$\times$`, "÷", `$\div$`, "−", "$-$", "≤", `$\leq$`, "≥", `$\geq$`, "≈", `$\approx$`,
	"≠", `$\neq$`, "→", `$\rightarrow$`, "χ", `$\chi$`, "π", `$\pi$`, "Δ", `$\Delta$`, "✓", `$\surd$`, "✗", `$\times$`,
	"\uFFFD", "?",
).Replace

const latexPreamble = `\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{booktabs,graphicx}
`

// Problems use shapes such as □ and △ as unknowns, and only the Chinese font has them.
const latexChinese = `\usepackage{xeCJK}
\xeCJKDeclareCharClass{CJK}{"2460 -> "26FF}
\tracinglostchars=2 % warn of each character that the font lacks
`

func latex(doc Document) []byte {
	var body strings.Builder
	fmt.Fprintf(&body, "\\section*{%s}\n%s", latexText(doc.Title), latexBanner(doc.Banner))
	for _, section := range doc.Sections {
		if len(gridOf(section.Table).Columns) > 0 {
			body.WriteString(latexTable(section, doc.Banner))
		} else {
			fmt.Fprintf(&body, "\\subsection*{%s}\n%s", latexText(section.Title), latexParagraphs(section.Notes))
		}
		body.WriteString(latexFigures(section.Figures) + "\\clearpage\n")
	}
	if len(doc.Curves) > 0 {
		body.WriteString("\\subsection*{Learning curves}\n" + latexFigures(doc.Curves))
	}
	preamble := latexPreamble + "\\usepackage[T1]{fontenc}\n\\usepackage{lmodern}\n"
	if hasChinese(body.String()) {
		preamble = "% !TEX program = xelatex\n" + latexPreamble + latexChinese
	}
	return []byte(preamble + "\\begin{document}\n" + body.String() + "\\end{document}\n")
}

// latexTable can be \input into a paper that loads booktabs and graphicx. A float cannot break across pages, so a long
// table becomes several.
func latexTable(section Section, banner []string) string {
	g, rowsInFloat := latexGrid(section.Table), 40
	if slices.ContainsFunc(g.Columns, func(column gridColumn) bool { return column.Wraps }) {
		rowsInFloat = 8
	}
	var out strings.Builder
	for first := 0; first == 0 || first < len(g.Rows); first += rowsInFloat {
		end := min(first+rowsInFloat, len(g.Rows))
		if first == 0 {
			fmt.Fprintf(&out, "\\begin{table}[!htbp]\n\\caption{%s}\n\\label{%s}\n", latexText(section.caption), section.label)
		} else {
			out.WriteString("\\clearpage\n\\begin{table}[!htbp]\n(continued)\\par\n")
		}
		out.WriteString(latexTabular(grid{g.Columns, g.Rows[first:end]}))
		out.WriteString("\\footnotesize\\raggedright\n" + latexBanner(banner))
		if end == len(g.Rows) {
			out.WriteString(latexParagraphs(section.Notes))
		}
		out.WriteString("\\end{table}\n")
	}
	return out.String()
}

// latexGrid has its cells escaped, and the best of a column in bold if it has a rival. Figures that print alike tie.
func latexGrid(table Table) grid {
	g, shown := gridOf(table), 0
	for r, row := range g.Rows {
		g.Rows[r] = mapped(row, latexText)
	}
	for c, column := range table.Columns {
		if column.DataOnly {
			continue
		}
		printed, numbers := map[int]float64{}, []float64{}
		for r, row := range table.Rows {
			if number, err := strconv.ParseFloat(strings.Split(row[c].Text, " ")[0], 64); err == nil && finite(row[c].Number) {
				printed[r], numbers = number, append(numbers, number)
			}
		}
		for r, number := range printed {
			if column.Best != nil && len(numbers) > 1 && number == column.Best(numbers) {
				g.Rows[r][shown] = "\\textbf{" + g.Rows[r][shown] + "}"
			}
		}
		shown++
	}
	return g
}

func latexTabular(g grid) string {
	row := func(cells []string) string { return strings.Join(cells, " & ") + " \\\\\n" }
	alignments := mapped(g.Columns, func(column gridColumn) string {
		switch {
		case column.Wraps:
			return `p{0.4\linewidth}`
		case column.Numeric:
			return "r"
		}
		return "l"
	})
	return "\\begin{center}\n\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n" +
		"\\begin{tabular}{" + strings.Join(alignments, "") + "}\n\\toprule\n" + row(mapped(g.headings(), latexText)) + "\\midrule\n" +
		strings.Join(mapped(g.Rows, row), "") + "\\bottomrule\n\\end{tabular}}\n\\end{center}\n"
}

func latexBanner(banner []string) string {
	if len(banner) == 0 {
		return ""
	}
	return "\\textbf{" + latexText(strings.Join(banner, " ")) + "}\\par\n"
}

func latexParagraphs(texts []string) string {
	return strings.Join(mapped(texts, func(text string) string { return latexText(text) + "\\par\n" }), "")
}

func latexFigures(figures []Figure) string {
	const include = "\\includegraphics[width=0.8\\linewidth,height=0.9\\textheight,keepaspectratio]"
	return strings.Join(mapped(figures, func(figure Figure) string {
		return "\\begin{center}\n" + include + "{" + figure.file(".pdf") + "}\n\\end{center}\n"
	}), "")
}

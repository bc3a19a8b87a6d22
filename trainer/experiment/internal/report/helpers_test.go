package report

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"mathtree/internal/safewrite"
	"mathtree/internal/testkit"
)

const smallBudget = "Small budget: 2 epochs, not the paper's 80."

func sample() Document {
	series := []Series{
		{Name: "GTS", Points: []Point{{0, 81.5, 79, 84}, {1, 70, 66.5, 73.5}, {2, 41, 33, 49}}},
		{Name: "Xie and Sun", Published: true, Points: []Point{{X: 0, Y: 83}, {X: 1, Y: 72}}},
	}
	return Document{
		Title: "Ablation", Banner: []string{smallBudget},
		Sections: []Section{{
			Name: "accuracy", Title: "Answer accuracy", Notes: []string{"Five folds, pooled."},
			Table: Table{
				{
					Text("Model", "GTS"), Cell{Heading: "Ours", Text: "74.3 ± 0.2", number: new(74.31)}, Text("Empty", ""),
					Difference("Change", new(-0.005)).DataOnly(), Percent("Paper", new(0.743)).Published(),
				},
				{Text("Model", "检索"), Text("Ours", "not run"), Text("Empty", ""), Text("Change", ""), Text("Paper", "")},
			},
			Figures: []Figure{{
				Name: "bars", Title: "Accuracy by tree size", XLabel: "Nodes", YLabel: "Accuracy (%)",
				Categories: []string{"3", "5", "≥ 7"}, Series: series,
			}},
		}, {
			Title:   "Learning curves",
			Figures: []Figure{{Name: "lines", Title: "Validation", XLabel: "Epoch", YLabel: "Accuracy (%)", Series: series}},
		}},
		Errors: []Mistake{{
			Run: "gts", ID: "17", Text: "小明 有 17 个 苹果 ， 又 买 了 8 个",
			Gold:      Expression{[]string{"+", "17", "8"}, "17 + 8", "25"},
			Predicted: Expression{[]string{"/", "17", "-", "8", "8"}, "17 / (8 - 8)", ""}, Failure: "division by zero",
		}},
	}
}

// everywhere has one text in each place that takes any.
func everywhere(text string) Document {
	expression := Expression{Prefix: []string{text}, Infix: text}
	figure := Figure{text, text, text, text, []string{text}, nil, []Series{{Name: text, Points: []Point{{Y: 1}}}}}
	table := Table{{Text(text, text)}, {Text(text, text)}}
	return Document{
		Title: text, Banner: []string{text},
		Sections: []Section{{Name: text, Title: text, Table: table, Notes: []string{text}, Figures: []Figure{figure}}},
		Errors:   []Mistake{{text, text, text, expression, expression, text, text}},
	}
}

func written(t *testing.T, doc Document) (dir string) {
	t.Helper()
	dir = t.TempDir()
	testkit.Check(t, Write(dir, doc, safewrite.Guard{}))
	return dir
}

func read(t *testing.T, dir, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	testkit.Check(t, err)
	return string(content)
}

func records(t *testing.T, content string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(content)).ReadAll()
	testkit.Check(t, err)
	return rows
}

// svgTexts are the lines of text in a well-formed SVG.
func svgTexts(t *testing.T, content string) (texts []string) {
	t.Helper()
	for decoder := xml.NewDecoder(strings.NewReader(content)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		}
		testkit.Check(t, err)
		if text, ok := token.(xml.CharData); ok && len(bytes.TrimSpace(text)) > 0 {
			texts = append(texts, string(text))
		}
	}
}

// runIn gives a program's output, or skips the test if it is not installed.
func runIn(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("skipped: needs %s", program)
	}
	command := exec.Command(program, args...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, output)
	}
	return string(output)
}

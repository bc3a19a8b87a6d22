// Package script holds what the TorchScript of every part shares.
package script

import (
	"strings"
	"text/template"

	"mathtree/dataset/expr"
)

const memory = "Tuple[Tensor, Tensor, Tensor]"

var shared = template.FuncMap{
	"memory": func() string { return memory },
	"search": func() string {
		return "def search(self, memory: " + memory + ", words: List[int], numbers: List[int], " +
			"beam: int, max_nodes: int, count: int) -> List[Tuple[List[int], float]]:"
	},
	"operators": func() int { return expr.OperatorCount },
}

// Render executes a text/template, in which {{memory}} is the type of the encoder's result, {{search}} the first
// line of that method, and {{operators}} their count. A template that fails is a bug, and panics.
func Render(source string, data any) string {
	var out strings.Builder
	parsed := template.Must(template.New("script").Option("missingkey=error").Funcs(shared).Parse(source))
	if err := parsed.Execute(&out, data); err != nil {
		panic(err)
	}
	return out.String()
}

package export

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mathtree/cgo"
	"mathtree/internal/script"
)

const lineLength = 120

// matchesInPython replaces the matcher of regular expressions that TorchScript needs, which is many times slower.
const matchesInPython = `    found = re.finditer(self.patterns[pattern], text, re.ASCII)
    return [[mark for group in range(match.re.groups + 1) for mark in match.span(group)] for match in found]
`

// plainPython takes TorchScript's own names and habits to PyTorch's public calls, and to the helpers in model.py.tmpl.
var plainPython = []struct {
	pattern *regexp.Regexp
	with    string
}{
	{regexp.MustCompile(`\btorch\.(linear|layer_norm|gelu|scaled_dot_product_attention|cosine_similarity)\(`), "F.$1("},
	{regexp.MustCompile(`\btorch\.constant_pad_nd\(`), "F.pad("},
	{regexp.MustCompile(`\btorch\.(gru|lstm|gru_cell|lstm_cell|embedding_bag)\(`), "$1("},
	{regexp.MustCompile(`\btorch\.warn\(`), "warn("},
	{regexp.MustCompile(`\btorch\._unwrap_optional\((\w+)\)`), "$1"},
	{regexp.MustCompile(`(?s)def is_in_word\(.*?(def matches\([^\n]*\n).*?    return found\n`), "$1" + matchesInPython},
	{regexp.MustCompile(`\.lower\(\)`), ".translate(LOWER_ASCII)"},
	{regexp.MustCompile(`\bOptional\[(\w+(?:\[\w+(?:\[\w+(?:\[\w+\])?\])?\])?)\]`), "$1 | None"},
	{regexp.MustCompile(`\b(tokens|texts): (List\[)?List\[str\]([,)\]])`), "$1: ${2}Sequence[str]$3"},
	{regexp.MustCompile(`\bList\[`), "list["},
	{regexp.MustCompile(`\bTuple\[`), "tuple["},
	{regexp.MustCompile(`\bDict\[`), "dict["},
}

type class struct{ Name, Body string }

// Python is a script as the source of model.py, and the tables.json from which that takes all but the weights.
// It loads no other file of weights than the given one.
func Python(script cgo.Script, weights []byte) (source, tables []byte, err error) {
	var modules []string
	bodies := map[string]string{}
	for _, methods := range script.Methods {
		if bodies[methods.Module] == "" {
			modules = append(modules, methods.Module)
		}
		bodies[methods.Module] += "\n" + methods.Source
	}
	var classes []class
	var all strings.Builder
	classOf := map[string]string{}
	for _, module := range modules {
		body := classBody(bodies[module])
		at := slices.IndexFunc(classes, func(c class) bool { return c.Body == body })
		if at < 0 {
			at, classes = len(classes), append(classes, class{className(module), body})
			all.WriteString(body)
		}
		classOf[module] = classes[at].Name
	}
	var out strings.Builder
	identity := fmt.Sprintf("%.8x", sha256.Sum256([]byte(all.String())))
	err = templates.ExecuteTemplate(&out, "model.py.tmpl", map[string]any{
		"Classes": classes, "ClassOf": classOf, "Code": code(all.String()), "Identity": identity,
	})
	tables, failure := json.Marshal(map[string]any{
		"format": 1, "code": identity, "weights_sha256": fmt.Sprintf("%x", sha256.Sum256(weights)),
		"lists": script.Lists, "integers": script.Integers, "indexes": script.Indexes,
	})
	return []byte(out.String()), tables, errors.Join(err, failure)
}

// code lets the template leave out the helpers and imports that a model does not need.
type code string

func (c code) Uses(pattern string) bool {
	return regexp.MustCompile(`\b(?:` + pattern + `)`).MatchString(string(c))
}

func className(module string) (name string) {
	for word := range strings.FieldsFuncSeq(cmp.Or(module, "solver"), func(r rune) bool { return r == '.' || r == '_' }) {
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	return name
}

var (
	blankLines    = regexp.MustCompile(`\n\s*\n`)
	methodStarts  = regexp.MustCompile(`\n+((?:#.*\n)*)(def .*\n)`)
	asDocstring   = strings.NewReplacer("\n#", "", `\`, `\\`, `"`, `'`)
	docstringLine = regexp.MustCompile(`\S(?:.{0,103}\S)?(?:\s|$)`)
)

// classBody also turns the comment before a method into its docstring.
func classBody(source string) string {
	source = strings.NewReplacer(script.Characters, script.CharactersInPython, isString, isStringInPython).Replace(source)
	for _, change := range plainPython {
		source = change.pattern.ReplaceAllString(source, change.with)
	}
	source = methodStarts.ReplaceAllStringFunc(blankLines.ReplaceAllString(source, "\n"), func(start string) string {
		parts := methodStarts.FindStringSubmatch(start)
		if parts[1] == "" || !strings.HasSuffix(parts[2], ":\n") {
			return "\n\n" + parts[1] + parts[2]
		}
		lines := docstringLine.FindAllString(asDocstring.Replace("\n"+parts[1]), -1)
		return fmt.Sprintf("\n\n%s    \"\"\"%s\"\"\"\n", parts[2], strings.TrimSpace(strings.Join(lines, "\n    ")))
	})
	var body strings.Builder
	for line := range strings.Lines(strings.TrimSpace(source) + "\n") {
		if line = strings.TrimRight(line, " \n"); line != "" {
			body.WriteString(wrap("    " + line))
		}
		body.WriteByte('\n')
	}
	return strings.TrimSuffix(body.String(), "\n")
}

var stringOrComment = regexp.MustCompile(`"""(?:.*?"""|.*)|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\s*#.*`)

// wrap breaks a long line of code at spaces, where it can after a comma in the outermost brackets.
func wrap(line string) (wrapped string) {
	indent := strings.Repeat(" ", len(line)-len(strings.TrimLeft(line, " "))+8)
	for depth := 0; len(line) > lineLength; {
		at, depthAt, lowest := 0, 0, 0
		masked := stringOrComment.ReplaceAllStringFunc(line, func(text string) string { return strings.Repeat("_", len(text)) })
		for i, c := range []byte(masked[:lineLength-2]) {
			switch {
			case strings.IndexByte("([{", c) >= 0:
				depth++
			case strings.IndexByte(")]}", c) >= 0:
				depth--
			case c == ' ' && i > lineLength/2:
				cost := depth
				if depth == 0 {
					cost = 20
				} else if line[i-1] != ',' && !strings.HasPrefix(line[i:], " for ") {
					cost += 10
				}
				if at == 0 || cost <= lowest {
					at, depthAt, lowest = i, depth, cost
				}
			}
		}
		if at == 0 {
			break
		}
		wrapped += line[:at] + map[bool]string{true: " \\\n", false: "\n"}[depthAt == 0]
		line, depth = indent+line[at+1:], depthAt
	}
	return wrapped + line
}

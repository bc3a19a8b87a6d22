package export

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mathtree/internal/script"
)

// plainNames takes TorchScript's own names to PyTorch's public calls, and to the helpers in model.py.tmpl.
var plainNames = strings.NewReplacer(
	"torch.linear(", "F.linear(", "torch.layer_norm(", "F.layer_norm(", "torch.gelu(", "F.gelu(",
	"torch.scaled_dot_product_attention(", "F.scaled_dot_product_attention(",
	"torch.cosine_similarity(", "F.cosine_similarity(", "torch.constant_pad_nd(", "F.pad(",
	"torch.gru(", "gru(", "torch.gru_cell(", "gru_cell(", "torch.lstm(", "lstm(", "torch.lstm_cell(", "lstm_cell(",
	"torch.embedding_bag(", "embedding_bag(", "torch.warn(", "warn(", "torch._unwrap_optional(", "(",
	".lower()", ".translate(LOWER_ASCII)",
	"Optional[Tensor]", "Tensor | None", "Optional[List[List[int]]]", "List[List[int]] | None",
	"Optional[List[List[List[int]]]]", "List[List[List[int]]] | None",
	"(self, tokens: List[str]", "(self, tokens: Sequence[str]", // a text may be a string
	"(self, texts: List[List[str]]", "(self, texts: List[Sequence[str]]",
)

var builtinTypes = regexp.MustCompile(`\b(List|Tuple|Dict)\[`)

// plainBodies replace the methods that make up for TorchScript's strings, and for its lack of regular expressions,
// which is many times slower. A method with an empty one is left out.
var plainBodies = map[string]string{
	"def is_string(self, tokens: List[str]) -> bool:": "    return isinstance(tokens, str)",
	"def characters(self, text: str) -> List[Tuple[str, int, List[int]]]:": `
    return [(character, ord(character), list(character.encode())) for character in text]`,
	"def matches(self, text: str, codes: List[int], pattern: int) -> List[List[int]]:": `
    found = re.finditer(self.patterns[pattern], text, re.ASCII)
    return [[mark for group in range(match.re.groups + 1) for mark in match.span(group)] for match in found]`,
	"def match(self, codes: List[int], pattern: int, start: int) -> List[int]:": "",
	"def holds(self, anchor: int, codes: List[int], at: int) -> bool:":          "",
	"def is_in_word(self, codes: List[int], at: int) -> bool:":                  "",
}

type class struct{ Name, Body string }

// Python is a script as the source of model.py, and the tables.json from which that takes all but the weights.
// It loads no other file of weights than the given one.
func Python(root script.Script, weights []byte) (source, tables []byte, err error) {
	var classes []class
	code, classOf := "", map[string]string{}
	lists, integers, indexes := map[string][]string{}, map[string][]int{}, map[string]string{}
	for prefix, module := range root.Modules() {
		for name, list := range module.Lists {
			lists[prefix+name] = list
		}
		for name, values := range module.Integers {
			integers[prefix+name] = values
		}
		for name, list := range module.Indexes {
			indexes[prefix+name] = prefix + list
		}
		body := classBody(module.Source)
		at := slices.IndexFunc(classes, func(c class) bool { return c.Body == body })
		if at < 0 {
			at, classes, code = len(classes), append(classes, class{className(prefix), body}), code+body
		}
		classOf[strings.TrimSuffix(prefix, ".")] = classes[at].Name
	}
	identity := fmt.Sprintf("%.8x", sha256.Sum256([]byte(code)))
	tables, err = json.Marshal(map[string]any{
		"format": 1, "code": identity, "weights_sha256": fmt.Sprintf("%x", sha256.Sum256(weights)),
		"lists": lists, "integers": integers, "indexes": indexes,
	})
	return []byte(render(map[string]any{
		"Classes": classes, "ClassOf": classOf, "Identity": identity, "Optional": strings.Contains(code, "Optional["),
	}, "model.py")), tables, err
}

func className(prefix string) (name string) {
	for _, word := range strings.FieldsFunc(cmp.Or(prefix, "solver"), func(r rune) bool { return r == '.' || r == '_' }) {
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	return name
}

var (
	// A method is the comment before it, the line that begins it, and all up to the next.
	method      = regexp.MustCompile(`(?m)^((?:#.*\n)*)([^#\s].*)\n((?:(?:#.*\n)*[ \t)].*\n)*)`)
	asDocstring = strings.NewReplacer("\n#", "", `\`, `\\`, `"`, `'`)
	lineOfWords = regexp.MustCompile(`(.{1,106})( |$)`) // which fits beside a docstring's indent and quotes
	signature   = regexp.MustCompile(`(?m)^(    def \w+\()([^"'\n]*)(\) -> .*:)$`)
	parameter   = regexp.MustCompile(`, (\w+:)`)
)

func docstring(comment string) string {
	lines := lineOfWords.ReplaceAllString(strings.TrimSpace(asDocstring.Replace("\n"+comment)), "$1\n    ")
	return `"""` + strings.TrimSpace(lines) + `"""`
}

// wrapSignature gives each parameter a line, if one line is too long for all.
func wrapSignature(line string) string {
	const columns, indent = 120, "\n        "
	if len(line) <= columns {
		return line
	}
	parts := signature.FindStringSubmatch(line)
	return parts[1] + indent + parameter.ReplaceAllString(parts[2], ","+indent+"$1") + ",\n    " + parts[3]
}

// classBody also turns the comment before a method into its docstring.
func classBody(source string) string {
	lines := slices.DeleteFunc(strings.Split(source, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	var methods []string
	for _, parts := range method.FindAllStringSubmatch(strings.Join(lines, "\n")+"\n", -1) {
		comment, head, body := parts[1], parts[2], parts[3]
		if plain, differs := plainBodies[head]; differs && plain == "" {
			continue
		} else if differs {
			comment, body = "", plain
		}
		if comment != "" && strings.HasSuffix(head, ":") {
			comment, head = "", head+"\n    "+docstring(comment)
		}
		whole := strings.TrimSpace(comment + head + "\n" + strings.TrimPrefix(body, "\n"))
		methods = append(methods, "    "+strings.ReplaceAll(whole, "\n", "\n    "))
	}
	plain := plainNames.Replace(cmp.Or(strings.Join(methods, "\n\n"), "    pass"))
	return signature.ReplaceAllStringFunc(builtinTypes.ReplaceAllStringFunc(plain, strings.ToLower), wrapSignature)
}

package export

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"mathtree/internal/script"
	"mathtree/internal/testkit"
)

func TestMethodsBecomePlainPython(t *testing.T) {
	long, words := strings.Repeat("a", 80), strings.Repeat("word ", 20)+"word"
	for _, c := range []struct{ name, source, want string }{
		{"nothing", "", "pass"},
		{
			"names",
			"def f(self, tokens: List[str], x: Optional[Tensor]) -> Tuple[int]:\n    return torch.linear(x, a.lower())",
			"def f(self, tokens: Sequence[str], x: Tensor | None) -> tuple[int]:\n" +
				"    return F.linear(x, a.translate(LOWER_ASCII))",
		},
		{
			"a user's own lines",
			"def match(\n    self, wordList,\n):\n# at the margin\n    return wordList[0] + 'a b, c'",
			"def match(\n    self, wordList,\n):\n# at the margin\n    return wordList[0] + 'a b, c'",
		},
		{
			"comments",
			"\n# Says \"a\\b\",\n# twice.\ndef f(self):\n\n    return 1\n# Next.\ndef g(self): return 2\n",
			"def f(self):\n    \"\"\"Says 'a\\\\b', twice.\"\"\"\n    return 1\n\n# Next.\ndef g(self): return 2",
		},
		{
			"long lines",
			"# " + words + " more\ndef f(self, " + long + ": Dict[int, str], b: int = 1) -> int:\n    return b",
			"def f(\n    self,\n    " + long + ": dict[int, str],\n    b: int = 1,\n) -> int:\n" +
				`    """` + words + "\n    more\"\"\"\n    return b",
		},
	} {
		got := strings.ReplaceAll("\n"+classBody(c.source), "\n    ", "\n")[1:]
		if got != c.want {
			t.Errorf("%s became\n%s\nwant\n%s", c.name, got, c.want)
		}
	}
}

func TestTablesNameEachMemberByItsPath(t *testing.T) {
	part := script.Script{
		Source: "def f(self, x: Optional[int]):\n    return 1\n", Integers: map[string][]int{"sizes": {2}},
		Lists: map[string][]string{"words": {"a"}}, Indexes: map[string]string{"ids": "words"},
	}
	inner := script.Script{Parts: map[string]script.Script{"same": part}}
	source, encoded, err := Python(script.Script{Parts: map[string]script.Script{"a_b": part, "c": inner}}, nil)
	testkit.Check(t, err)
	var got map[string]any
	testkit.Check(t, json.Unmarshal(encoded, &got))
	for key, want := range map[string]map[string]any{
		"lists":    {"a_b.words": []any{"a"}, "c.same.words": []any{"a"}},
		"integers": {"a_b.sizes": []any{2.0}, "c.same.sizes": []any{2.0}},
		"indexes":  {"a_b.ids": "a_b.words", "c.same.ids": "c.same.words"},
	} {
		if !reflect.DeepEqual(got[key], want) {
			t.Errorf("the %s are %v, want %v", key, got[key], want)
		}
	}
	for _, want := range []string{`"a_b": AB,`, `"c.same": AB,`, "import Optional", got["code"].(string)} {
		if !strings.Contains(string(source), want) {
			t.Errorf("model.py lacks %s", want)
		}
	}
}

// A method whose first line changed would silently keep the body that is meant for TorchScript.
func TestEveryPlainBodyReplacesAShippedMethod(t *testing.T) {
	_, vocabulary := testkit.Data(t, "synthetic")
	solve, err := templates.ReadFile("solve.tmpl")
	testkit.Check(t, err)
	source := vocabulary.Script().Source + string(solve)
	plain := classBody(source)
	for head, body := range plainBodies {
		name, _, _ := strings.Cut(head, "self")
		if !strings.Contains(source, "\n"+head+"\n") || strings.Contains(plain, name) != (body != "") {
			t.Errorf("%s is not replaced", head)
		}
	}
	if strings.Contains(plain, "self.match(") || !strings.Contains(plain, "re.finditer") {
		t.Error("plain Python still runs TorchScript's matcher")
	}
}

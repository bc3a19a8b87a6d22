package export

import (
	"strings"
	"testing"
)

func TestAUsersLinesStayAsTheyAre(t *testing.T) {
	long := "'" + strings.Repeat("a b, ", 30) + "'"
	for _, kept := range []string{
		"sum([a for a in x]) + sum([b for b in y])",
		"max([a for a in x] + [b for b in y])",
		long,
		`"\"` + long + `"`,
	} {
		if body := classBody("def f(self, x, y):\n    return " + kept + "\n"); !strings.Contains(body, kept) {
			t.Errorf("%s became\n%s", kept, body)
		}
	}
}

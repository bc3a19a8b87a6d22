package gold

import (
	"strings"
	"testing"
)

func TestWhatAnOwnFileAccepts(t *testing.T) {
	for _, c := range []struct{ equation, answer, right, wrong string }{
		{"", "25", "25 25.00009", "25.0001 25.3 76/3"},
		{"", "0.00005", "1/20000", "0 0.00006"},
		{"", "0", "0 1e-12", "0.00005"},
		{"", "3.33", "3.33 10/3 3.3333333333", "3.334 3.3 3.34"},
		{"", "-3.33", "-10/3", "10/3"},
		{"", "66.7%", "2/3", "0.67"},
		{"", "2.5", "5/2", "37/15"},
		{"", "0.05", "1/20", "1/19"},
		{"10/3", "3.3", "3.3 10/3", "3.33 23/7"},
		{"10/3", "3", "3 10/3", "3.2"},
		{"10/3", "3.4", "3.4", "10/3"},
		{"1/3", "1/3", "0.3333", "0.333"},
		{"3/4", "0.8", "0.8 3/4", "0.76"},
		{"3/4", "4/5", "0.8", "3/4"},
		{"3/4", "80%", "0.8", "3/4"},
		{"3/4", "((4)/(5))", "0.8", "3/4"},
		{"0-3/4", "-4/5", "-0.8", "-3/4"},
		{"3/4", "80% of them", "0.8", "3/4"},
		{"10/7", "1 1/2 hours", "1.5", "10/7"},
		{"10/3", "3 km/h", "10/3", "3.2"},
		{"1/3", "33%", "1/3", "0.3"},
		{"", "Halve it: 1/4 / 2\n#### 1/8", "1/8", "126/1005"},
		{"", "Take 10/3\n#### 3.33", "10/3", "3.3"},
	} {
		equation, answer, _ := Text{}.Read(Record{Equation: c.equation, Answer: c.answer})
		for want, values := range map[bool]string{true: c.right, false: c.wrong} {
			for written := range strings.FieldsSeq(values) {
				if value, err := evaluate(written); err != nil || Spelling(c.answer).Accepts(value, answer, equation) != want {
					t.Errorf("for %q = %s, accepting %s is not %t (%v)", c.equation, c.answer, written, want, err)
				}
			}
		}
	}
}

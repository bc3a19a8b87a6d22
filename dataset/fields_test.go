package dataset

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"
)

const (
	story    = "Ann has 9 pens and loses 4."
	question = "How many are left?"
	whole    = story + " " + question
	masked   = "Ann has [NUM] pens and loses [NUM]. " + question
)

func TestADoubtDoesNotCloseAStoredRun(t *testing.T) {
	c := Config{Split: "standard", Train: writeFile(t, t.TempDir(), "my.csv", "tale|question\n"+story+"|"+question)}
	_, err := Load(c)
	checkError(t, err, `give "tale+question"`)
	checkEqual(t, "problems", len(must(Reload(c, nil, Cut{})).Train), 1)
}

// These were bad records to the first reading, and a run that began without them must go on without them.
func TestNewerForms(t *testing.T) {
	for fields, want := range map[string]string{
		`"equation": "n0 - n1"`:                                                             "9 - 4 | 5",
		`"equation": "x = N_1 * N_0"`:                                                       "4 * 9 | 36",
		`"equation": "- number0 number1"`:                                                   "9 - 4 | 5",
		`"equation": "temp_b / temp_a", "num_list": [2.0, 8]`:                               "8 / 2.0 | 4",
		`"equation": "n0 / n1", "numbers": "['9', '1/3']"`:                                  "9 / (1 / 3) | 27",
		`"equation": "n0 ^ 2", "numbers": "-3, 1"`:                                          "(0 - 3) ^ 2 | 9",
		`"equation": "n0 * x0_25"`:                                                          "9 * 0.25 | 9/4",
		`"Equation": "n0 + n1", "equation": "9-4"`:                                          "9 - 4 | 5",
		`"problem": "Take 4 % of one 50", "question": "", "formula": "n0*n1/100", "ans": 2`: "4% * 50 | 2",
		`"annotated_formula": "subtract(9, 4)"`:                                             "9 - 4 | 5",
		`"equation": "( Sub 9 4 )"`:                                                         "9 - 4 | 5",
		`"equation": "9*x-4*x=5"`:                                                           "5 / (9 - 4) | 1",
		`"equation": "9-4", "answer": [[5.0]]`:                                              "9 - 4 | 5",
		`"equation": "9-4.2", "answer": "#### 5"`:                                           "9 - 4.2 | 5",
		`"answer": "<<9-4=5>>5 #### 5"`:                                                     "9 - 4 | 5",
	} {
		if !strings.Contains(fields, `"question"`) {
			fields += `, "question": "` + whole + `"`
		}
		problems, _, err := Config{}.decode("my", []byte("{"+fields+"}"))
		if got := summary(must(problems, err)[0]); !strings.HasSuffix(got, " | "+want) {
			t.Errorf("%s gives %s, want %s", fields, got, want)
		}
		if problems, _, err = (Config{Reading: 1}).decode("my", []byte("{"+fields+"}")); must(problems, err)[0].Fault == nil {
			t.Errorf("the first reading trains on %s", fields)
		}
	}
}

func TestAMaskedTextWithoutValuesIsNotScored(t *testing.T) {
	p := readRow(t, masked+"|9-4|5")
	checkError(t, p.ScoringFault(), "[NUM] has no value")
	checkEqual(t, "tokens", p.Tokens, nil)
	checkEqual(t, "names that are no slots", summary(readRow(t, "N0 is 9 and n1 is 4 less|n1=9-4|5")),
		"1 | N 0 is 9 and n 1 is 4 less | 9 - 4 | 5")
}

func TestAnUnknownEncodingIsRefused(t *testing.T) {
	checkError(t, Config{Split: "standard", Encoding: "morse"}.Validate(), `unknown encoding "morse"`)
}

func TestGSM8K(t *testing.T) {
	needSet(t, "gsm8k")
	s := must(Load(standardConfig("gsm8k")))
	counts := func(part []Problem) (answers, equations int) {
		for _, p := range part {
			if p.ScoringFault() == nil {
				answers++
			}
			if value, _ := p.Equation.Eval(); p.SolvedBy(value) {
				equations++
			}
		}
		return answers, equations
	}
	checkEqual(t, "training answers and equations", fmt.Sprint(counts(s.Train)), "7473 6887")
	checkEqual(t, "test answers and equations", fmt.Sprint(counts(s.Test)), "1319 1198")
}

// The digests come from the first release.
func TestReleasedSetsKeepTheirTokensAndGold(t *testing.T) {
	for name, want := range map[string]string{
		"synthetic": "6dba0f2b4d152038", "allarith": "c8a4b559ba1716c3",
		"svamp": "09c9933dd25dbc89", "math23k": "9dfa73ab671608e4",
	} {
		t.Run(name, func(t *testing.T) {
			needSet(t, name)
			s, digest := must(Load(standardConfig(name))), sha256.New()
			for _, p := range slices.Concat(s.Train, s.Valid, s.Test) {
				fmt.Fprintln(digest, p.ID, p.Tokens, p.Equation.Prefix(), p.Answer, p.Fault == nil)
			}
			checkEqual(t, "digest", fmt.Sprintf("%.8x", digest.Sum(nil)), want)
		})
	}
}

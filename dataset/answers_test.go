package dataset

import (
	"fmt"
	"strings"
	"testing"
)

func loadFiles(t *testing.T, c Config, train string, extra ...string) *Splits {
	t.Helper()
	c.Split, c.Train = "standard", writeFile(t, t.TempDir(), "train.csv", train)
	for _, content := range extra {
		c.Extra += "\n" + writeFile(t, t.TempDir(), "extra.csv", content)
	}
	s, err := Load(c)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func lessons(problems []Problem) (kinds []string) {
	for _, p := range problems {
		switch {
		case p.Fault != nil:
			kinds = append(kinds, "nothing")
		case p.FromAnswer && p.Equation == nil:
			kinds = append(kinds, p.Answer.RatString())
		default:
			kinds = append(kinds, p.Equation.String())
		}
	}
	return kinds
}

func TestSupervisionSaysWhatEachRecordTeaches(t *testing.T) {
	const some = "question,equation,answer\nadd 2 and 3,2+3,5\ntake 2 from 9,,7\ntwice 4 and 5,4*5,\nhalve 8,8/2,3\nsay 6,,\n"
	const none = "question,answer\nsum 1 and 8,9\n"
	for supervision, want := range map[string][]string{
		"auto":      {"2 + 3", "nothing", "4 * 5", "nothing", "nothing", "9"},
		"equations": {"2 + 3", "nothing", "4 * 5", "nothing", "nothing", "nothing"},
		"mixed":     {"2 + 3", "7", "4 * 5", "nothing", "nothing", "9"},
		"answers":   {"5", "7", "nothing", "3", "nothing", "9"},
	} {
		checkEqual(t, supervision, lessons(loadFiles(t, Config{Supervision: supervision}, some, none).Train), want)
	}
	checkEqual(t, "with no key", lessons(loadFiles(t, Config{}, none).Train), []string{"9"})
}

func TestGuessesComeLikeliestFirst(t *testing.T) {
	keys := Answers{Constants: "1\n3.14", Operands: 6, Steps: 300_000, Candidates: 2}
	for record, want := range map[string]string{
		"a coat of 380 is 15% off,323":           "380 * (1 - 15%)",
		"a circle of radius 7,153.86":            "3.14 * 7 * 7",
		"share 10 among 3,3.33":                  "10 / 3",
		"in 2019 he had 47 and lost 18,29":       "47 - 18",
		"2 and 2,4":                              "2 + 2; 2 * 2",
		"she has 17 and needs 40,-23":            "17 - 40",
		"no numbers here,77.123":                 "",
		strings.Repeat("7 and ", 13) + "more,91": "",
	} {
		p := loadFiles(t, Config{}, "question,answer\n"+record+"\n").Train[0]
		var found []string
		for _, guess := range p.Guess(keys) {
			found = append(found, fmt.Sprint(guess.Equation))
		}
		if got := strings.Join(found, "; "); !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("for %q the guesses are %q, want %q first", record, got, want)
		}
	}
}

func TestBadKeysForAnswersAndRulesAreRefused(t *testing.T) {
	for want, c := range map[string]Config{
		`cannot take "pi"`: {Answers: Answers{Constants: "pi"}},
		`not "mine"`:       {Augment: Augment{Rules: "mine"}},
		`not "mine=NaN"`:   {Augment: Augment{Rules: "mine=NaN"}},
		"a second share":   {Augment: Augment{Rules: "reversals=1"}},
	} {
		c.Split = "standard"
		checkError(t, c.Validate(), want)
	}
}

func TestAFractionOrAPercentageIsNotTakenForAShortDecimal(t *testing.T) {
	for record, contradicts := range map[string]bool{
		"3/4,0.8,": false, "3/4,75%,": false, "3/4,4/5,": true, "3/4,80%,": true, `3/4,b,"a) 1/5, b) 4/5"`: true,
		"3*x=10; 2*y=1,3.3; 50%,": false, "3*x=10; 2*y=1,3; 1/2,": false, "4*x=3; 2*y=1,4/5; 0.5,": true,
	} {
		p := must(readContent(t, "question,equation,answer,options\nShare 3 among 4,"+record+"\n"))[0]
		checkEqual(t, record, p.Fault != nil, contradicts)
		checkEqual(t, record, p.IsSolution(p.Equation), !contradicts)
	}
}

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

func TestTheWholeProblemIsChosen(t *testing.T) {
	for _, c := range []struct{ header, row, named, taken string }{
		{"question|text", question + "|" + whole, "", "text"},
		{"question|Anything", question + "|" + whole, "", "Anything"},
		{"question|text", "4. " + question + "|" + whole, "", "text"},
		{"question|text|numbers", masked + "|" + whole + "|9 4", "", "text"},
		{"segmented_text|problem", masked + "|" + whole, "", "problem"},
		{"question|problem|numbers", question + "|" + masked + "|9 4", "", "problem"},
		{"Question|question", "Ann has n0 pens and loses n1. " + question + "|" + whole, "", "question"},
		{"text|problem", story + "|" + whole, "", "problem"},
		{"question|text", whole + "|" + whole + " 9-4=5, so 5.", "", "question"},
		{"question|text", whole + "|Take 4 from 9 to get 5.", "", "question"},
		{"question|prompt", whole + "|Add 1 and 2. It is 3. " + whole, "", "question"},
		{"question|context", whole + "|Grade 3", "", "question"},
		{"original_text|question", whole + "|安有9支笔，丢了4支，还剩几支？", "", "original_text"},
		{"instruction|input", whole + "|", "", "instruction"},
		{"instruction|input", "Solve it.|" + whole, "", "input"},
		{"instruction|input", question + "|" + story, "", "input + instruction"},
		{"text|question", story + "|" + question, "", "text + question"},
		{"passage|question|prompt2", story + "|" + question + "|Add 1 and 2. It is 3. " + whole, "", "passage + question"},
		{"question|story", whole + "|" + strings.ToUpper(story), "", "question"},
		{"Context|Question", story + "|" + question, "", "Context + Question"},
		{"Body|Question|Numbers", "Ann has number0 pens and loses number1.|" + question + "|9 4", "", "Body + Question"},
		{"Body|Question", strings.ToUpper(story) + "|" + whole, "", "Question"},
		{"Body|Question|question", story + "|" + question + "|how many are left ?", "", "Body + Question"},
		{"Tale|Ask", story + "|" + question, "tale+ask", "Tale + Ask"},
		{"Tale|tale", "Add 1 and 2.|" + whole, "tale", "tale"},
		{"Tale|tale", whole + "|Add 1 and 2.", "Tale", "Tale"},
		{"question|problem", "Is 1 or 2 more?|" + whole, "problem", "problem"},
	} {
		content := c.header + "|answer\n" + c.row + "|5"
		problems, source, err := Config{Fields: Fields{Text: c.named}}.decode("my", []byte(content))
		if err != nil {
			t.Errorf("%s: %v", content, err)
			continue
		}
		checkEqual(t, content, []string{source.Fields.Text, strings.Join(problems[0].Tokens, " ")},
			[]string{c.taken, "Ann has 9 pens and loses 4 . How many are left ?"})
	}
}

func TestAFewOddRecordsDoNotDecide(t *testing.T) {
	content := "question|text\nIs 1 or 2 more?|" + whole + "\n" + strings.Repeat(whole+"|"+whole+"\n", 20)
	_, source, err := Config{}.decode("my", []byte(content))
	checkEqual(t, "text", []any{source.Fields.Text, err}, []any{"question", nil})
}

func TestAnUnclearFileIsRefused(t *testing.T) {
	for content, want := range map[string]string{
		"question|problem|ans\nIs 1 or 2 more?|" + whole + "|5": `both "question" and "problem" may be the problem, ` +
			`and their numbers differ; the fields are "ans", "problem", "question"; name the right one in data.fields.text`,
		"question|table\nWhat do 3 maps and 2 pens cost?|map $4, pen $11":               `give "table+question" to join it, or else "question"`,
		"tale|question\n" + story + "|" + question:                                      `give "tale+question"`,
		"question|generated\n" + question + "|" + whole + " It is 9-4, or five in all.": `"generated" has numbers`,
		"Body|table|Question\nAnn buys 3 maps.|map $4, pen $11|What do they cost?":      `give "table+Body+Question"`,
		"question|ans|answer\n" + whole + "|1|5":                                        `"answer" may hold the answers, and "ans" only marks`,
		`{"tale": "Add 2 to 3", "sum": 5}`:                                              `the fields are "sum", "tale"; give other names in data.fields`,
		"tale,sum\nAdd 2 to 3,5":                                                        `the fields are "tale", "sum"; give other names in data.fields`,
		whole + "\t5\n" + whole + "\t5":                                                 "the table has no header row",
		"安有9支笔，丢了4支，还剩几支？\t5":                                                           "the table has no header row",
	} {
		_, err := readContent(t, content)
		checkError(t, err, want)
	}
}

func TestADoubtDoesNotCloseAStoredRun(t *testing.T) {
	c := Config{Split: "standard", Train: writeFile(t, t.TempDir(), "my.csv", "tale|question\n"+story+"|"+question)}
	_, err := Load(c)
	checkError(t, err, `give "tale+question"`)
	checkEqual(t, "problems", len(must(Reload(c, nil, Cut{})).Train), 1)
}

func TestTheAnswerIsChosen(t *testing.T) {
	for rest, want := range map[string]string{
		`"output": "It comes to 6.", "target": 5`:     "target 5",
		`"answer": "Take 4 away.", "final_answer": 5`: "final_answer 5",
		`"ans": "True", "answer": 5`:                  "answer 5",
		`"answer": 5, "output": 6`:                    "answer 5",
		`"output": "9-4 is 5\n#### 5"`:                "output 5",
		`"equation": "9-4", "target": 5`:              "target 5",
		`"equation": "9-4", "correct": 1`:             " 5",
		`"choices": [4, 5], "answer": "B"`:            "answer 5",
	} {
		problems, source, err := Config{}.decode("my", []byte(`{"question": "`+whole+`", `+rest+`}`))
		checkEqual(t, rest, source.Fields.Answer+" "+must(problems, err)[0].Answer.RatString(), want)
	}
}

func TestANamedFieldCanBeRequired(t *testing.T) {
	named := Fields{Text: "THE TALE", Answer: "sum"}
	problems, source, err := Config{Fields: named}.decode("my", []byte("the_tale,answer\nAdd 2 to 3,5"))
	checkEqual(t, "the usual name serves", must(problems, err)[0].Answer.RatString(), "5")
	checkError(t, source.Require(named), `my: no record has the field "sum"; the fields are "answer", "the_tale"`)
	checkEqual(t, "error", source.Require(Fields{Text: named.Text}), nil)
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

package dataset

import (
	"math/big"
	"runtime"
	"strings"
	"testing"

	"mathtree/dataset/expr"
)

func readContent(t *testing.T, content string) ([]Problem, error) {
	t.Helper()
	return ReadFile(writeFile(t, t.TempDir(), "my.json", content))
}

func TestReadFileLayouts(t *testing.T) {
	const (
		first  = `{"id": "a", "segmented_text": "苹果 3 个", "original_text": "no", "equation": "x=3*3+0.5", "ans": "((19)/(2))"}`
		second = `{"id": 7, "original_text": "苹果1,200kg.", "equation": "1.8/1200", "ans": 1.5e-3}`
		third  = `{"original_text": "Add 2, 3.", "equation": "x=2+3", "ans": null}`
	)
	for layout, content := range map[string]string{
		"concatenated": first + second + third,
		"lines":        "\uFEFF" + first + "\r\n" + second + "\r\n\r\n" + third + "\r\n",
		"array":        "\n[" + first + " ,\n" + second + "," + third + "\n]\n",
	} {
		var got []string
		for _, p := range must(readContent(t, content)) {
			if p.Fault != nil {
				t.Fatal(p.Fault)
			}
			got = append(got, p.ID, strings.Join(p.Tokens, " "), p.Answer.RatString())
		}
		checkEqual(t, layout, got, []string{"a", "苹果 3 个", "19/2", "7", "苹 果 1200 kg .", "3/2000", "3", "Add 2 , 3 .", "5"})
	}
}

func TestFieldNames(t *testing.T) {
	for _, c := range []struct{ content, want string }{
		{"QUESTION,Equation,answer\nAdd 2 to 3,2+3,5", "1 | Add 2 to 3 | 2 + 3 | 5"},
		{"Question,Problem,Equation\n1,Add 2 to 3,2+3", "1 | Add 2 to 3 | 2 + 3 | 5"},
		{"Question,Problem,Equation\nQ7b,Add 2 to 3,2+3", "1 | Add 2 to 3 | 2 + 3 | 5"},
		{"Question,Problem,Equation\n2+3,sums,2+3", "1 | 2 + 3 | 2 + 3 | 5"},
		{"Problem,set 3\nquestion,equation\nAdd 2 to 3,2+3", "1 | Add 2 to 3 | 2 + 3 | 5"},
		{"Name,Problem,Day\nquestion;equation\nAdd 2 to 3;2+3", "1 | Add 2 to 3 | 2 + 3 | 5"},
		{"question,equation\n\x1b[1;32mAdd 2 to 3\x1b[0m,2+3", "1 | Add 2 to 3 | 2 + 3 | 5"},
		{"题目;算式;答案\n2加3;2+3;5", "1 | 2 加 3 | 2 + 3 | 5"},
		{
			`[{"iIndex": 9, "sQuestion": "2.0 , 3.0", "lEquations": ["X=(2.0+3.0)"], "lSolutions": [5.0]}]`,
			"9 | 2.0 , 3.0 | 2.0 + 3.0 | 5",
		},
		{
			`{"@ID": "n", "Body": "Two cats,", "Question": "3 dogs?", "Formula": "2+3=5", "Answer": "5 (pets)"}`,
			"n | 2 cats , 3 dogs ? | 2 + 3 | 5",
		},
		{
			"Question,Numbers,Equation,Body\nHe did n't add number1 to number0,2 3,- number1 number0,He did",
			"1 | He didn ' t add 3 to 2 | 3 - 2 | 1",
		},
		{`{"segmented_text": "吃 1 2", "original_text": "吃12", "equation": "12"}`, "1 | 吃 12 | 12 | 12"},
		{`{"segmented_text": "吃 ( 1 / 5 ) 2 3", "equation": "2"}`, "1 | 吃 (1/5) 2 3 | 2 | 2"},
		{`{"segmented_text": "Mrs. Lee has two", "equation": "2"}`, "1 | Mrs . Lee has 2 | 2 | 2"},
	} {
		checkEqual(t, c.content, summaries(must(readContent(t, c.content))), []string{c.want})
	}
	path := writeFile(t, t.TempDir(), "my.csv", "No.,The Story,question,Sum,Total\n7,Add 2 to 3,no,2+3.4,5")
	fields := Fields{ID: "no.", Text: "the story", Equation: "SUM", Answer: "Total"}
	mapped, _, err := Config{Fields: fields}.ReadFile(path)
	checkEqual(t, "mapped", summaries(must(mapped, err)), []string{"7 | Add 2 to 3 | 2 + 3.4 | 5"})
}

func readRow(t *testing.T, row string) Problem {
	t.Helper()
	return must(readContent(t, "question|equation|answer\n"+row))[0]
}

func TestSpellingsGiveTheCleanResult(t *testing.T) {
	for clean, rows := range map[string][]string{
		"1200 at $3.50|x=1200*3.50|4200": {
			"1,200 at $3.50|x=1,200*$3.50|$4,200.00", "１２００ at ＄３．５０|ｘ＝（１２００×３．５０）|４２００",
			"twelve hundred at $3.50|1200 x 3.50 = ?|4.2E+03", "1200 at $3.50|=1200*3.50|4 200,0",
			"1200 at $3.50|cost/3.50=1200|4.200", "1200 at $3.50|* 1200 3.50|4'200 dollars",
		},
		"20% of 5|x=5*20%|1":       {"20 % of 5|5*20 %=x|100 %", "twenty percent of five|5*20*0.01|1,0"},
		"(3/4) of 6|x=6/(3/4)|8":   {"3/4 of 6|x=6/3/4|8", "¾ of 6|x=6÷（3/4）|8", "three quarters of 6|x=6/(3/4)|"},
		"(3/4) of 6|x=6*(3/4)|4.5": {"3/4 of 6|x=6*3/4|", "3/4 of 6|x=6*3/4|4 1/2", "（3/4） of 6|x=6*3/4|9/2"},
		"1(1/2) - 3|1(1/2)-3|-1.5": {"1 1/2 − 3|1 1/2 − 3|−1.5", "1½ - 3|1(1/2)-3|(1.5)", "1 ½ - 3|1(1/2)-3|1.5-"},
	} {
		want := readRow(t, clean)
		must(twoConstants.Encode(want))
		for _, row := range rows {
			checkEqual(t, row, summary(readRow(t, row)), summary(want))
		}
	}
}

func TestADoubtfulAnswerNeedsAnEquationThatAgrees(t *testing.T) {
	for _, c := range []struct{ answer, equation, value, cause string }{
		{"3/4/25", "3/100", "3/100", "it is a date"},
		{"1:30", "90/60", "3/2", "it may be a time or a ratio"},
		{"9：16", "9/16", "9/16", "it may be a time or a ratio"},
		{"1-1/2", "3/2", "3/2", "it may be a mixed number"},
		{"1-1/2", "1/2", "1/2", "it may be a mixed number"},
		{"3-5 days", "1-3", "-2", "it may be a range"},
		{"2.5万元", "30000-5000", "25000", "its word may multiply it"},
		{"2.5万元", "3-0.5", "5/2", "its word may multiply it"},
		{"$2 millions", "2000*1000", "2000000", "its word may multiply it"},
		{"3 dozens", "3*12", "36", "its word may multiply it"},
	} {
		p := readRow(t, "Text|"+c.equation+"|"+c.answer)
		checkEqual(t, c.answer, []any{p.Fault, p.Answer.RatString()}, []any{nil, c.value})
		checkError(t, readRow(t, "Text|7|"+c.answer).Fault, c.cause)
		alone := readRow(t, "Text||"+c.answer)
		checkError(t, alone.ScoringFault(), c.cause)
		checkEqual(t, c.answer+" has a value", alone.Answer != nil, false)
	}
}

func TestReadFileRefuses(t *testing.T) {
	for content, want := range map[string]string{
		" \n":                                "my.json: the file is empty",
		"[]":                                 "no problem found",
		`{"id": 1, "story": "?"}`:            "data.fields",
		"text,equation\n":                    "no problem found",
		"{\n\"ans\" 2}":                      "my.json:1: broken JSON on line 2",
		"\n[{\"ans\": 1},\n\n{\"ans\": 2},]": "my.json:4: broken JSON",
	} {
		_, err := readContent(t, content)
		checkError(t, err, want)
	}
}

func TestBadRecordsAreKeptWithAFault(t *testing.T) {
	long := strings.Repeat("1 ", 101)
	for _, c := range []struct {
		fields, fault     string
		hasText, hasValue bool
	}{
		{`"equation": "x=1"`, "no text", false, true},
		{`"question": 2, "problem": "", "equation": "x=1"`, "no text", false, true},
		{`"segmented_text": ["a", "b"], "equation": "x=1"`, `"segmented_text" holds ["a", "b"]`, false, true},
		{`"segmented_text": "` + long + `", "equation": "x=1"`, "the text has more than 100 numbers", false, true},
		{`"question": "1", "Question": "2", "equation": "1"`, `two fields are named "question"`, false, true},
		{`"question": "number1", "numbers": "5", "equation": "1"`, "number1 has no value", true, true},
		{`"question": "6 3/4 and 3/4", "equation": "6/3/4"`, `equation "6/3/4": it may mean 6 / 3 / 4 or`, true, false},
		{`"question": "1", "equation": "1", "ans": "1/2/2026"`, `answer "1/2/2026": it is a date`, true, true},
		{`"segmented_text": "1", "ans": 1`, "no equation", true, true},
		{`"segmented_text": "1", "equation": "x=1+", "ans": 1`, `equation "x=1+": column 5`, true, true},
		{`"segmented_text": "1", "equation": "x=1/0"`, `equation "x=1/0": division by zero`, true, false},
		{`"segmented_text": "1", "equation": "x=1", "ans": "one"`, `answer "one"`, true, true},
	} {
		p := must(readContent(t, "{\"question\": \"?\"}\n{\"id\": \"b\", "+c.fields+"}"))[1]
		checkError(t, p.Fault, "my.json:2: problem b: "+c.fault)
		checkEqual(t, c.fault, []bool{p.Tokens != nil, p.Numbers != nil, p.Answer != nil}, []bool{c.hasText, c.hasText, c.hasValue})
	}
}

func TestSolvedBy(t *testing.T) {
	p := problem("5", "5")
	for value, want := range map[string]bool{"5": true, "5.00009": true, "4.99991": true, "5.0001": false, "-5": false} {
		checkEqual(t, value, p.SolvedBy(must(must(expr.Parse(value)).Eval())), want)
	}
	if p.SolvedBy(nil) || (Problem{}).SolvedBy(new(big.Rat)) {
		t.Error("a missing value counts as a solution")
	}
}

func TestInputPastTheLimitsIsRefused(t *testing.T) {
	skipIfShort(t)
	const many = 1_000_000
	wide := "1"
	for range 12 {
		wide = "(" + wide + "+" + wide + ")"
	}
	for row, want := range map[string]string{
		strings.Repeat("字", many) + "|1":                "100000 bytes",
		strings.Repeat("one ", 20_000) + "|1":           "100 numbers",
		strings.Repeat("1/2 ", 20_000) + "|1":           "100 numbers",
		strings.Repeat("字", 30_000) + "|1":              "2000 tokens",
		"1|" + strings.Repeat("(", many):                "100000 bytes",
		"1|" + strings.Repeat("(", 201):                 "200 deep",
		"1|" + strings.Repeat("+ 1 ", 201) + "1":        "200 deep",
		"1|" + wide:                                     "1000 numbers",
		"(1/2)|" + strings.Repeat("1/2+", 20_000) + "1": "1000 numbers",
		"1|9^9^9":                            "too large",
		"1|1|1e999999999":                    "too large",
		"1|1|" + strings.Repeat("9", 90_000): "300 characters",
	} {
		checkError(t, readRow(t, row).Fault, want)
	}
}

// Bytes allocated stand in for time too, which a busy machine would blur.
func TestCostGrowsInStepWithTheFile(t *testing.T) {
	skipIfShort(t)
	for _, layout := range []struct{ header, record string }{
		{"", `{"question": "小明有17个苹果，吃了(1/2)", "equation": "x=17*(1/2)"}`},
		{"", `{"question": "1", "equation": "1"}` + "\n{\"broken\":\n"},
		{"", `{"question": "1", "equation": "1"}{"broken": NaN}`},
		{"question,equation\n", "Add two to 3,2+3\n\"open,1\n"},
	} {
		allocated := func(records int) float64 {
			content := []byte(layout.header + strings.Repeat(layout.record, records))
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			if _, _, err := (Config{}).decode("my", content); err != nil {
				t.Fatal(err)
			}
			runtime.ReadMemStats(&after)
			return float64(after.TotalAlloc - before.TotalAlloc)
		}
		if ratio := allocated(10_000) / allocated(1000); ratio > 13 {
			t.Errorf("ten times as many of %q take %.1f times the memory", layout.record, ratio)
		}
	}
}

func FuzzReadFile(f *testing.F) {
	f.Add([]byte(`[{"id": 1, "question": "20 % of 3/4", "equation": "x*3/4=20*0.01", "ans": "1,5"}]`))
	f.Add([]byte("title\nQuestion;Numbers;Equation\n\"number0 个\";-2;+ number0 1\n"))
	f.Add([]byte("{\"segmented_text\": \"吃 ( 1 / 5 )\", \"equation\": \"1\"}\n{\"body\"\n"))
	f.Fuzz(func(t *testing.T, content []byte) {
		problems, _, _ := Config{}.decode("my", content)
		v := BuildVocabulary(problems, Config{MinWordCount: 1, MinConstantCount: 1})
		for _, p := range v.Reread(problems) {
			if p.Fault == nil {
				checkTargetSolves(t, v, p)
			} else if !strings.HasPrefix(p.Fault.Error(), "my:") {
				t.Errorf("the fault %q does not start with its place", p.Fault)
			}
		}
	})
}

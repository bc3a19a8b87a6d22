package fields

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"mathtree/dataset/internal/gold"
)

const (
	story    = "Ann has 9 pens and loses 4."
	question = "How many are left?"
	whole    = story + " " + question
	masked   = "Ann has [NUM] pens and loses [NUM]. " + question
)

func read(content string, named Names) ([]Entry, Source, error) {
	entries, source, err := Read("my", []byte(content), "", named, false)
	return entries, source, cmp.Or(err, source.Doubt)
}

func checkEqual(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s\n gives %v\n  want %v", what, got, want)
	}
}

func checkError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("error %v, want one with %q", err, want)
	}
}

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
		entries, source, err := read(content, Names{Text: c.named})
		if err != nil {
			t.Errorf("%s: %v", content, err)
			continue
		}
		text, _ := gold.NewPlaceholders(entries[0].Numbers, false).Text(entries[0].Text)
		checkEqual(t, content, []string{source.Fields.Text, text}, []string{c.taken, whole})
	}
}

func TestAFewOddRecordsDoNotDecide(t *testing.T) {
	content := "question|text\nIs 1 or 2 more?|" + whole + "\n" + strings.Repeat(whole+"|"+whole+"\n", 20)
	_, source, err := read(content, Names{})
	checkEqual(t, "text", []any{source.Fields.Text, err}, []any{"question", nil})
}

func TestAnUnclearFileIsRefused(t *testing.T) {
	for content, want := range map[string]string{
		"question|problem|ans\nIs 1 or 2 more?|" + whole + "|5": `both "question" and "problem" may be the problem, ` +
			`and their numbers differ; the fields are "ans", "problem", "question"; name the right one in data.fields.text or --text-field`,
		"question|table\nWhat do 3 maps and 2 pens cost?|map $4, pen $11":               `give "table+question" to join it, or else "question"`,
		"tale|question\n" + story + "|" + question:                                      `give "tale+question"`,
		"question|generated\n" + question + "|" + whole + " It is 9-4, or five in all.": `"generated" has numbers`,
		"Body|table|Question\nAnn buys 3 maps.|map $4, pen $11|What do they cost?":      `give "table+Body+Question"`,
		"question|ans|answer\n" + whole + "|1|5":                                        `"answer" may hold the answers, and "ans" only marks`,
		`{"tale": "Add 2 to 3", "sum": 5}`:                                              `the fields are "sum", "tale"; name the right one in data.fields.text or --text-field`,
		"tale,sum\nAdd 2 to 3,5":                                                        `the fields are "tale", "sum"; name the right one in data.fields.text or --text-field`,
		whole + "\t5\n" + whole + "\t5":                                                 "the table has no header row",
		"安有9支笔，丢了4支，还剩几支？\t5":                                                           "the table has no header row",
	} {
		_, _, err := read(content, Names{})
		checkError(t, err, want)
	}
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
		entries, source, err := read(`{"question": "`+whole+`", `+rest+`}`, Names{})
		if err != nil {
			t.Fatal(err)
		}
		_, answer, _ := gold.Text{}.Read(entries[0].Record)
		checkEqual(t, rest, source.Fields.Answer+" "+answer.RatString(), want)
	}
}

func TestANamedFieldCanBeRequired(t *testing.T) {
	named := Names{Text: "THE TALE", Answer: "sum"}
	_, source, err := read("the_tale,answer\nAdd 2 to 3,5", named)
	checkEqual(t, "the usual name serves", []any{source.Fields, err}, []any{Names{Text: "the_tale", Answer: "answer"}, nil})
	checkError(t, source.Require(named), `my: no record has the field "sum"; the fields are "answer", "the_tale"`)
	checkEqual(t, "error", source.Require(Names{Text: named.Text}), nil)
}

func TestChineseCutIntoCharactersIsReadWhole(t *testing.T) {
	for content, want := range map[string][]any{
		"segmented_text,original_text\n小明 有 5 个,小明有5个":    {"segmented_text", "小明 有 5 个", true},
		"segmented_text,original_text\n有 1 / 2 个,有(1/2)个": {"original_text", "有(1/2)个", false},
		"segmented_text,ans\n有 1 2 个 k g,5":               {"segmented_text", "有1 2个k g", false},
		"segmented_text,ans\nAdd 1 and 2 .,3":             {"segmented_text", "Add 1 and 2 .", false},
	} {
		entries, source, err := read(content, Names{})
		if err != nil {
			t.Fatal(err)
		}
		checkEqual(t, content, []any{source.Fields.Text, entries[0].Text, entries[0].Segmented}, want)
	}
}

func TestOtherFieldsAreKeptAndTheFewValuedAreLabels(t *testing.T) {
	content := "question,answer,grade,score\n"
	for i := range mostLabels + 1 {
		content += fmt.Sprintf("%s,5,%d,0.%d\n", whole, i%2, i)
	}
	entries, _, err := read(content, Names{})
	if err != nil {
		t.Fatal(err)
	}
	checkEqual(t, "id", entries[1].ID, "2")
	checkEqual(t, "others", entries[1].Others, map[string]string{"grade": "1", "score": "0.1"})
	checkEqual(t, "labels", entries[1].Labels, map[string]string{"grade": "1"})
}

func TestThePredictionIsChosen(t *testing.T) {
	for _, c := range []struct{ content, named, want string }{
		{"id,pred,answer\n1,4,5", "", "1||4|4|5|false"},
		{"id,answer,expression\n1,4,2+2", "", "1||4|2+2||true"},
		{"id,predicted_equation,gold\n1,2+2,5", "", "1||2+2|2+2|5|false"},
		{"body,question,reply,answer\nA 1.,B?,4,5", "Reply", "|A 1. B?|4|4|5|false"},
		{"id,answer,output\n1,4,0", "", "my: it is not clear which field"},
		{"id,pred\n1,4", "reply", `my: no record has the field "reply"`},
		{"id,pred\n", "", "my: no prediction found"},
		{"id,pred\n1,4,5", "", "my:2: the row has 3 cells"},
	} {
		all, _, err := ReadPredictions("my", []byte(c.content), "", c.named)
		got := fmt.Sprint(err)
		for _, p := range all {
			got = strings.Join([]string{p.ID, p.Text, p.Answer, p.Expression, p.Gold, fmt.Sprint(p.MayBeGold)}, "|")
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%q gives %s, want %s", c.content, got, c.want)
		}
	}
}

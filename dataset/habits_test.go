package dataset

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

// timedProblems each have a time of day, and words of their own.
func timedProblems(t *testing.T, count int, equation string) []Problem {
	var records string
	for i := range count {
		records += fmt.Sprintf(`{"question": "At 8:30 %c had 5 and ate 2.", "equation": %q}`+"\n", 'a'+i, equation)
	}
	return must(readContent(t, records))
}

func TestAModelAnswersOnlyWhatItLearntAsItStands(t *testing.T) {
	c := Config{MinWordCount: 1, MinConstantCount: 100}
	for _, trial := range []struct {
		train  []Problem
		learns bool
	}{
		{timedProblems(t, minHabitCount, "5-2"), true},
		{timedProblems(t, minHabitCount-1, "5-2"), false},
		{timedProblems(t, minHabitCount, "8.5-2"), false}, // it is never trained on these
	} {
		var v *Vocabulary
		if err := json.Unmarshal(must(json.Marshal(BuildVocabulary(trial.train, c))), &v); err != nil {
			t.Fatal(err)
		}
		for _, v := range []*Vocabulary{v, v.Extend(nil, c)} {
			_, err := v.ParseText("At 9:15 Al had 4.")
			p := v.Reread(trial.train)[0]
			checkEqual(t, "typed, and in a file", []bool{err == nil, p.Tokens != nil}, []bool{trial.learns, trial.learns})
			checkEqual(t, "unread", p.HasUnread(), true)
		}
	}
}

// Or a stored model's own test part would change, and a published one.
func TestAnEarlierReleasesModelAndANamedSetKeepTheirTexts(t *testing.T) {
	problems := must(readContent(t, `{"question": "At 8:30 apples -5", "equation": "5"}`))
	want := []string{"At", "8", ":", "30", "apples", "(-5)"}
	stored := must(NewVocabulary([]string{"<unk>", "<num>"}, nil))
	checkEqual(t, "stored", stored.Reread(problems)[0].Tokens, want)
	_, err := stored.ParseText("At 8:30")
	checkError(t, err, `"8:30"`)

	problems[0].set = "gsm8k"
	checkEqual(t, "named", BuildVocabulary(nil, Config{}).Reread(problems)[0].Tokens, want)
}

// GSM8K is the one named set that the rules for typed text apply to.
func TestGSM8KKeepsItsTokensAndFewAreUnread(t *testing.T) {
	var tokens strings.Builder
	unread := 0
	problems := must(ReadFile(externalFile(t, "MATHTREE_DATA", "gsm8k/test.jsonl")))
	for _, p := range problems {
		fmt.Fprintln(&tokens, strings.Join(p.Tokens, " "))
		unread += count(p.HasUnread())
	}
	checkEqual(t, "digest", hashOf([]byte(tokens.String())), "7084c090de72ac34f2ab141f0a167ea6a867c8e967638ce087d5fa9ee9eaed31")
	if unread == 0 || 100*unread > len(problems) {
		t.Errorf("%d of %d texts have an unread quantity", unread, len(problems))
	}
}

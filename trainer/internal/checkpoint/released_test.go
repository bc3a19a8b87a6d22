package checkpoint

import (
	"errors"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/htmlindex"

	"mathtree/dataset"
	"mathtree/dataset/audit"
	"mathtree/internal/testkit"
)

// released is the header of an earlier release, which had read a file as one thing. Today's file is in its place.
func released(t *testing.T, asRead, today string) Header {
	t.Helper()
	t.Chdir(t.TempDir())
	var h Header
	h.Config.Data = dataset.Config{Train: "my.csv", Split: "standard", TestShare: 0.25, Reading: 2}
	const heading = "question,equation,answer\n"
	testkit.Check(t, os.WriteFile("my.csv", []byte(heading+asRead), 0o666))
	splits, err := dataset.Reload(h.Config.Data, nil, dataset.Cut{})
	testkit.Check(t, err)
	h.TrainedOn = audit.Fingerprints{}.With(splits.Train)
	testkit.Check(t, os.WriteFile("my.csv", []byte(heading+today), 0o666))
	return h
}

func TestAReleasedRunKnowsWhetherItsExamplesChanged(t *testing.T) {
	const rows = "Add 1 and 2.,1+2,3\nJoin 3 and 4.,3+4,7\nSum 5 and 6.,5+6,11\nAdd 1 and 2.,1+2,3\n"
	for today, changed := range map[string]bool{
		rows:                                     false,
		strings.Replace(rows, "Join", "Pool", 1): true,
		strings.Replace(rows, ",7", ",8", 1):     true,
	} {
		h := released(t, rows, today)
		splits, err := h.Splits(h.Config.Data, "")
		testkit.Check(t, err)
		if splits.Changed != changed || len(splits.Test) != 1 || splits.Test[0].ID != "4" {
			t.Errorf("for\n%schanged is %v, and the test part is %v", today, splits.Changed, splits.Test)
		}
	}
	// With a record fewer, one that was trained on would be tested.
	h := released(t, rows, strings.TrimSuffix(rows, "Add 1 and 2.,1+2,3\n"))
	if _, err := h.Splits(h.Config.Data, ""); !errors.Is(err, dataset.ErrOtherParts) {
		t.Errorf("the error is %v", err)
	}
}

func TestAReleasedRunFindsTheEncodingThatWasGuessed(t *testing.T) {
	for name, word := range map[string]string{"gb18030": "个苹果", "big5": "個蘋果", "windows-1252": "cafés", "windows-1251": "яблок"} {
		rows := "a 1 " + word + " 2,1+2,3\nb 3 4,3+4,7\nc 5 " + word + " 6,5+6,11\n"
		known, err := htmlindex.Get(name)
		testkit.Check(t, err)
		saved, err := known.NewEncoder().String(rows)
		testkit.Check(t, err)
		h := released(t, rows, saved)
		splits, err := h.Splits(h.Config.Data, "")
		testkit.Check(t, err)
		if splits.Changed || !strings.Contains(splits.Test[0].Text, word) {
			t.Errorf("in %s, the test part is %v", name, splits.Test[0].Tokens)
		}
	}
}

func TestAReleasedRunGetsNoTableWithItsQuestion(t *testing.T) {
	h := released(t, "Ann has 1 hat. How many are left?,1+1,2\nBo has 3 cups. How many are left?,3+3,6\n", "")
	testkit.Check(t, os.WriteFile("my.csv", []byte("question,equation,answer,table\n"+
		"Ann has 1 hat. How many are left?,1+1,2,cost | 5 size | 7\nBo has 3 cups. How many are left?,3+3,6,cost | 8 size | 9\n"), 0o666))
	today, err := dataset.Load(h.Config.Data)
	testkit.Check(t, err)
	had, err := h.Splits(h.Config.Data, "")
	testkit.Check(t, err)
	if had.Changed || strings.Contains(had.Test[0].Text, "cost") || !strings.Contains(today.Test[0].Text, "cost") {
		t.Errorf("the run gets %q, and a new one %q", had.Test[0].Text, today.Test[0].Text)
	}
}

package preprocess

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"mathtree/dataset"
	"mathtree/internal/testkit"
)

func TestTraitsOfAText(t *testing.T) {
	vocabulary, err := dataset.NewVocabulary([]string{"<unk>", "<num>"}, nil)
	testkit.Check(t, err)
	train := slices.Repeat([]dataset.Example{{Tokens: []string{"苹果", "apple，"}}}, minCharacterCount)
	train = append(train, dataset.Example{Tokens: []string{"梨"}})
	preprocess := Config{Characters: true, NumberTraits: true}
	v := NewViewer(preprocess, Fit(preprocess, nil, Fitted{Vocabulary: vocabulary}, train))

	example := dataset.Example{
		Tokens:  strings.Fields("梨果果 apple， 12 20% (1/5) 1.0 1(1/2) 0.1 0 (-4)"),
		Words:   make([]int, 10),
		Numbers: []int{2, 3, 4, 5, 6, 7, 8, 9},
		Values:  []float64{12, 0.2, 0.2 + 1e-16, 1, 1.5, 0.1, 0, -4},
	}
	var got []string
	for _, rows := range v.TraitsOf(example) {
		names := ""
		for _, row := range rows {
			names += v.Traits[row-len(vocabulary.Words)]
		}
		got = append(got, names)
	}
	want := []string{
		"果果", "", "<integer><above one><rank 1>", "<percent><below one><rank 4>", "<fraction><below one><rank 4>",
		"<decimal><one><rank 3>", "<fraction><above one><rank 2>", "<decimal><below one><rank 6>", "<integer><below one><rank 6>",
		"<integer><below one><rank 6>",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestPlainSpellings(t *testing.T) {
	for spelling, want := range map[string]string{
		"12.0": "12", "100.00": "100", "0.50": "0.5", "0.0": "0", "20.0%": "20%", "(-4.50)": "(-4.5)", "(-10.0%)": "(-10%)",
		"100": "100", "1.05": "1.05", "20%": "20%", "(1/10)": "(1/10)",
	} {
		if got := plain(spelling); got != want {
			t.Errorf("%s is seen as %s, want %s", spelling, got, want)
		}
	}
}

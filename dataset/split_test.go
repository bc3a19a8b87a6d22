package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// sharedWordings counts the held-out problems with the wording of a training problem, and the copies among them.
func sharedWordings(train, heldOut []Problem) (same, copies int) {
	trained := map[[2]string]bool{}
	for _, p := range train {
		wording := wordingOf(p)
		trained[wording], trained[[2]string{wording[0], "any"}] = true, true
	}
	for _, p := range heldOut {
		if trained[[2]string{wordingOf(p)[0], "any"}] {
			same++
		}
		if trained[wordingOf(p)] {
			copies++
		}
	}
	return same, copies
}

func TestAWordingStaysInOnePart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.IntRange(0, 25), 1, 60).Draw(t, "wordings")
		var problems []Problem
		for i, word := range words {
			problems = append(problems, must(readSegmented(fmt.Sprintf("%c %d", 'a'+word, i%3))))
			problems[i].ID = fmt.Sprintf("%02d", i)
		}
		c := Config{Train: "my.csv", Split: "standard", ValidShare: 0.2, TestShare: 0.3, SplitSeed: rapid.IntRange(0, 9).Draw(t, "seed")}
		needed := 3
		if rapid.Bool().Draw(t, "in folds") {
			c.Split, c.Folds, c.Holdout = "folds", rapid.IntRange(2, 6).Draw(t, "folds"), 0.1
			needed = c.Folds
		}
		var tested []string
		for c.Fold = range max(c.Folds, 1) {
			s := Splits{Train: problems}
			err := s.deal(c, "", false)
			if tooFew := len(slices.Compact(slices.Sorted(slices.Values(words)))) < needed; tooFew && err == nil {
				t.Fatalf("too few wordings make the parts %v", partIDs(&s))
			} else if tooFew || err != nil && strings.Contains(err.Error(), "data.holdout leaves none") {
				return
			}
			inValid, _ := sharedWordings(s.Train, s.Valid)
			inTest, _ := sharedWordings(slices.Concat(s.Train, s.Valid), s.Test)
			all := slices.Sorted(slices.Values(slices.Concat(partIDs(&s)...)))
			if err != nil || inValid+inTest > 0 || slices.Contains(partSizes(&s), 0) || !slices.Equal(all, ids(problems)) {
				t.Fatalf("fold %d is %v, with error %v", c.Fold, partIDs(&s), err)
			}
			tested = append(tested, ids(s.Test)...)
		}
		if slices.Sort(tested); c.Folds > 0 && !slices.Equal(tested, ids(problems)) {
			t.Fatalf("the folds test %v", tested)
		}
	})
}

func TestOurCutsOfPublishedProblemsLeakNothing(t *testing.T) {
	needSet(t, "svamp")
	c := Config{Name: "svamp", Split: "standard", Holdout: 0.1, SplitSeed: 1}
	released, today := must(Reload(c, nil, Cut{})), must(Load(c))
	checkEqual(t, "sizes", partSizes(today), []int{2824, 314, 1000})
	checkEqual(t, "the published test part", ids(today.Test), ids(released.Test))
	checkEqual(t, "leaks as released", fmt.Sprint(sharedWordings(released.Train, released.Valid)), "107 73")
	checkEqual(t, "leaks", fmt.Sprint(sharedWordings(today.Train, today.Valid)), "0 0")
}

const fourStories = `question,equation
Tom has 9 pens and loses 4.,9-4
Tom has 8 pens and loses 4.,8-4
Mia has 5 pens and finds 8.,5+8
Each of 3 boxes holds 6 pens.,3*6
`

func TestCopiesOfHeldOutProblemsLeaveTraining(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, ".", "all", fourStories)
	writeFile(t, ".", "test", "question,answer\n\"TOM has nine pens, and loses 4!\",5\n")
	writeFile(t, ".", "valid", "question,answer\nEach of 3 boxes holds 6 pens.,18\n")
	writeFile(t, ".", "again", strings.ToUpper(fourStories))
	s := must(Load(Config{Train: "all", Valid: "valid", Test: "test", Split: "standard"}))
	checkEqual(t, "parts and copies", fmt.Sprint(partIDs(s), s.Copies), "[[2 3] [1] [1]] 2")
	_, err := Load(Config{Train: "all", Test: "again", Split: "standard"})
	checkError(t, err, "none of its 4 problems is left to train on, without the copies")
}

func TestACutGivesItsPartsAgain(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, ".", "all", fourStories)
	c := Config{Train: "all", Split: "standard", TestShare: 0.25}
	s := must(Load(c))
	cut := s.Cut()
	// Should this change, every stored run would say that its examples have.
	checkEqual(t, "the cut", cut, Cut{"67486737bf8a53a8b79b76d440b6f90cd75fd13e557b0bc1b8ecfe93a99839a4", "ttte"})
	for want, stored := range map[string]Cut{
		"[[1 2 3] [] [4]] false": {Digest: cut.Digest},
		"[[2 3 4] [] [1]] true":  {cut.Digest, "ettt"},
	} {
		again := must(Reload(c, s.Hashes, stored))
		checkEqual(t, "parts", fmt.Sprint(partIDs(again), again.Changed), want)
	}
	for _, stored := range []Cut{{cut.Digest, "tte"}, {Digest: "another"}} {
		if _, err := Reload(c, s.Hashes, stored); !errors.Is(err, ErrOtherParts) {
			t.Errorf("%v gives the error %v", stored, err)
		}
	}
	writeFile(t, ".", "all", fourStories+"Add 1 and 2.,1+2\n")
	_, err := Reload(c, s.Hashes, cut)
	checkError(t, err, "data.train had SHA-256")
}

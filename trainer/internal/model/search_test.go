package model

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/dataset/expr"
	"mathtree/decoder"
	"mathtree/internal/testkit"
	"mathtree/trainer/internal/rank"
)

// halfTrained is a model that writes real trees but is unsure of them, so that the beam matters.
func halfTrained(t *testing.T, switches []string, splits *dataset.Splits, vocabulary *dataset.Vocabulary) *Model {
	train := examplesOf(splits.Train, vocabulary)
	unsmoothed := []string{"decoder.gts.label_smoothing=0"} // a scorer reads the loss as a log-probability
	learner := newLearner(t, configWithoutDropout(t, small, switches, unsmoothed), vocabulary, train, false)
	large := slices.DeleteFunc(train, func(e dataset.Example) bool { return len(e.Target) < 5 })
	learn(t, learner, slices.Collect(slices.Chunk(large, 8)), 0.01)
	return learner.Model
}

func solve(t *testing.T, m *Model, batch []dataset.Example, search decoder.Search) []rank.Beam {
	t.Helper()
	predictions, err := m.Solve(batch, search)
	testkit.Check(t, err)
	return predictions
}

// A scorer gives the log-probability of a tree by teacher forcing, which shares no planning with the search.
type scorer func(example dataset.Example, tree []int) float64

func scorerFor(t *testing.T, m *Model, config Decoders) scorer {
	return func(example dataset.Example, tree []int) (score float64) {
		terms := len(tree)
		switch {
		case config.Name == "template":
			terms = 1
		case config.Name == "t-rnn":
			terms += 1 + len(tree)/2
		case config.Name != "gts" && config.Name != "seq2tree", config.Seq2Tree.Terminator == "eos":
			terms++
		}
		example.Target = slices.Collect(slices.Chunk(tree, 1))
		testkit.Check(t, cgo.Run(m.Device, func(s *cgo.Scope) {
			score = -float64(terms) * float64(m.Loss(s, []dataset.Example{example}).Floats()[0])
		}))
		return score
	}
}

func TestSearch(t *testing.T) {
	testkit.Slow(t)
	splits, vocabulary := testkit.Data(t, "synthetic")
	examples := examplesOf(splits.Valid, vocabulary)
	for name, switches := range everyModel() {
		config := configWithoutDropout(t, switches).Decoder
		if keys := config.Seq2Tree; !keys.PreviousFeed && (!keys.ParentFeed || !keys.SiblingFeed) || keys.Output == "context" {
			continue // too weak to write real trees so soon
		}
		m := halfTrained(t, switches, splits, vocabulary)
		score := scorerFor(t, m, config)
		if config.Sequence.Notation == "infix" || config.Name == "deductive" {
			score = nil // with needless brackets, or its steps in another order, a tree has many spellings
		}
		t.Run(name+"/alone and in any batch", func(t *testing.T) { testBatchIndependence(t, m, score, examples[:30]) })
	}
}

// Scoring every tree is slow, and the switches left out here do not change how hypotheses are kept.
func TestAWideBeamFindsTheBestOfAllTrees(t *testing.T) {
	testkit.Slow(t)
	splits, vocabulary := testkit.Data(t, "synthetic")
	for _, switches := range [][]string{nil, {"decoder.gts.subtree_embedding=false"}, asSeq2Tree} {
		t.Run(strings.Join(switches, ","), func(t *testing.T) {
			m := halfTrained(t, switches, splits, vocabulary)
			testWideBeam(t, m, scorerFor(t, m, m.config.Decoder), examplesOf(splits.Valid, vocabulary))
		})
	}
}

func testBatchIndependence(t *testing.T, m *Model, score scorer, examples []dataset.Example) {
	search := decoder.Search{Beam: 5, MaxNodes: 45}
	together := solve(t, m, examples, search)
	var others []rank.Beam
	for batch := range slices.Chunk(examples, 7) {
		others = append(others, solve(t, m, batch, search)...)
	}

	largest := 0
	for i, example := range examples {
		alone := solve(t, m, examples[i:i+1], search)[0]
		for _, got := range []rank.Beam{together[i], others[i]} {
			if !slices.Equal(got.Tokens, alone.Tokens) || !near(got.LogProbability, alone.LogProbability) {
				t.Errorf("problem %d gives %v alone and %v in a batch", i, alone, got)
			}
		}
		if alone.Invalid {
			continue
		}
		if score != nil && !near(alone.LogProbability, score(example, alone.Tokens)) {
			t.Errorf("problem %d: search gives %v, and teacher forcing %v", i, alone, score(example, alone.Tokens))
		}
		largest = max(largest, len(alone.Tokens))
	}
	if largest < 5 {
		t.Errorf("no prediction has more than %d nodes, so no subtree was merged", largest)
	}
}

func testWideBeam(t *testing.T, m *Model, score scorer, examples []dataset.Example) {
	// Two numbers and two constants give 4 + 80 + 3,200 trees of up to 5 nodes.
	const maxNodes = 5
	trees := allTrees(maxNodes, 4)
	if len(trees) != 3284 {
		t.Fatalf("there are %d trees", len(trees))
	}
	example := examples[slices.IndexFunc(examples, func(e dataset.Example) bool {
		return len(e.Numbers) == 2 && len(e.Target) >= maxNodes
	})]
	var want []decoder.Prediction
	for _, tree := range trees {
		want = append(want, decoder.Prediction{Tokens: tree, LogProbability: score(example, tree)})
	}
	slices.SortFunc(want, func(a, b decoder.Prediction) int { return cmp.Compare(b.LogProbability, a.LogProbability) })
	for _, alternatives := range []int{0, 4} {
		best := solve(t, m, []dataset.Example{example}, decoder.Search{Beam: len(trees), MaxNodes: maxNodes, Alternatives: alternatives})[0]
		got := append([]decoder.Prediction{best.Prediction}, best.Alternatives...)
		if !slices.EqualFunc(got, want[:1+alternatives], func(a, b decoder.Prediction) bool {
			return slices.Equal(a.Tokens, b.Tokens) && near(a.LogProbability, b.LogProbability)
		}) {
			t.Errorf("the wide beam gives %v, and exhaustive search %v", got, want[:1+alternatives])
		}
	}
}

func allTrees(maxNodes, leaves int) (trees [][]int) {
	var grow func(prefix []int, open int)
	grow = func(prefix []int, open int) {
		if open == 0 {
			trees = append(trees, prefix)
			return
		}
		for token := range expr.OperatorCount + leaves {
			if longer := append(slices.Clip(prefix), token); !decoder.IsOperator(token) {
				grow(longer, open-1)
			} else if len(longer)+open+1 <= maxNodes {
				grow(longer, open+1)
			}
		}
	}
	grow(nil, 1)
	return trees
}

func TestProblemsWithNothingToWriteGetNoTree(t *testing.T) {
	vocabulary, err := dataset.NewVocabulary([]string{"<unk>", "<num>"}, nil)
	testkit.Check(t, err)
	m := newLearner(t, configWithoutDropout(t, small), vocabulary, nil, false).Model
	batch := []dataset.Example{{}, {Words: []int{0}}, {Words: []int{1}, Numbers: []int{0}, Values: []float64{1}}}
	got := solve(t, m, batch, decoder.Search{Beam: 2, MaxNodes: 1})
	if got[0].Tokens != nil || got[1].Tokens != nil || !slices.Equal(got[2].Tokens, []int{expr.OperatorCount}) {
		t.Errorf("the predictions are %v", got)
	}
}

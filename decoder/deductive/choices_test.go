package deductive

import (
	"slices"
	"testing"

	"mathtree/decoder"
	"mathtree/decoder/beam"
)

const plus, minus, times, over, a, b, c = 0, 1, 2, 3, 5, 6, 7

var threeNumbers = decoder.Problem{Numbers: []int{0, 1, 2}}

func outputsOf(tree ...int) []int {
	problem := threeNumbers
	problem.Target = slices.Collect(slices.Chunk(tree, 1))
	return slices.Concat((&model{}).spell(problem)...)
}

func TestStepsGiveTheirTreeBack(t *testing.T) {
	for name, test := range map[string]struct {
		tree  []int
		steps int
	}{
		"a lone number":            {[]int{b}, 1},
		"operands in reverse":      {[]int{over, minus, c, a, b}, 2},
		"one number twice":         {[]int{times, a, a}, 1},
		"a repeated subexpression": {[]int{over, plus, a, b, minus, plus, a, b, c}, 3},
		"not its reverse":          {[]int{over, minus, a, b, minus, b, a}, 3},
	} {
		if outputs := outputsOf(test.tree...); len(outputs) != test.steps || !slices.Equal(treeOf(outputs, 3), test.tree) {
			t.Errorf("%s: %d steps give %v", name, len(outputs), treeOf(outputs, 3))
		}
	}
}

func TestATreeStaysWithinItsLimit(t *testing.T) {
	outputs := outputsOf(times, plus, a, b, plus, a, b) // 7 nodes in 2 steps
	for maxNodes, want := range map[int][2]beam.Verdict{
		7: {beam.Continues, beam.Finishes}, 5: {beam.Continues, beam.Forbidden}, 3: {beam.Forbidden, beam.Forbidden},
	} {
		rule := (&model{}).ending([]decoder.Problem{threeNumbers}, decoder.Search{MaxNodes: maxNodes}).Rule
		if got := [2]beam.Verdict{rule(0, nil, outputs[0]), rule(0, outputs[:1], outputs[1])}; got != want {
			t.Errorf("with %d nodes the verdicts are %v, want %v", maxNodes, got, want)
		}
	}
}

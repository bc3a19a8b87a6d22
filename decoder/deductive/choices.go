package deductive

import (
	"slices"

	"mathtree/dataset/expr"
	"mathtree/decoder"
	"mathtree/decoder/beam"
)

// itself is the operator that makes a lone number the answer.
const itself = expr.OperatorCount

// operations has the operator of each thing that can be done with a pair. Those after itself take it in reverse.
var operations = [...]int{
	int(expr.Add), int(expr.Subtract), int(expr.Multiply), int(expr.Divide), int(expr.Power), itself,
	int(expr.Subtract), int(expr.Divide), int(expr.Power),
}

const choicesOfPair = 2 * len(operations)

// A choice is what one step does. Its operands are places in the pool.
type choice struct {
	operator, left, right int
	stops                 bool
}

// output numbers the choices pair by pair, in an order that a growing pool does not change.
func (c choice) output() int {
	i, j, operation := min(c.left, c.right), max(c.left, c.right), c.operator
	if reversed := slices.Index(operations[itself:], c.operator); reversed > 0 && c.left > c.right {
		operation = itself + reversed
	}
	output := (j*(j+1)/2+i)*choicesOfPair + 2*operation
	if c.stops {
		output++
	}
	return output
}

func choiceOf(output int) choice {
	i, j, operation := output/choicesOfPair, 0, output%choicesOfPair/2
	for ; i > j; j++ {
		i -= j + 1
	}
	if operation > itself {
		i, j = j, i
	}
	return choice{operations[operation], i, j, output%2 == 1}
}

// derive turns a target into steps, left operands first, and computes a repeated subexpression once. It gives the outputs
// that are right at each step, and the step that makes or uses each node.
func (m *model) derive(problem decoder.Problem) (outputs [][]int, stepOf []int) {
	leaves, template, node := m.sizes.Constants+len(problem.Numbers), decoder.Template(problem), 0
	stepOf = make([]int, len(template))
	made := map[int]int{} // the step of each output, as it is with the first of equal numbers

	// subtree gives the places that hold the next subtree's value. The first is the one to use.
	var subtree func() []int
	subtree = func() (places []int) {
		root := node
		if node++; !decoder.IsOperator(template[root]) {
			for _, token := range append([]int{template[root]}, problem.Target[root]...) {
				if place := token - expr.OperatorCount; !slices.Contains(places, place) {
					places = append(places, place)
				}
			}
			return places
		}
		lefts := subtree()
		second := node
		rights := subtree()
		key := choice{template[root], slices.Min(lefts), slices.Min(rights), false}.output()
		if _, known := made[key]; !known {
			made[key], outputs = len(outputs), append(outputs, accepted(template[root], lefts, rights, root == 0))
		}
		for _, child := range []int{root + 1, second} {
			if !decoder.IsOperator(template[child]) {
				stepOf[child] = made[key]
			}
		}
		stepOf[root] = made[key]
		return []int{leaves + made[key]}
	}
	if places := subtree(); outputs == nil {
		outputs = [][]int{nil}
		for _, place := range places {
			outputs[0] = append(outputs[0], choice{itself, place, place, true}.output())
		}
	}
	return outputs, stepOf
}

func accepted(operator int, lefts, rights []int, stops bool) (outputs []int) {
	for _, left := range lefts {
		for _, right := range rights {
			outputs = append(outputs, choice{operator, left, right, stops}.output())
		}
	}
	return outputs
}

func (m *model) spell(problem decoder.Problem) [][]int {
	outputs, _ := m.derive(problem)
	return outputs
}

func (m *model) stepsOf(problem decoder.Problem) []int {
	_, steps := m.derive(problem)
	return steps
}

// ending lets a step stop, and keeps the tree of every result within search.max_nodes.
func (m *model) ending(problems []decoder.Problem, search decoder.Search) beam.Ending {
	tree := func(problem int, outputs []int) []int {
		return treeOf(outputs, m.sizes.Constants+len(problems[problem].Numbers))
	}
	return beam.Ending{
		Rule: func(problem int, written []int, output int) beam.Verdict {
			switch c := choiceOf(output); {
			case c.operator == itself && (len(written) > 0 || c.left != c.right || !c.stops),
				!c.stops && len(written)+2 > search.MaxNodes/2,
				len(tree(problem, append(slices.Clip(written), output))) > search.MaxNodes:
				return beam.Forbidden
			case c.stops:
				return beam.Finishes
			}
			return beam.Continues
		},
		Read: func(problem int, p decoder.Prediction) decoder.Prediction {
			p.Tokens = tree(problem, p.Tokens)
			return p
		},
	}
}

// treeOf is the last step's result in prefix order, given how many quantities the pool began with.
func treeOf(outputs []int, leaves int) []int {
	operand := func(place int) []int {
		if place < leaves {
			return []int{expr.OperatorCount + place}
		}
		return treeOf(outputs[:place-leaves+1], leaves)
	}
	c := choiceOf(outputs[len(outputs)-1])
	if c.operator == itself {
		return operand(c.left)
	}
	return slices.Concat([]int{c.operator}, operand(c.left), operand(c.right))
}

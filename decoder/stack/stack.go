// Package stack is the semantically aligned decoder of Chiang and Chen (2019): a machine that pushes operands and applies
// operators, on a stack whose entries are vectors.
//
// Its actions are: make the unknown x, push x, the expression in suffix order, and "=". The first two never vary, so
// they are run and not scored.
package stack

import (
	_ "embed" // for the TorchScript source
	"fmt"
	"math"

	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/dataset/expr"
	"mathtree/decoder"
	"mathtree/decoder/beam"
	"mathtree/decoder/graph"
	"mathtree/decoder/sequence"
	"mathtree/encoder"
	"mathtree/internal/script"
)

// Config is the [decoder.stack] table.
type Config struct {
	Dropout float64 `toml:"dropout" default:"0.1" min:"0" below:"1"`
	// Gates are "linear" in the authors' program, whose sigmoid is passed to the wrong argument.
	Gates string `toml:"gates" default:"linear" oneof:"linear,sigmoid"`
}

// The actions are the operators and then these two. In the outputs, each operand takes the place of push.
const (
	equals = expr.OperatorCount + iota
	push
	actions
)

var (
	suffix = sequence.Notation("suffix")
	ending = beam.Ending{Token: equals, TokensPerNode: 1}
)

type model struct {
	Config
	decoder.Sizes     // an entry is as wide as an encoder's state
	state         int // the width of the LSTM, and of each scorer

	constants                 nn.Embedding
	firstH, firstC            nn.Linear
	lstm                      nn.RNN
	unknown, attention        nn.Additive
	operators                 [expr.OperatorCount]struct{ first, second nn.Linear }
	actionGates, operandGates nn.Linear
	action, output            nn.Linear
	operand                   nn.Additive
}

// New declares the weights.
func (c Config) New(b nn.Builder, sizes decoder.Sizes) decoder.Decoder {
	h, d := sizes.Hidden, (sizes.Hidden+1)/2
	m := &model{Config: c, Sizes: sizes, state: d, constants: nn.NewEmbedding(b.Under("constants"), sizes.Constants, h)}
	m.firstH, m.firstC = nn.NewLinear(b.Under("first_h"), h, d), nn.NewLinear(b.Under("first_c"), h, d)
	m.lstm = nn.NewRNN(b.Under("lstm"), cgo.LSTM, h, d)
	m.unknown, m.attention = nn.NewAdditive(b.Under("unknown"), d, h, d), nn.NewAdditive(b.Under("attention"), d, h, d)
	for i := range m.operators {
		own := b.Under(fmt.Sprint("operator", i))
		m.operators[i].first, m.operators[i].second = nn.NewLinear(own.Under("first"), 2*h, h), nn.NewLinear(own.Under("second"), h, h)
	}
	m.actionGates = nn.NewLinear(b.Under("action_gates"), m.features(), 3)
	m.operandGates = nn.NewLinear(b.Under("operand_gates"), m.features(), 3)
	m.action, m.output = nn.NewLinear(b.Under("action"), m.features(), d), nn.NewLinear(b.Under("output").As(nn.Output), d, actions)
	m.operand = nn.NewAdditive(b.Under("operand"), m.features(), h, d)
	return m
}

// features is the width of [h; the top two entries; the context].
func (m *model) features() int { return m.state + 3*m.Hidden }

// A machine is the network after its first two actions on each problem.
type machine struct {
	model
	*texts
	leaves, operandKeys cgo.Tensor
	first               nn.State
	attend              cgo.Attend
}

func (m *model) start(memory encoder.Memory, t *texts) *machine {
	s, problems := memory.States.Scope(), len(memory.Rows)
	r := &machine{model: *m, texts: t, attend: m.attention.Over(memory.States, t.words.Matrix())}
	r.lstm = m.lstm.Reused(s)
	for i, operator := range m.operators {
		r.operators[i].first, r.operators[i].second = operator.first.Reused(s), operator.second.Reused(s)
	}

	final := memory.Final(math.MaxInt)
	r.first = r.lstm.Step(s.Zeros(problems, m.Hidden), nn.State{H: m.firstH.Apply(final.H).Tanh(), C: m.firstC.Apply(final.C).Tanh()})
	x := m.unknown.Scores(r.first.H, m.unknown.Keys(memory.States), t.words.Matrix()).Softmax().WeightedRows(memory.States, t.words.Matrix())
	r.first = r.lstm.Step(x.Dropout(m.Dropout), r.first)

	operands := m.constants.Table(s)
	if t.Numbers.Len() > 0 {
		operands = cgo.Cat(0, operands, memory.States.Rows(t.Numbers.Tensor))
	}
	r.operandKeys, r.leaves = m.operand.Keys(operands), cgo.Cat(0, operands, x, s.Zeros(1, m.Hidden))
	return r
}

// logProbabilities is [scored steps, outputs]. An operator's result depends on its operands alone, so all the entries
// are made first.
func (r *machine) logProbabilities(p *program) cgo.Tensor {
	entries := p.forest.Grow(r.leaves, func(operator int, operands cgo.Tensor) cgo.Tensor {
		return r.operators[operator].second.Apply(r.operators[operator].first.Apply(operands).ReLU()).Tanh()
	})
	state, history := r.first, []cgo.Tensor{}
	for _, step := range p.steps {
		state = nn.State{H: state.H.Rows(step.continued.Tensor), C: state.C.Rows(step.continued.Tensor)}
		state = r.lstm.Step(entries.Rows(step.results.Tensor).Dropout(r.Dropout), state)
		history = append(history, state.H)
	}
	h := cgo.Cat(0, history...).Rows(p.scored.Tensor)
	context, _ := r.attend(h, p.problems.Tensor)
	parts := []cgo.Tensor{h, entries.Rows(p.tops.Tensor).View(-1, 2*r.Hidden), context}

	action := r.output.Apply(r.action.Apply(r.gated(r.actionGates, parts)).ReLU()).
		MaskBeyond(r.needsEntries.Tensor, p.depths.Tensor).MaskBeyond(r.needsWhole.Tensor, p.whole.Tensor).LogSoftmax()
	operand := r.operand.Scores(r.gated(r.operandGates, parts), r.operandKeys, r.offered.Matrix().Rows(p.problems.Tensor)).LogSoftmax()
	return cgo.Cat(1, action.Narrow(1, 0, push), operand.Add(action.Narrow(1, push, 1)))
}

// gated joins the parts, each scaled by a gate that reads them all.
func (r *machine) gated(layer nn.Linear, parts []cgo.Tensor) cgo.Tensor {
	gates := layer.Apply(cgo.Cat(1, parts...))
	if r.Gates == "sigmoid" {
		gates = gates.Sigmoid()
	}
	scaled := make([]cgo.Tensor, len(parts))
	for i, part := range parts {
		scaled[i] = part.Mul(gates.Narrow(1, i, 1))
	}
	return cgo.Cat(1, scaled...).Dropout(r.Dropout)
}

func (m *model) MultiplyAdds(problem decoder.Problem) int {
	h, d, f, words, nodes := m.Hidden, m.state, m.features(), len(problem.Words), len(problem.Target)
	count := (2+2*words+len(problem.Numbers))*h*d + (nodes+3)*4*d*(h+d) // first states, keys and the LSTM
	count += (nodes+2)*(d*d+words*(d+h)) + nodes/2*3*h*h                // attention and operators
	count += (nodes + 1) * (3*f + f*d + actions*d)
	return count + (nodes+1)/2*(3*f+f*d+(m.Constants+len(problem.Numbers))*d) // only a push needs an operand
}

func (m *model) RowLabels() map[string][]string {
	return map[string][]string{"constants.weight": graph.ConstantLabels(m.Sizes)}
}

//go:embed script.tmpl
var scriptTemplate string

func (m *model) Script() decoder.Script {
	network := script.Render(scriptTemplate, map[string]any{"Sigmoid": m.Gates == "sigmoid", "Equals": equals, "Push": push})
	return decoder.Script{Source: suffix.Script() + network + beam.Script(ending)}
}

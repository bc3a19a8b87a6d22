package encoder

import (
	_ "embed" // for the TorchScript source
	"fmt"
	"strings"

	"mathtree/cgo"
	"mathtree/internal/layers"
	"mathtree/internal/script"
)

const encodeArguments = "words: List[int], traits: Optional[List[List[int]]] = None) -> Tuple[Tensor, Tensor, Tensor]:"

const embedScript = `
def embed(self, words: List[int], traits: Optional[List[List[int]]]) -> Tensor:
    table = self.embedding.weight
    if traits is None:
        return table[torch.tensor(words, device=table.device)]
    rows, starts = words[:0], words[:0]
    for position, word in enumerate(words):
        starts.append(len(rows))
        rows += [word] + traits[position]
    return torch.embedding_bag(table, torch.tensor(rows, device=table.device), torch.tensor(starts, device=table.device))[0]
`

const recurFormat = `
# The states and finals of each sequence. They are packed step by step, the longest first.
def recur(self, inputs: List[Tensor]) -> Tuple[List[Tensor], List[Tensor]]:
    x, sizes = torch.cat(inputs), [sequence.size(0) for sequence in inputs]
    lengths, steps = torch.tensor(sizes), torch.arange(max(sizes)).unsqueeze(1)
    order = lengths.argsort(0, True)
    present = steps < lengths[order]
    rows = ((lengths.cumsum(0) - lengths)[order] + steps)[present]
    c = torch.zeros([2 * %[1]d, len(inputs), %[2]d], dtype=x.dtype, device=x.device)
    %[3]s, [%[4]s], True, %[1]d, 0.0, False, True)
    finals = torch.stack([h, c]).unflatten(1, [-1, 2]).permute(3, 1, 0, 2, 4)[order.argsort()]
    return list(output.view(-1, 2, %[2]d).%[5]s(-2)[rows.argsort()].split(sizes)), list(finals.%[5]s(-2).unbind())
`

const encodeScript = `
def encode_all(self, words: List[List[int]], traits: Optional[List[List[List[int]]]] = None) -> List[Tuple[Tensor, Tensor, Tensor]]:
    states, finals = self.recur([self.embed(words[i], None if traits is None else traits[i]) for i in range(len(words))])
    return [(states[i], finals[i], self.embedding.weight) for i in range(len(words))]

def encode(self, ` + encodeArguments + `
    return self.encode_all([words], None if traits is None else [traits])[0]
`

const embeddingsScript = `
def encode(self, ` + encodeArguments + `
    return torch.empty(0), torch.empty(0), self.embedding.weight
`

// Script gives no states, but only the embeddings.
func (WordsAlone) Script() string { return embeddingsScript }

func (e *recurrent) Script() string {
	return embedScript + e.recurScript() + encodeScript
}

func (e *recurrent) recurScript() string {
	var weights []string
	for i := range e.layers {
		for _, direction := range []string{"", "_reverse"} {
			for _, name := range []string{"weight_ih", "weight_hh", "bias_ih", "bias_hh"} {
				weights = append(weights, "self."+layers.Name(i)+"."+name+direction)
			}
		}
	}
	call, combine := "output, h = torch.gru(x[rows], present.sum(1), c", "sum"
	if e.Cell == cgo.LSTM {
		call = "output, h, c = torch.lstm(x[rows], present.sum(1), [c, c]"
	}
	if e.joined() {
		combine = "flatten"
	}
	return fmt.Sprintf(recurFormat, len(e.layers), e.Hidden, call, strings.Join(weights, ",\n        "), combine)
}

//go:embed pretrained.tmpl
var pretrainedScript string

// Script defines encode(tokens, numbers, words, traits=None).
func (p pretrained) Script() script.Script {
	source := script.Render(pretrainedScript, map[string]any{
		"Keys": p.Pretrained, "Tokenizer": p.source.Tokenizer, "Arguments": encodeArguments,
	})
	if p.OwnWords {
		source += embedScript
	}
	if p.Recurrent {
		source += p.layers.recurScript()
	}
	parts := map[string]script.Script{"tokenizer": p.source.Tokenizer.Script(), bertName: p.bert.Script()}
	return script.Script{Source: source, Parts: parts}
}

//go:embed graph.tmpl
var graphScript string

// Script defines run(states, tokens, numbers, values), which is the layer for one text.
func (l *GraphLayer) Script() script.Script {
	var names []string
	for _, graph := range l.graphs() {
		names = append(names, graph.name)
	}
	heads := map[string]string{}
	for k := range graphHeads {
		heads[headName(k)] = names[k*len(names)/graphHeads]
	}
	data := map[string]any{"Graphs": names, "Heads": heads, "Rounding": rounding, "Epsilon": graphEpsilon}
	return script.Script{Source: script.Render(graphScript, data)}
}

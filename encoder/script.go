package encoder

import (
	_ "embed" // for the TorchScript source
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

const recurTemplate = `
# The states and finals of each sequence. They are packed step by step, the longest first.
def recur(self, inputs: List[Tensor]) -> Tuple[List[Tensor], List[Tensor]]:
    x, sizes = torch.cat(inputs), [sequence.size(0) for sequence in inputs]
    lengths, steps = torch.tensor(sizes), torch.arange(max(sizes)).unsqueeze(1)
    order = lengths.argsort(0, True)
    present = steps < lengths[order]
    rows = ((lengths.cumsum(0) - lengths)[order] + steps)[present]
    c = torch.zeros([2 * {{.Layers}}, len(inputs), {{.Hidden}}], dtype=x.dtype, device=x.device)
    weights = [{{.Weights}}]
{{- if .LSTM}}
    output, h, c = torch.lstm(x[rows], present.sum(1), [c, c], weights, True, {{.Layers}}, 0.0, False, True)
{{- else}}
    output, h = torch.gru(x[rows], present.sum(1), c, weights, True, {{.Layers}}, 0.0, False, True)
{{- end}}
    finals = torch.stack([h, c]).unflatten(1, [-1, 2]).permute(3, 1, 0, 2, 4)[order.argsort()]
{{- $combine := "sum"}}{{if .Joined}}{{$combine = "flatten"}}{{end}}
    states = output.view(-1, 2, {{.Hidden}}).{{$combine}}(-2)[rows.argsort()]
    return list(states.split(sizes)), list(finals.{{$combine}}(-2).unbind())
`

const encodeScript = `
def encode_all(self, words: List[List[int]], traits: Optional[List[List[List[int]]]] = None) -> List[Tuple[Tensor, Tensor, Tensor]]:
    states, finals = self.recur([self.embed(words[i], None if traits is None else traits[i]) for i in range(len(words))])
    return [(states[i], finals[i], self.embedding.weight) for i in range(len(words))]

def encode(self, ` + encodeArguments + `
    return self.encode_all([words], None if traits is None else [traits])[0]
`

// Script gives no states, but only the embeddings.
func (WordsAlone) Script() string {
	return "def encode(self, " + encodeArguments + "\n    return torch.empty(0), torch.empty(0), self.embedding.weight\n"
}

func (e *recurrent) Script() string { return embedScript + e.recurScript() + encodeScript }

func (e *recurrent) recurScript() string {
	var weights []string
	for i := range e.layers {
		for _, direction := range []string{"", "_reverse"} {
			for _, name := range []string{"weight_ih", "weight_hh", "bias_ih", "bias_hh"} {
				weights = append(weights, "self."+layers.Name(i)+"."+name+direction)
			}
		}
	}
	return script.Render(recurTemplate, map[string]any{
		"Layers": len(e.layers), "Hidden": e.Hidden, "Weights": strings.Join(weights, ",\n        "),
		"LSTM": e.Cell == cgo.LSTM, "Joined": e.joined(),
	})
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

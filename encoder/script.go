package encoder

import (
	"fmt"
	"strings"

	"mathtree/cgo"
)

const scriptFormat = `
def encode(self, words: List[int], traits: Optional[List[List[int]]] = None) -> Tuple[Tensor, Tensor, Tensor]:
    table = self.embedding.weight
    x = table[torch.tensor(words, device=table.device)].unsqueeze(1)
    if traits is not None:
        for position, rows in enumerate(traits):
            for row in rows:
                x[position].add_(table[row])
    c = torch.zeros([2 * %[1]d, 1, %[2]d], dtype=x.dtype, device=x.device)
    %[3]s, [%[4]s], True, %[1]d, 0.0, False, True, False)
    finals = torch.stack([h.view(-1, 2, %[2]d), c.view(-1, 2, %[2]d)], 1)
    return output.view(-1, 2, %[2]d).%[5]s(-2), finals.%[5]s(-2), table
`

const embeddingsScript = `
def encode(self, words: List[int], traits: Optional[List[List[int]]] = None) -> Tuple[Tensor, Tensor, Tensor]:
    return torch.empty(0), torch.empty(0), self.embedding.weight
`

// Script is Encode for one text in TorchScript. encode(words, traits=None) returns the memory: the states, the finals
// as [layers, H and C, width], and the embeddings.
func (e *Encoder) Script() string {
	if len(e.layers) == 0 {
		return embeddingsScript
	}
	var weights []string
	for i := range e.layers {
		for _, direction := range []string{"", "_reverse"} {
			for _, name := range []string{"weight_ih", "weight_hh", "bias_ih", "bias_hh"} {
				weights = append(weights, "self."+layerName(i)+"."+name+direction)
			}
		}
	}
	call, combine := "output, h = torch.gru(x, c", "sum"
	if e.config.Cell == cgo.LSTM {
		call = "output, h, c = torch.lstm(x, [c, c]"
	}
	if e.config.joined() {
		combine = "flatten"
	}
	return fmt.Sprintf(scriptFormat, len(e.layers), e.config.Hidden, call, strings.Join(weights, ", "), combine)
}

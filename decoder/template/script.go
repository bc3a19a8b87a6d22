package template

import (
	"mathtree/decoder"
	"mathtree/internal/script"
)

const scriptTemplate = `
{{search}}
{{- if .Attends}}
    states = memory[0]
    keys = torch.linear(states, self.key.weight, self.key.bias).tanh()
    pooled = ((self.hops @ keys.t()).softmax(1) @ states).flatten()
{{- else}}
    pooled = memory[1][-1, 0]
{{- end}}
    scores = torch.linear(pooled, self.output.weight, self.output.bias).cpu().double()
    return self.pick(scores.masked_fill(torch.tensor(self.needs) > len(numbers), float("-inf")).softmax(0), numbers, count)
`

func (m *classifier) Script() decoder.Script {
	return m.catalogue.Script(script.Render(scriptTemplate, map[string]any{"Attends": m.attends()}))
}

package sequence

import (
	_ "embed" // for the TorchScript source

	"mathtree/cgo"
	"mathtree/decoder"
	"mathtree/internal/layers"
	"mathtree/internal/script"
)

//go:embed rnn.tmpl
var rnnScript string

func (m *rnn) Script() decoder.Script {
	var names []string
	for i := range m.layers {
		names = append(names, "self."+layers.Name(i))
	}
	network := script.Render(rnnScript, map[string]any{
		"Layers": names, "LSTM": m.cell == cgo.LSTM, "ReadsState": m.readsState(),
		"FirstMark": m.FirstMark(), "Outputs": m.Outputs(),
	})
	return m.Alphabet.Script(network)
}

package gts

import (
	_ "embed" // for the TorchScript source

	"mathtree/decoder"
	"mathtree/decoder/beam"
	"mathtree/internal/script"
)

//go:embed script.tmpl
var scriptTemplate string

func (m *model) Script() decoder.Script {
	return decoder.Script{Source: script.Render(scriptTemplate, map[string]any{
		"FirstCandidate":   m.firstCandidate(),
		"LinearOperators":  m.linearOperators(),
		"GatedRoot":        m.gatedRoot(),
		"SubtreeEmbedding": m.SubtreeEmbedding,
	}) + beam.BatchScript(beam.Ending{})}
}

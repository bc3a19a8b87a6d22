package model

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"mathtree/encoder"
	"mathtree/internal/script"
	"mathtree/internal/settings"
	"mathtree/trainer/internal/preprocess"
)

// Scripts are those of the model's parts, by the names that their weights are under. The error names any that has none.
func (m *Model) Scripts() (map[string]script.Script, error) {
	parts := map[string]script.Script{"decoder": m.decoder.Script()}
	switch reader := m.encoder.(type) {
	case encoder.Composite:
		parts["encoder"] = reader.Script()
	case encoder.Scripted:
		parts["encoder"] = script.Script{Source: reader.Script()}
	}
	chosen := map[string]settings.Choice{"encoder": m.config.Encoder.Choice, "decoder": m.config.Decoder.Choice}
	var lacking []string
	for _, part := range []string{"encoder", "decoder"} {
		if parts[part].Source == "" {
			lacking = append(lacking, fmt.Sprintf("the %s %q", part, chosen[part].Name))
		}
	}
	if lacking != nil {
		return nil, fmt.Errorf("there is no script for %s", strings.Join(lacking, " or "))
	}
	// A user's part that embeds another inherits its script, which leaves out what was added.
	for _, weight := range slices.Sorted(maps.Keys(m.Weights)) {
		if part, path, _ := strings.Cut(weight, "."); chosen[part].Registered() && !names(parts[part], path) {
			return nil, fmt.Errorf("there is no script for the %s %q that names its weight %s "+
				"(a comment will do, if only training uses it)", part, chosen[part].Name, path)
		}
	}
	if m.graph != nil {
		parts["graph"] = m.graph.Script()
	}
	if m.classifier != nil {
		parts[preprocess.ClassifierName] = m.classifier.Script()
	}
	return parts, nil
}

// names reports whether a part's source has each step of a path as a whole name. A script may take those steps apart.
func names(part script.Script, path string) bool {
	source, owner := "", "self"
	for _, module := range part.Modules() {
		source += module.Source
	}
	for step := range strings.SplitSeq(path, ".") {
		if !regexp.MustCompile(owner + regexp.QuoteMeta("."+step) + `\b`).MatchString(source) {
			return false
		}
		owner = ""
	}
	return true
}

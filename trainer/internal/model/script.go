package model

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"mathtree/cgo"
	"mathtree/decoder"
	"mathtree/internal/settings"
)

// Script is the weights, and the TorchScript of the model's parts. The error names those that have none.
func (m *Model) Script() (cgo.Script, error) {
	script := cgo.Script{Parameters: m.Weights, Lists: map[string][]string{}, Integers: map[string][]int{}, Indexes: map[string]string{}}
	var lacking []string
	if !m.addEncoderScript(&script) {
		lacking = append(lacking, fmt.Sprintf("the encoder %q", m.config.Encoder.Name))
	}
	own := m.decoder.Script()
	if own.Source == "" {
		lacking = append(lacking, fmt.Sprintf("the decoder %q", m.config.Decoder.Name))
	}
	if lacking != nil {
		return cgo.Script{Parameters: m.Weights}, fmt.Errorf("there is no script for %s", strings.Join(lacking, " or "))
	}
	define(&script, "decoder", own)
	if err := m.checkOwnScripts(script); err != nil {
		return cgo.Script{Parameters: m.Weights}, err
	}
	if m.graph != nil {
		script.Define("graph", m.graph.Script())
	}
	if m.classifier != nil {
		script.Methods = append(script.Methods, m.classifier.Script()...)
	}
	return script, nil
}

func define(script *cgo.Script, module string, own decoder.Script) {
	for _, name := range slices.Sorted(maps.Keys(own.Parts)) {
		define(script, module+"."+name, own.Parts[name])
	}
	script.Define(module, own.Source)
	for name, values := range own.Integers {
		script.Integers[module+"."+name] = values
	}
}

func (m *Model) addEncoderScript(script *cgo.Script) (found bool) {
	switch reader := m.encoder.(type) {
	case interface{ AddScript(*cgo.Script, string) }:
		reader.AddScript(script, "encoder")
		return true
	case interface{ Script() string }:
		source := reader.Script()
		script.Define("encoder", source)
		return source != ""
	}
	return false
}

// checkOwnScripts refuses a user's part that embeds another and inherits its script, which leaves out what was added.
func (m *Model) checkOwnScripts(script cgo.Script) error {
	chosen := map[string]settings.Choice{"encoder": m.config.Encoder.Choice, "decoder": m.config.Decoder.Choice}
	for _, weight := range slices.Sorted(maps.Keys(m.Weights)) {
		if part, path, _ := strings.Cut(weight, "."); chosen[part].Registered() && !names(script, part, path) {
			return fmt.Errorf("there is no script for the %s %q that names its weight %s (a comment will do, if only training uses it)",
				part, chosen[part].Name, path)
		}
	}
	return nil
}

// names reports whether a part's source has each step of a path as a whole name. A script may take those steps apart.
func names(script cgo.Script, part, path string) bool {
	var source string
	for _, methods := range script.Methods {
		if strings.HasPrefix(methods.Module, part) {
			source += methods.Source
		}
	}
	owner := "self"
	for step := range strings.SplitSeq(path, ".") {
		if !regexp.MustCompile(owner + regexp.QuoteMeta("."+step) + `\b`).MatchString(source) {
			return false
		}
		owner = ""
	}
	return true
}

package encoder

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mathtree/cgo"
	"mathtree/cgo/nn"
	"mathtree/encoder/internal/bert"
	"mathtree/internal/hub"
	"mathtree/internal/script"
)

// A Source is all of a pretrained model but its weights. A checkpoint stores it, and so needs none of that model's files.
// A nil Source stands for any other encoder, and its methods, but for UnknownShare, do nothing.
type Source struct {
	Name         string            `json:"name"`
	Revision     string            `json:"revision"`
	Architecture bert.Architecture `json:"architecture"`
	Tokenizer    *bert.Tokenizer   `json:"tokenizer"`
	LowerCase    bool              `json:"lower_case"`
	Tuned        []int             `json:"tuned_pieces"` // those of the training texts
	// RareShare is that of the training texts' own words which have a piece outside Tuned, as a user's rare words do.
	RareShare float64 `json:"rare_share,omitempty"`

	folder string // unless the weights come from a checkpoint
}

// Open finds the model's files, refuses those that cannot be trained on, and never uses the network. The source of a
// checkpoint to start from serves in their place if it has the same revision, or the same name, which needs no files.
func (p Pretrained) Open(parent *Source) (*Source, error) {
	inherited := func() (*Source, error) {
		s := *parent
		s.Name, s.LowerCase, s.folder = p.Model, p.LowerCase, ""
		return &s, nil
	}
	if parent != nil && parent.Name == p.Model {
		return inherited()
	}
	found, err := hub.Find(p.Model)
	if err != nil {
		return nil, err
	}
	if parent != nil && parent.Revision == found.Revision {
		return inherited()
	}
	s := &Source{Name: p.Model, Revision: found.Revision, LowerCase: p.LowerCase, folder: found.Folder}
	if s.Architecture, err = bert.Open(s.folder); err != nil {
		return nil, err
	}
	if s.Tokenizer, err = bert.LoadTokenizer(s.folder); err != nil {
		return nil, err
	}
	return s, s.check(p)
}

// check refuses a source that the keys cannot be used with.
func (s *Source) check(p Pretrained) error {
	switch {
	case s == nil || s.Tokenizer == nil:
		return errors.New("the pretrained model's description is missing")
	case s.Tokenizer.Size() > s.Architecture.Pieces:
		return fmt.Errorf("the tokenizer of %s has %d pieces, and its weights only %d; use the tokenizer that came with them",
			s.Name, s.Tokenizer.Size(), s.Architecture.Pieces)
	case p.TunedLayers > s.Architecture.Layers:
		return fmt.Errorf("encoder.pretrained.tuned_layers is %d, and %s has only %d; lower it, or set -1 for all",
			p.TunedLayers, s.Name, s.Architecture.Layers)
	}
	return nil
}

// Load fills the pretrained weights of the encoder whose names begin with prefix, unless they come from a checkpoint.
func (s *Source) Load(device *cgo.Device, weights nn.Weights, prefix string) error {
	if s == nil || s.folder == "" {
		return nil
	}
	return s.Architecture.Load(filepath.Join(s.folder, "model.safetensors"), device, weights, prefix+bertName+".")
}

// Survey is the source with the pieces of more training texts added to Tuned.
func (s *Source) Survey(texts [][]string) *Source {
	if s == nil {
		return nil
	}
	surveyed, seen := *s, map[int]bool{}
	surveyed.Tuned, surveyed.RareShare = nil, 0
	add := func(pieces ...int) {
		for _, piece := range pieces {
			if !seen[piece] {
				seen[piece], surveyed.Tuned = true, append(surveyed.Tuned, piece)
			}
		}
	}
	add(append(slices.Clip(s.Tuned), s.Tokenizer.Mask)...)
	for _, tokens := range texts {
		pieces, _ := s.cut(tokens, nil)
		add(pieces...)
	}
	return &surveyed
}

// Admit refuses a text that is too long for the model. It counts the numbers as they are written, as a hidden one is read.
func (s *Source) Admit(tokens []string) error {
	if s == nil {
		return nil
	}
	if pieces, _ := s.cut(tokens, nil); len(pieces) > s.Architecture.Longest() {
		return fmt.Errorf("the text has %d word pieces, and %s reads at most %d; shorten it", len(pieces), s.Name, s.Architecture.Longest())
	}
	return nil
}

// UnknownShare is that of the tokens, numbers aside, which have the unknown piece or one that no training text had.
// Tuned cannot tell those from the rare words of training, so it counts only what exceeds their share.
func (s *Source) UnknownShare(tokens []string, numbers []int) float64 {
	pieces, firsts := s.cut(tokens, numbers)
	firsts = append(firsts, len(pieces)-1)
	unknown := 0
	for i := range tokens {
		if slices.ContainsFunc(pieces[firsts[i]:firsts[i+1]], func(piece int) bool {
			return piece == s.Tokenizer.Unknown || !slices.Contains(s.Tuned, piece)
		}) {
			unknown++
		}
	}
	return max(0, float64(unknown)/float64(max(len(tokens)-len(numbers), 1))-s.RareShare)
}

// cut gives a text's pieces, and where each token's begin. A masked token is one piece.
func (s *Source) cut(tokens []string, masked []int) (pieces, firsts []int) {
	pieces = []int{s.Tokenizer.Start}
	for position, token := range tokens {
		if firsts = append(firsts, len(pieces)); s.LowerCase {
			token = script.Lower(token)
		}
		if len(token) > 2 { // some data sets write 3 as 3.0, and a model must not learn to need that
			token = strings.TrimSuffix(token, ".0")
		}
		if slices.Contains(masked, position) {
			pieces = append(pieces, s.Tokenizer.Mask)
		} else {
			pieces = append(pieces, s.Tokenizer.Word(token)...)
		}
	}
	return append(pieces, s.Tokenizer.End), firsts
}

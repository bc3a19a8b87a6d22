package checkpoint

import (
	"fmt"
	"math/big"
	"path/filepath"
	"slices"
	"strings"

	"mathtree/dataset"
	"mathtree/dataset/audit"
	"mathtree/trainer/internal/rundir"
)

// IsReleased reports whether one of the first two releases began the run. They stored no digest of its examples.
func (h Header) IsReleased() bool { return h.Cut.Digest == "" }

// Splits loads the parts that the run had. Data is its own config, but for where the files lie and how to read them.
// Dir is its folder, or empty for a checkpoint that is outside one.
func (h Header) Splits(data dataset.Config, dir string) (*dataset.Splits, error) {
	data.Reading = h.Config.Data.Reading
	splits, err := dataset.Reload(data, h.Data, h.Cut)
	if !h.IsReleased() || !data.HasOwnFiles() {
		return splits, err
	}

	// The rest works out what those releases did not store. They guessed an encoding,
	if err != nil && data.Encoding == "" {
		if found := h.inGuessedEncoding(data); found != nil {
			splits, err = found, nil
		}
	}
	if err != nil {
		return nil, err
	}
	for _, source := range splits.Sources { // and joined no table to its question
		if body, question, _ := strings.Cut(source.Fields.Text, " + "); strings.EqualFold(body, "table") && data.Fields.Text == "" {
			data.Fields.Text = question
			return h.Splits(data, dir)
		}
	}
	// In place of a digest, predictions tell of the parts that are held out, and fingerprints of the training part.
	others := slices.Concat(splits.Valid, splits.Test)
	for _, name := range []string{rundir.Predictions, rundir.ValidPredictions} {
		predictions, _ := rundir.ReadLines[Prediction](filepath.Join(dir, name))
		splits.Changed = splits.Changed || dir != "" && !ReadAlike(predictions, others)
	}
	if h.TrainedOn == nil {
		return splits, nil
	}
	today, heldOut := audit.Fingerprints{}.With(splits.Train), audit.Fingerprints{}.With(others)
	gained, lost := today.Without(h.TrainedOn), h.TrainedOn.Without(today)
	if len(gained) == 0 && h.Config.Train.InitFrom != "" {
		lost = nil // they are its parent's
	}
	if len(lost.Without(heldOut)) < len(lost) {
		return nil, fmt.Errorf("%s: %w", data.MainName(), dataset.ErrOtherParts)
	}
	splits.Changed = splits.Changed || len(gained)+len(lost) > 0 || slices.ContainsFunc(splits.Train, isLeftOutAsWrong)
	return splits, nil
}

// A Prediction is what a stored outcome shows of how its problem was read.
type Prediction struct {
	ID, Fault  string
	Tokens     []string
	Answer     *float64
	GoldAnswer *float64 `json:"gold_answer"`
	Correct    bool
}

// ReadAlike reports whether each prediction has the numbers, the answer and the verdict that a problem with its id has
// today. Words are no guide, as each model cuts them its own way.
func ReadAlike(predictions []Prediction, problems []dataset.Problem) bool {
	key := func(id string, tokens []string, answer float64) string {
		isWord := func(token string) bool { return !strings.ContainsAny(token, "0123456789") }
		return fmt.Sprintf("%q %q %v", id, slices.DeleteFunc(slices.Clone(tokens), isWord), answer)
	}
	known := map[string]dataset.Problem{}
	for _, p := range problems {
		if p.Answer != nil {
			answer, _ := p.Answer.Float64()
			known[key(p.ID, p.Tokens, answer)] = p
		}
	}
	return !slices.ContainsFunc(predictions, func(o Prediction) bool {
		if o.Fault != "" || o.GoldAnswer == nil {
			return false
		}
		p, found := known[key(o.ID, o.Tokens, *o.GoldAnswer)]
		return !found || o.Answer != nil && *o.Answer != *o.GoldAnswer &&
			o.Correct != p.SolvedBy(new(big.Rat).SetFloat64(*o.Answer))
	})
}

// isLeftOutAsWrong finds an equation that misses its answer, which those releases trained on.
func isLeftOutAsWrong(p dataset.Problem) bool {
	value, err := p.Equation.Eval()
	return p.Fault != nil && err == nil && p.Answer != nil && !p.SolvedBy(value)
}

// inGuessedEncoding takes the encoding under which most of the training part is what the run trained on.
func (h Header) inGuessedEncoding(data dataset.Config) (best *dataset.Splits) {
	encodings := []string{"windows-1252", "gb18030", "big5", "shift_jis", "euc-jp", "euc-kr", "windows-1250", "iso-8859-2",
		"windows-1251", "koi8-r", "iso-8859-5", "windows-1253", "windows-1254", "windows-1255", "windows-1256", "iso-8859-6"}
	if h.knowsChinese {
		encodings = encodings[1:]
	}
	if h.TrainedOn == nil && data.Reading > 1 { // the first release had no fingerprints, but guessed only the first two
		return nil
	}
	most := 0
	for _, data.Encoding = range encodings {
		splits, err := dataset.Reload(data, h.Data, h.Cut)
		if err != nil {
			continue
		}
		today := audit.Fingerprints{}.With(splits.Train)
		found := len(today) - len(today.Without(h.TrainedOn))
		if h.TrainedOn == nil || found == len(today) {
			return splits
		} else if found > most {
			best, most = splits, found
		}
	}
	return best
}

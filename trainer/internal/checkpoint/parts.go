package checkpoint

import (
	"fmt"
	"slices"
	"strings"

	"mathtree/dataset"
	"mathtree/dataset/audit"
)

// Splits loads the parts that the run had. Data is its own config, but for where the files lie and how to read them.
func (h Header) Splits(data dataset.Config) (*dataset.Splits, error) {
	data.Reading = h.Config.Data.Reading
	splits, err := dataset.Reload(data, h.Data, h.Cut)
	if h.Cut.Digest != "" || !data.HasOwnFiles() {
		return splits, err
	}
	// The first two releases stored neither a digest nor the encoding that they guessed. Their fingerprints tell both.
	if err != nil && data.Encoding == "" {
		if found := h.inGuessedEncoding(data); found != nil {
			splits, err = found, nil
		}
	}
	if err != nil {
		return nil, err
	}
	for _, source := range splits.Sources { // nor did they join a table to its question
		if body, question, _ := strings.Cut(source.Fields.Text, " + "); strings.EqualFold(body, "table") && data.Fields.Text == "" {
			data.Fields.Text = question
			return h.Splits(data)
		}
	}
	if h.TrainedOn == nil {
		return splits, nil
	}
	today, heldOut := audit.Fingerprints{}.With(splits.Train), audit.Fingerprints{}.With(slices.Concat(splits.Valid, splits.Test))
	gained, lost := today.Without(h.TrainedOn), h.TrainedOn.Without(today)
	if len(gained) == 0 && h.Config.Train.InitFrom != "" {
		lost = nil // they are its parent's
	}
	if len(lost.Without(heldOut)) < len(lost) {
		return nil, fmt.Errorf("%s: %w", data.MainName(), dataset.ErrOtherParts)
	}
	splits.Changed = len(gained)+len(lost) > 0 || slices.ContainsFunc(splits.Train, isLeftOutAsWrong)
	return splits, nil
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

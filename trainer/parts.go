package trainer

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"path/filepath"
	"slices"
	"strings"

	"mathtree/dataset"
	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/rundir"
)

const examplesChanged = "this run's examples have changed: its files and parts are the same, but this build reads some records otherwise"

// splitsOf loads the parts that a member's run had.
func (s *Solver) splitsOf(member *checkpoint.Member) (*dataset.Splits, error) {
	data := member.Config.Data
	data.Encoding = cmp.Or(s.options.Encoding, data.Encoding)
	splits, err := member.Splits(data)
	if err == nil && (splits.Changed || s.models.Rule == nil && testPartChanged(filepath.Dir(s.paths[0]), member.Header, splits)) {
		s.changed = examplesChanged
	}
	return splits, err
}

// loadParts gives a resumed run the parts that it had. A new one records those that are loaded, or loads them.
func (r *run) loadParts(loaded *dataset.Splits) (splits *dataset.Splits, err error) {
	data := &r.header.Config.Data
	if earlier := r.earlier(); earlier != nil {
		data.Reading, r.header.Data, r.header.Cut = earlier.Config.Data.Reading, earlier.Data, earlier.Cut
		splits, err = earlier.Splits(*data)
		if edited, ok := errors.AsType[dataset.EditedFiles](err); ok {
			err = r.differentRun(edited)
		} else if err == nil && testPartChanged(r.options.Dir, *earlier, splits) {
			splits.Changed = true
		}
		return splits, err
	}
	if splits = loaded; splits == nil {
		if splits, err = dataset.Load(*data); err != nil {
			return nil, err
		}
	}
	r.header.Data, r.header.Cut = splits.Hashes, splits.Cut()
	return splits, nil
}

// announceParts tells where the parts are not simply what the files hold.
func (r *run) announceParts(splits *dataset.Splits) {
	if splits.Copies > 0 {
		r.log.Info().Int("count", splits.Copies).Msg("copies of validation and test problems left out of training")
	}
	if splits.Changed {
		r.log.Warn().Msg(examplesChanged)
	}
}

// testPartChanged asks the predictions of a run that has no digest, since its fingerprints are of the training part alone.
func testPartChanged(dir string, header checkpoint.Header, splits *dataset.Splits) bool {
	if header.Cut.Digest != "" || !header.Config.Data.HasOwnFiles() || !rundir.IsRun(dir) {
		return false
	}
	outcomes, _ := rundir.ReadLines[Outcome](filepath.Join(dir, rundir.Predictions))
	return !ReadAlike(outcomes, splits.Test)
}

// ReadAlike reports whether each outcome has the numbers, the answer and the verdict that a problem with its id has
// today. Words are no guide, as each model cuts them its own way.
func ReadAlike(outcomes []Outcome, problems []dataset.Problem) bool {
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
	return !slices.ContainsFunc(outcomes, func(o Outcome) bool {
		if o.Fault != "" || o.GoldAnswer == nil {
			return false
		}
		p, found := known[key(o.ID, o.Tokens, *o.GoldAnswer)]
		return !found || o.Answer != nil && *o.Answer != *o.GoldAnswer && o.Correct != p.SolvedBy(new(big.Rat).SetFloat64(*o.Answer))
	})
}

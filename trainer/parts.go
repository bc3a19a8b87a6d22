package trainer

import (
	"cmp"
	"errors"

	"mathtree/dataset"
	"mathtree/trainer/internal/checkpoint"
)

const examplesChanged = "this run's examples have changed: its files and parts are the same, but this build reads some records otherwise"

// splitsOf loads the parts that a member's run had.
func (s *Solver) splitsOf(member *checkpoint.Member) (*dataset.Splits, error) {
	data := member.Config.Data
	data.Encoding = cmp.Or(s.options.Encoding, data.Encoding)
	splits, err := member.Splits(data)
	if err == nil && splits.Changed {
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

package store

import (
	"cmp"
	"fmt"

	"mathtree/trainer"
	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/rundir"
)

// A Record is what a finished run left.
type Record struct {
	Result   trainer.Result
	Outcomes []trainer.Outcome // on the run's Part
	Epochs   []checkpoint.Epoch
	rundir.Provenance
}

// Read reads a [Finished] run, and makes sure that it is the one that was asked for. An error gives the way on.
func (r Run) Read(asked config.Config) (record Record, _ error) {
	var err1, err2, err3 error
	record.Provenance, err1 = rundir.ReadProvenance(r.Dir)
	record.Epochs, err2 = rundir.ReadLines[checkpoint.Epoch](r.Path(rundir.Metrics))
	record.Outcomes, err3 = rundir.ReadLines[trainer.Outcome](r.Path(r.predictions()))
	err4 := rundir.ReadJSON(r.Path(rundir.Result), &record.Result)
	if err := cmp.Or(err1, r.checkConfig(asked), err2, err3, err4); err != nil {
		return record, r.BeyondRepair(err)
	}
	return record, nil
}

// BeyondRepair adds the way on to what is wrong with a run.
func (r Run) BeyondRepair(fault error) error {
	return fmt.Errorf("%w; move %s away to train it anew", fault, r.Dir)
}

// checkConfig catches a run that was trained further by hand, or named under other defaults.
func (r Run) checkConfig(asked config.Config) error {
	trained, err := config.Load(r.Path(rundir.Config), nil)
	if err != nil {
		return err
	}
	if changes := differences(asked, trained); len(changes) > 0 {
		return fmt.Errorf("it was trained with %s = %s, not %s", changes[0].Key, changes[0].New, changes[0].Old)
	}
	return nil
}

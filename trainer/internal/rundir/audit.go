package rundir

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
)

// Records are the files that a finished run is read from.
var Records = []string{Meta, Metrics, Predictions, Result}

// sealOf names the file that has another's SHA-256, in the form that sha256sum checks.
func sealOf(name string) string { return "." + name + ".sha256" }

func checksum(dir, name string) ([]byte, error) {
	content, err := os.ReadFile(filepath.Join(dir, name))
	return fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(content), name), err
}

// Seal records what files hold, so that any later change shows.
func (f *Folder) Seal(names ...string) error {
	for _, name := range names {
		sum, err := checksum(f.dir, name)
		if err == nil {
			err = f.Write(sealOf(name), sum)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Disown gives a file a seal that it cannot match.
func (f *Folder) Disown(name string) error { return f.Write(sealOf(name), nil) }

// CheckSeal fails if a file is absent, or has changed since it was sealed.
func CheckSeal(dir, name string) (sealed bool, _ error) {
	sum, err := checksum(dir, name)
	if err != nil {
		return false, err
	}
	seal, err := os.ReadFile(filepath.Join(dir, sealOf(name)))
	if err == nil && string(seal) != string(sum) {
		return true, NotOwn(filepath.Join(dir, name))
	}
	return err == nil, nil
}

// NotOwn is the error for a record that its run did not write as it stands.
func NotOwn(path string) error {
	return fmt.Errorf("%s is damaged, or is not what its run wrote", path)
}

// Audit finds damage in the records of a finished run. Those that an earlier build left without seals must agree.
func Audit(dir string) error {
	allSealed := true
	for _, name := range Records {
		sealed, err := CheckSeal(dir, name)
		if err != nil {
			return err
		}
		allSealed = allSealed && sealed
	}
	if allSealed {
		return nil
	}
	if formatOf(dir) == 0 {
		return fmt.Errorf("%s is damaged", filepath.Join(dir, Meta))
	}
	var result summary
	err1 := ReadJSON(filepath.Join(dir, Result), &result)
	epochs, err2 := ReadLines[epoch](filepath.Join(dir, Metrics))
	verdicts, err3 := ReadLines[verdict](filepath.Join(dir, Predictions))
	if err := errors.Join(err1, err2, err3); err != nil {
		return err
	}
	for name, agrees := range map[string]bool{Metrics: result.follows(epochs), Predictions: result.counts(verdicts)} {
		if !agrees {
			return fmt.Errorf("%s does not agree with its run's %s", filepath.Join(dir, name), Result)
		}
	}
	return nil
}

// A summary is what result.json says of the lines of the other files, which are epochs and verdicts.
type (
	summary struct {
		Correct, Total, Epochs int
		Accuracy               float64
		ExactMatch             float64 `json:"exact_match"`
		InvalidTemplates       float64 `json:"invalid_templates"`
		BestEpoch              int     `json:"best_epoch"`
		ValidAccuracy          float64 `json:"valid_accuracy"`
		Seconds                float64 `json:"train_seconds"`
	}
	epoch struct {
		Best          bool
		ValidAccuracy float64 `json:"valid_accuracy"`
		Seconds       float64 `json:"train_seconds"`
	}
	verdict struct {
		Correct         bool
		ExactMatch      bool `json:"exact_match"`
		InvalidTemplate bool `json:"invalid_template"`
	}
)

func (s summary) follows(epochs []epoch) bool {
	best, seconds := 0, 0.0
	for i, e := range epochs {
		if seconds += e.Seconds; e.Best {
			best = i + 1
		}
	}
	return best > 0 && best == s.BestEpoch && epochs[best-1].ValidAccuracy == s.ValidAccuracy &&
		len(epochs) == s.Epochs && seconds == s.Seconds
}

func (s summary) counts(verdicts []verdict) bool {
	is := func(share float64, holds func(verdict) bool) bool {
		count := 0.0
		for _, v := range verdicts {
			if holds(v) {
				count++
			}
		}
		return math.Abs(share*float64(max(s.Total, 1))-count) < 1e-6
	}
	correct := func(v verdict) bool { return v.Correct }
	return len(verdicts) == s.Total && is(s.Accuracy, correct) && is(float64(s.Correct)/float64(max(s.Total, 1)), correct) &&
		is(s.ExactMatch, func(v verdict) bool { return v.ExactMatch }) &&
		is(s.InvalidTemplates, func(v verdict) bool { return v.InvalidTemplate })
}

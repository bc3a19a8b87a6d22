package rundir

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"mathtree/internal/safewrite"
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

// Findings are what a folder's records say of its run.
type Findings struct {
	HasResult    bool
	Damage       error // the first fault among the records of a run that has a result
	ResultDamage error // that of the result itself
}

// Finished reports whether the run is trained and scored, and its records are whole.
func (f Findings) Finished() bool { return f.HasResult && f.Damage == nil }

// Inspect holds a run's [Records], and any further ones, to their seals. The first release wrote no seals, so records
// that lack them get them here, if they agree with each other.
func Inspect(dir string, further ...string) Findings {
	found := Findings{HasResult: Has(dir, Result)}
	if !found.HasResult {
		return found
	}
	names, unsealed := slices.Concat(Records, further), map[string][]byte{}
	for _, name := range names {
		sum, err := checksum(dir, name)
		if seal, absent := os.ReadFile(filepath.Join(dir, sealOf(name))); absent != nil {
			unsealed[name] = sum
		} else if err == nil && string(seal) != string(sum) {
			err = notOwn(dir, name)
		}
		if found.Damage = cmp.Or(found.Damage, err); name == Result {
			found.ResultDamage = err
		}
	}
	if found.Damage == nil && len(unsealed) > 0 {
		found.Damage = checkAgreement(dir, names)
	}
	for name, sum := range unsealed {
		if found.Damage == nil { // a folder that cannot be written is checked anew each time
			_ = safewrite.Write(filepath.Join(dir, sealOf(name)), safewrite.Bytes(sum))
		}
	}
	return found
}

func notOwn(dir, name string) error {
	return fmt.Errorf("%s is damaged, or is not what its run wrote", filepath.Join(dir, name))
}

// checkAgreement holds records to what the result says of them.
func checkAgreement(dir string, names []string) error {
	var result struct {
		Correct, Total, Epochs int
		Accuracy               float64
		BestEpoch              int     `json:"best_epoch"`
		ValidAccuracy          float64 `json:"valid_accuracy"`
	}
	if err := ReadJSON(filepath.Join(dir, Result), &result); err != nil {
		return err
	}
	for _, name := range names {
		lines, err := ReadLines[struct { // each a prediction or an epoch
			Correct, Best bool
			ValidAccuracy float64 `json:"valid_accuracy"`
		}](filepath.Join(dir, name))
		total, correct, bestEpoch, best := len(lines), 0, 0, 0.0
		for i, line := range lines {
			if line.Correct {
				correct++
			} else if line.Best {
				bestEpoch, best = i+1, line.ValidAccuracy
			}
		}
		accuracy := float64(correct) / float64(max(total, 1))
		scores := func(share float64) bool { return err == nil && math.Abs(share-accuracy) < 1e-9 }
		if agrees := map[string]bool{
			Result:           true,
			Meta:             formatOf(dir) > 0,
			Metrics:          total == result.Epochs && bestEpoch == result.BestEpoch && best == result.ValidAccuracy,
			Predictions:      total == result.Total && correct == result.Correct && scores(result.Accuracy),
			ValidPredictions: total > 0 && scores(result.ValidAccuracy),
		}; !agrees[name] {
			return notOwn(dir, name)
		}
	}
	return nil
}

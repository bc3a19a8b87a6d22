package store

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"mathtree/trainer"
	"mathtree/trainer/internal/folder"
)

const joinedFormat = 1

// Joined is what an ensemble of runs gives on their part.
type Joined struct {
	Format    int               `json:"format"`
	Threshold *float64          `json:"threshold,omitempty"` // of retrieval
	Outcomes  []trainer.Outcome `json:"outcomes"`
}

// Join scores finished runs as an ensemble. The store keeps the result under a name that follows from the members'
// predictions, so a member that is trained anew is joined anew.
func (s Store) Join(members []Run, options trainer.EnsembleOptions) (joined Joined, _ error) {
	var namer Namer
	var dirs []string
	key := fmt.Appendln(nil, options.Rule, members[0].Part)
	if options.Threshold != nil {
		key = fmt.Appendln(key, *options.Threshold)
	}
	for _, member := range members {
		hash, err := namer.hash(member.Path(member.predictions()))
		if err != nil {
			return joined, err
		}
		key, dirs = fmt.Appendln(key, filepath.Base(member.Dir), hash), append(dirs, member.Dir)
	}
	path := filepath.Join(s.Dir, "ensembles", fmt.Sprintf("%.12x.json", sha256.Sum256(key)))
	if ReadVersioned(path, joinedFormat, &joined) == nil {
		return joined, nil
	}
	joined, err := score(dirs, members[0].Part, options)
	if err == nil && os.MkdirAll(filepath.Dir(path), 0o777) == nil { // a store that cannot be written is joined anew each time
		_ = folder.Replace(path, func(file *os.File) error { return json.NewEncoder(file).Encode(joined) })
	}
	return joined, err
}

func score(dirs []string, part string, options trainer.EnsembleOptions) (Joined, error) {
	solver, err := trainer.Join(context.Background(), dirs, options)
	if err != nil {
		return Joined{}, err
	}
	defer solver.Close()
	problems, err := solver.Split(part)
	if err != nil {
		return Joined{}, err
	}
	evaluation, err := solver.Evaluate(context.Background(), problems)
	joined := Joined{Format: joinedFormat, Outcomes: evaluation.Outcomes}
	if threshold, exists := solver.Threshold(); exists {
		joined.Threshold = &threshold
	}
	return joined, err
}

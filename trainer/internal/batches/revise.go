package batches

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/decoder"
	"mathtree/trainer/internal/model"
	"mathtree/trainer/internal/rank"
)

// Candidates are what each example is to teach. Nil stands for their own targets.
type Candidates = [][]decoder.Candidate

// BetweenEpochs is the work that searches with the model: its reviser renews the candidates, and its ranker learns.
// It changes nothing if it fails.
func (c *Corpus) BetweenEpochs(ctx context.Context, m *model.Model, done int, candidates *Candidates) error {
	revised, err := c.revise(ctx, m, done, *candidates)
	if err == nil && done > 0 && m.HasRanker() {
		err = m.TrainRanker(ctx, slices.Concat(c.Batches(done-1)...), c.keys.Search)
	}
	if err == nil {
		*candidates = revised
	}
	return err
}

func (c *Corpus) revise(ctx context.Context, m *model.Model, done int, old Candidates) (Candidates, error) {
	if m.Reviser() == nil {
		return nil, nil
	}
	viewer := m.Viewer
	viewer.Preprocess.Significance.Enabled = false // another tree may need other numbers
	r := decoder.Revision{Epochs: done, Problems: viewer.TrainingViews(c.Examples)}
	r.Random = Random(c.keys.Train.Seed, revisionStream, done)
	for i, problem := range r.Problems {
		own := []decoder.Candidate{{Tokens: decoder.Template(problem), Weight: 1}}
		if old != nil {
			own = slices.Clone(old[i])
		}
		for k := range own { // the old ones are saved if the run stops meanwhile
			own[k].Tokens = slices.Clone(own[k].Tokens)
		}
		r.Candidates = append(r.Candidates, own)
	}
	r.Search = func(problems []int, width int) (trees [][]decoder.Prediction, err error) {
		var examples []dataset.Example
		for _, i := range problems {
			examples = append(examples, c.Examples[i])
		}
		search := decoder.Search{Beam: max(width, 1), MaxNodes: c.keys.Search.MaxNodes}
		err = m.EachBeam(ctx, examples, search, func(beam rank.Beam) {
			found := append([]decoder.Prediction{beam.Prediction}, beam.Alternatives...)
			found[0].Alternatives = nil
			trees = append(trees, slices.DeleteFunc(found, isNoTree))
		})
		return trees, err
	}
	r.Solves = func(problem int, tokens []int) bool {
		tree, err := m.Vocabulary.Decode(c.problems[problem], tokens)
		if err != nil {
			return false
		}
		value, _ := tree.Eval()
		return c.problems[problem].SolvedBy(value)
	}
	var failure error
	panicked := cgo.Try(func() { failure = m.Reviser().Revise(&r) })
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	} else if err := cmp.Or(panicked, failure, c.Check(m, r.Candidates)); err != nil {
		return nil, fmt.Errorf("the decoder's Revise, after %d epochs: %w", done, err)
	}
	return r.Candidates, nil
}

// Check refuses candidates that the model cannot learn.
func (c *Corpus) Check(m *model.Model, candidates Candidates) error {
	if candidates == nil {
		return nil
	} else if len(candidates) != len(c.problems) {
		return fmt.Errorf("there are candidates for %d problems, and %d to revise", len(candidates), len(c.problems))
	}
	writable := m.Writable()
	for i, problem := range c.problems {
		for _, own := range candidates[i] {
			_, err := m.Vocabulary.Decode(problem, own.Tokens)
			if !(own.Weight >= 0 && own.Weight <= math.MaxFloat32) {
				err = fmt.Errorf("its weight is %v; give a finite one of at least 0", own.Weight)
			} else if err == nil && !writable(c.viewer.Teaching(c.Examples[i], own)) {
				err = errors.New("it needs a template, or more numbers, than the model took from the training part")
			}
			if err != nil {
				return fmt.Errorf("the candidate %v of problem %q: %w", own.Tokens, problem.ID, err)
			}
		}
	}
	return nil
}

func isNoTree(p decoder.Prediction) bool { return p.Invalid || len(p.Tokens) == 0 }

// Package study looks into finished work: it compares two models, probes one, groups its outcomes, and lists runs.
package study

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mathtree/dataset"
	"mathtree/trainer"
	"mathtree/trainer/experiment"
	"mathtree/trainer/experiment/internal/stats"
	"mathtree/trainer/experiment/internal/store"
	"mathtree/trainer/experiment/internal/tally"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/folder"
)

// CompareOptions say on which problems [Compare] works.
type CompareOptions struct {
	// Problems, if nil, are those of the test part that the two were scored on, or that a model among them has.
	Problems []dataset.Problem
	Solver   trainer.SolverOptions
	Cases    int // how many problems to show in the text, of those that only one side solves, for each side
}

type comparison struct {
	First      side    `json:"first"`
	Second     side    `json:"second"`
	Total      int     `json:"total"`
	OnlyFirst  int     `json:"only_first"`
	OnlySecond int     `json:"only_second"`
	P          float64 `json:"p"`
	Test       string  `json:"test"`
	// Disagreements are the problems that one side solves and the other does not.
	Disagreements [][2]trainer.Outcome `json:"disagreements"`
}

type side struct {
	Name     string  `json:"name"`
	Accuracy float64 `json:"accuracy"`
	Missing  int     `json:"missing"`

	outcomes []trainer.Outcome
}

// Compare tests two run folders, checkpoints or files of predictions against each other, by McNemar's test.
func Compare(ctx context.Context, first, second string, options CompareOptions) (experiment.Output, error) {
	c := comparison{First: side{Name: first}, Second: side{Name: second}, Disagreements: [][2]trainer.Outcome{}}
	if err := cmp.Or(c.First.load(ctx, second, options), c.Second.load(ctx, first, options)); err != nil {
		return experiment.Output{}, err
	}
	if err := c.pair(); err != nil {
		return experiment.Output{}, err
	}
	t := tally.Of(first+" against "+second, options.Cases, tally.Side{Name: first, Outcomes: c.First.outcomes}, tally.Side{Name: second, Outcomes: c.Second.outcomes})
	if len(t.Comparisons) == 0 {
		return experiment.Output{}, fmt.Errorf("%s and %s have no problems to be compared on; name some with --data", first, second)
	}
	c.First.Accuracy, c.Second.Accuracy = t.Rows[0].Score.Mean, t.Rows[1].Score.Mean
	c.Total, c.OnlyFirst, c.OnlySecond = t.Comparisons[0].Problems, t.Comparisons[0].OnlyRow, t.Comparisons[0].OnlyAgainst
	test := stats.McNemar(c.OnlyFirst, c.OnlySecond)
	c.P, c.Test = test.P, test.Method
	document := t.Document()
	for _, s := range []side{c.First, c.Second} {
		document.Banner = append(document.Banner, leaksIn(s.Name, s.outcomes)...)
		if s.Missing > 0 {
			document.Banner = append(document.Banner, fmt.Sprintf("%s lacks %d of the problems, which count as wrong.", s.Name, s.Missing))
		}
	}
	return experiment.Output{Text: document.String(), Data: c}, nil
}

// leaksIn warns that figures are too high, if any are.
func leaksIn(model string, outcomes []trainer.Outcome) []string {
	leaked := len(slices.DeleteFunc(slices.Clone(outcomes), func(o trainer.Outcome) bool { return o.Leaked == nil || !*o.Leaked }))
	if leaked == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s trained on the words of %d of these %d problems, and the tests below include those.", model, leaked, len(outcomes))}
}

// load takes the predictions that are recorded, where it can.
func (s *side) load(ctx context.Context, other string, options CompareOptions) (err error) {
	problems, run := options.Problems, store.Run{Dir: s.Name, Part: "test"}
	switch {
	case problems == nil && run.Finished():
		s.outcomes, err = folder.ReadLines[trainer.Outcome](run.Path(folder.Predictions))
		return err
	case isModel(s.Name):
		solver, err := trainer.Open(s.Name, options.Solver)
		if err != nil {
			return err
		}
		defer solver.Close()
		if problems == nil {
			if problems, err = solver.Split("test"); err != nil {
				return err
			}
		}
		evaluation, err := solver.Evaluate(ctx, problems)
		s.outcomes = evaluation.Outcomes
		return err
	}
	predictions, _, err := dataset.ReadPredictions(s.Name, "", "")
	if err != nil {
		return err
	}
	if problems == nil && !isModel(other) {
		s.outcomes, err = folder.ReadLines[trainer.Outcome](s.Name)
		if err != nil || !slices.ContainsFunc(s.outcomes, func(o trainer.Outcome) bool { return o.Tokens != nil && o.GoldAnswer != nil }) {
			return config.Wrongf("%s does not hold the right answers, as mathtree's own predictions do; name its problems with --data", s.Name)
		}
		return nil
	} else if problems == nil {
		if problems, err = testPartOf(other); err != nil {
			return err
		}
	}
	marking, err := trainer.Mark(problems, s.Name, predictions)
	s.outcomes, s.Missing = marking.Outcomes, marking.Missing
	return err
}

func isModel(path string) bool {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return true
	}
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".pt" || extension == ".pth" || extension == ".safetensors"
}

func testPartOf(model string) ([]dataset.Problem, error) {
	solver, err := trainer.Open(model, trainer.SolverOptions{Device: "cpu"})
	if err != nil {
		return nil, err
	}
	defer solver.Close()
	return solver.Split("test")
}

// pair puts the second side in the order of the first, and finds where they disagree.
func (c *comparison) pair() error {
	first, byID := c.First.outcomes, map[string][]trainer.Outcome{}
	for _, o := range c.Second.outcomes {
		byID[o.ID] = append(byID[o.ID], o)
	}
	differ := func(how string, args ...any) error {
		return config.Wrongf("%s and %s were scored on different problems (%s); name the problems with --data", c.First.Name, c.Second.Name, fmt.Sprintf(how, args...))
	}
	if len(first) != len(c.Second.outcomes) {
		return differ("%d and %d", len(first), len(c.Second.outcomes))
	}
	for i, a := range first {
		if len(byID[a.ID]) == 0 {
			return differ("only the first has the id %.60q", a.ID)
		}
		b := byID[a.ID][0]
		if gold := func(o trainer.Outcome) float64 { return *cmp.Or(o.GoldAnswer, new(math.Inf(1))) }; gold(a) != gold(b) {
			return differ("the id %.60q has two answers", a.ID)
		}
		b.GoldExpression = a.GoldExpression // which two builds may spell differently
		if c.Second.outcomes[i], byID[a.ID] = b, byID[a.ID][1:]; a.Correct != b.Correct {
			c.Disagreements = append(c.Disagreements, [2]trainer.Outcome{a, b})
		}
	}
	return nil
}

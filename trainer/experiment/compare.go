package experiment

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
	"mathtree/internal/settings"
	"mathtree/trainer"
	"mathtree/trainer/experiment/internal/results"
	"mathtree/trainer/experiment/internal/store"
	"mathtree/trainer/internal/rank"
	"mathtree/trainer/internal/rundir"
)

// CompareOptions say on which problems [Compare] works.
type CompareOptions struct {
	// Problems, if nil, are those of the test part that the two were scored on, or that a model among them has.
	Problems    []dataset.Problem
	Data        string                 // the file or the set that they are from
	DecimalMark string                 // by which that file was read
	File        trainer.PredictionFile // how to read a file from elsewhere; its Path is not used
	Solver      trainer.SolverOptions
	Cases       int // how many problems to show in the text, of those that only one side solves, for each side
}

type comparison struct {
	First      side       `json:"first"`
	Second     side       `json:"second"`
	Total      int        `json:"total"`
	OnlyFirst  int        `json:"only_first"`
	OnlySecond int        `json:"only_second"`
	Interval   [2]float64 `json:"interval"` // of the first's lead
	P          float64    `json:"p"`
	Test       string     `json:"test"`
	LeftOut    int        `json:"copies_left_out"`
	Search     string     `json:"search,omitempty"` // ranked if either side's is
	// Disagreements are the problems that one side solves and the other does not.
	Disagreements [][2]trainer.Outcome `json:"disagreements"`
}

type side struct {
	Name     string  `json:"name"`
	Accuracy float64 `json:"accuracy"`
	Missing  int     `json:"missing"`
	Search   string  `json:"search,omitempty"` // of a model
	// CopiesUnchecked says that a model cannot tell all that it trained on.
	CopiesUnchecked bool `json:"copies_unchecked,omitempty"`

	outcomes    []trainer.Outcome
	isOutside   bool // it is a file from elsewhere
	isMarked    bool // it is a file, scored on the other side's problems
	dropsCopies bool // as [trainer.Solver.Unseen] decides
}

// Compare tests two run folders, checkpoints or files of predictions against each other, by McNemar's test.
func Compare(ctx context.Context, first, second string, options CompareOptions) (Output, error) {
	c := comparison{First: side{Name: first}, Second: side{Name: second}, Disagreements: [][2]trainer.Outcome{}}
	if err := cmp.Or(c.First.load(ctx, second, options), c.Second.load(ctx, first, options)); err != nil {
		return Output{}, err
	}
	if options.File != (trainer.PredictionFile{Encoding: options.File.Encoding}) && !c.First.isOutside && !c.Second.isOutside {
		return Output{}, settings.Wrongf("--prediction-field, --in-order, --samples and --last-number are for a file of predictions from elsewhere; remove them")
	}
	if c.Search = max(c.First.Search, c.Second.Search); c.Search == "" && options.Solver.PreferRound != 0 {
		return Output{}, settings.Wrongf("--plain is for a run or a checkpoint; remove it")
	}
	if err := c.pair(); err != nil {
		return Output{}, err
	} else if c.LeftOut > 0 && c.First.outcomes == nil {
		return Output{}, fmt.Errorf("%s or %s trained on each of the %d problems, so there is no score; name new ones with --data", first, second, c.LeftOut)
	}
	t := results.Of(first+" against "+second, options.Cases, results.Side{Name: first, Outcomes: c.First.outcomes}, results.Side{Name: second, Outcomes: c.Second.outcomes})
	if len(t.Comparisons) == 0 {
		return Output{}, fmt.Errorf("%s and %s have no problems to be compared on; name some with --data", first, second)
	}
	c.First.Accuracy, c.Second.Accuracy = t.Rows[0].Score.Mean, t.Rows[1].Score.Mean
	test := t.Comparisons[0]
	c.Total, c.OnlyFirst, c.OnlySecond = test.Problems, test.OnlyRow, test.OnlyAgainst
	c.Interval, c.P, c.Test = test.Interval, test.McNemarP, test.McNemarForm
	document := results.Document(t)
	document.Banner = copiesLeftOut(c.LeftOut)
	for _, s := range []*side{&c.First, &c.Second} {
		if checked := trainer.LeaksAmong(s.outcomes) != nil; checked || s.Search != "" {
			s.CopiesUnchecked = !checked
			document.Banner = append(document.Banner, leaksIn(s.Name, s.outcomes)...)
		}
		if s.Missing > 0 {
			document.Banner = append(document.Banner, fmt.Sprintf("%s lacks %d of the problems, which count as wrong.", s.Name, s.Missing))
		}
	}
	return Output{Text: document.String(), Data: c}, nil
}

func copiesLeftOut(count int) []string {
	if count == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Copies of training problems, which are left out: %d.", count)}
}

func leaksIn(model string, outcomes []trainer.Outcome) []string {
	switch leaks := trainer.LeaksAmong(outcomes); {
	case leaks == nil:
		return []string{model + " does not record all that it trained on, so copies of that may be counted below."}
	case leaks.Leaked > 0:
		return []string{fmt.Sprintf("%s trained on the same wording as %d of the %d problems below.", model, leaks.Leaked, len(outcomes))}
	}
	return nil
}

// load takes the predictions that are recorded, where it can.
func (s *side) load(ctx context.Context, other string, options CompareOptions) (err error) {
	problems, run := options.Problems, store.Run{Dir: s.Name, Part: "test"}
	if problems == nil && run.Finished() {
		keys, err := run.Config()
		s.Search = rank.KindOf(keys.Search)
		if err == nil && (s.Search == "plain" || options.Solver.PreferRound == 0) {
			s.outcomes, err = rundir.ReadLines[trainer.Outcome](run.Path(rundir.Predictions))
			return err
		}
	}
	if isModel(s.Name) {
		return s.solve(ctx, options)
	}
	info, err := os.Stat(s.Name)
	if err != nil {
		return err
	}
	file, own := trainer.PredictionFile{Path: s.Name}, []trainer.Outcome{}
	if info.Mode().IsRegular() { // a pipe can be read only once
		own, err = rundir.ReadLines[trainer.Outcome](s.Name)
	}
	s.isOutside = err != nil || !slices.ContainsFunc(own, func(o trainer.Outcome) bool { return o.Tokens != nil && o.GoldAnswer != nil })
	if s.isOutside {
		file = options.File
		file.Path = s.Name
	}
	switch {
	case problems != nil:
	case isModel(other):
		if problems, err = testPartOf(other); err != nil {
			return err
		}
	case s.isOutside:
		return settings.Wrongf("%s does not hold the right answers, as mathtree's own predictions do; name its problems with --data", s.Name)
	default:
		s.outcomes = own
		return nil
	}
	marking, err := file.Score(problems)
	s.outcomes, s.isMarked = marking.Outcomes, true
	return err
}

func (s *side) solve(ctx context.Context, options CompareOptions) error {
	solver, err := trainer.Open(s.Name, options.Solver)
	if err != nil {
		return err
	}
	defer solver.Close()
	problems := options.Problems
	if problems == nil {
		if problems, err = solver.Split("test"); err != nil {
			return err
		}
	} else if mark := solver.Data().DecimalMark; mark != cmp.Or(options.DecimalMark, ".") && !dataset.IsSet(options.Data) {
		return settings.Wrongf("%s reads texts by another decimal mark; give --decimal-mark %s", s.Name, mark)
	}
	unseen, err := solver.Unseen(problems, options.Data)
	if err != nil {
		return err
	}
	evaluation, err := solver.Evaluate(ctx, problems) // all, so that they pair up with the other side's
	s.outcomes, s.Search, s.dropsCopies = evaluation.Outcomes, solver.Search(), len(unseen) < len(problems)
	return err
}

func (s *side) add(o trainer.Outcome) {
	if s.outcomes = append(s.outcomes, o); o.Missing {
		s.Missing++
	}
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

// pair puts the second side in the order of the first, leaves out the copies, and finds where they disagree.
func (c *comparison) pair() error {
	first, byID := c.First.outcomes, map[string][]trainer.Outcome{}
	for _, o := range c.Second.outcomes {
		byID[o.ID] = append(byID[o.ID], o)
	}
	differ := func(how string, args ...any) error {
		return settings.Wrongf("%s and %s were scored on different problems (%s); name the problems with --data", c.First.Name, c.Second.Name, fmt.Sprintf(how, args...))
	}
	if len(first) != len(c.Second.outcomes) {
		return differ("%d and %d", len(first), len(c.Second.outcomes))
	}
	c.First.outcomes, c.Second.outcomes = nil, nil
	for _, a := range first {
		if len(byID[a.ID]) == 0 {
			return differ("only the first has the id %.60q", a.ID)
		}
		b := byID[a.ID][0]
		gold := func(o trainer.Outcome) float64 { return *cmp.Or(o.GoldAnswer, new(math.Inf(1))) }
		if gold(a) != gold(b) && !c.First.isMarked && !c.Second.isMarked { // a file may answer SVAMP's revised problems
			return differ("the id %.60q has two answers", a.ID)
		}
		b.GoldExpression = a.GoldExpression // which two builds may spell differently
		if byID[a.ID] = byID[a.ID][1:]; a.Copy && c.First.dropsCopies || b.Copy && c.Second.dropsCopies {
			c.LeftOut++
			continue
		}
		c.First.add(a)
		if c.Second.add(b); a.Correct != b.Correct {
			c.Disagreements = append(c.Disagreements, [2]trainer.Outcome{a, b})
		}
	}
	return nil
}

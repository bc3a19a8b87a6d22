package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mathtree/dataset"
	"mathtree/trainer"
	"mathtree/trainer/experiment"
)

type evalFlags struct {
	trainer.SolverOptions
	problemFlags
	predictions trainer.Destination
	by          []string
}

func (f *evalFlags) addOutputs(command *cobra.Command) {
	addPredictionsFlag(command, &f.predictions)
	command.Flags().StringArrayVar(&f.by, "by", nil, "also score each value of the data's field with this `name`; may be repeated")
}

func evalCommand() *cobra.Command {
	var f evalFlags
	command := &cobra.Command{
		Use:     "eval CHECKPOINT",
		Short:   "Score a checkpoint on a split of its data, or on a set or a file",
		Example: "  mathtree eval runs/gts/best.pt --split valid --beam 1\n  mathtree eval runs/fast-english --by type --by grade",
		Args:    cobra.ExactArgs(1),
	}
	f.addWithSplit(command, &f.Encoding)
	f.addOutputs(command)
	addSolverFlags(command, &f.SolverOptions)
	command.RunE = action(func(command *cobra.Command, args []string) error { return evaluate(command, args[0], f) })
	return command
}

type evalResult struct {
	trainer.Evaluation
	LeftOut int            `json:"copies_left_out,omitempty"`
	Search  string         `json:"search,omitempty"`
	Source  dataset.Source `json:"source,omitzero"`
	Groups  any            `json:"groups,omitempty"`
	// Only score has these.
	Missing    *int `json:"missing,omitempty"`
	Unreadable *int `json:"unreadable,omitempty"`
}

func evaluate(command *cobra.Command, checkpoint string, f evalFlags) error {
	writePredictions, err := f.predictions.ForPredictions(checkpoint, f.data)
	if err := cmp.Or(err, f.check()); err != nil {
		return err
	}
	solver, err := openSolver(checkpoint, f.SolverOptions)
	if err != nil {
		return err
	}
	defer solver.Close()
	chosen, err := f.of(command.Context(), solver)
	if err != nil {
		return err
	}
	result := evalResult{Source: chosen.source, LeftOut: chosen.leftOut, Search: solver.Search()}
	if result.Evaluation, err = solver.Evaluate(command.Context(), chosen.problems); err != nil {
		return err
	}
	return errors.Join(result.print(command, chosen.name, f.by), writePredictions(result.Outcomes))
}

func (r evalResult) print(command *cobra.Command, name string, by []string) error {
	log := newConsole().log
	warnOfSome(r.Outcomes, "bad records", "fault", func(o trainer.Outcome) string { return o.Fault })
	if r.Warning != "" {
		log.Warn().Msg(r.Warning)
	}
	if r.Unscorable == r.Total {
		return fmt.Errorf("%s: no record has an answer and a text that can be read, so there is no score; "+
			"if the answers' field has another name, give it with --answer-field", name)
	}
	text := name + ": " + r.describe()
	if len(by) > 0 {
		groups, err := experiment.Group(r.Outcomes, by)
		if err != nil {
			return err
		}
		r.Groups, text = groups.Data, text+"\n\n"+groups.Text
	}
	return printResult(command, r, text)
}

// warnOfSome gives the first few reasons. field is where --predictions has them all.
func warnOfSome(outcomes []trainer.Outcome, what, field string, reasonOf func(trainer.Outcome) string) {
	const mostShown = 5
	log, count := newConsole().log, 0
	for _, outcome := range outcomes {
		if reason := reasonOf(outcome); reason != "" {
			if count++; count <= mostShown {
				log.Warn().Msg(reason)
			}
		}
	}
	if count > mostShown {
		log.Warn().Msgf("and %d more %s; --predictions gives each one's %q", count-mostShown, what, field)
	}
}

func (r evalResult) describe() string {
	text := describeScore(r.Score) + describeLeaks(r.Leaks, r.Total)
	if r.CopiesUnchecked {
		text += "\nleak-free: unknown, as the model does not record all that it trained on; " +
			"use its run, or work in the folder that holds its data"
	}
	if r.LeftOut > 0 {
		text += fmt.Sprintf("\ncopies of training problems, which are left out: %d", r.LeftOut)
	}
	if r.Missing != nil {
		text += fmt.Sprintf("\npredictions: %d missing and %d that cannot be read, which count as wrong", *r.Missing, *r.Unreadable)
	}
	if r.BadRecords > 0 {
		text += fmt.Sprintf("\nbad records: %d, of which %d cannot be scored and count as wrong", r.BadRecords, r.Unscorable)
	}
	if r.Unread > 0 && r.Missing == nil {
		text += fmt.Sprintf("\ntexts with a quantity that is not read as one number: %d", r.Unread)
	}
	var kinds []string
	for _, kind := range slices.SortedFunc(maps.Keys(r.Errors), func(a, b string) int { return cmp.Or(r.Errors[b]-r.Errors[a], cmp.Compare(a, b)) }) {
		kinds = append(kinds, fmt.Sprint(strings.ReplaceAll(kind, "_", " "), " ", r.Errors[kind]))
	}
	if len(kinds) > 0 {
		text += "\nerrors: " + strings.Join(kinds, ", ")
	}
	if r.LowerInBeam > 0 {
		text += fmt.Sprintf("; for %d of them, a right answer is lower in the beam", r.LowerInBeam)
	}
	return text
}

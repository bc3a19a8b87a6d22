package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mathtree/dataset"
	"mathtree/trainer"
)

func scoreCommand() *cobra.Command {
	var f evalFlags
	var field string
	command := &cobra.Command{
		Use:     "score FILE --data SET-OR-FILE",
		Short:   "Score predictions that were made elsewhere",
		Example: "  mathtree score llm.jsonl --data svamp --by type",
		Args:    cobra.ExactArgs(1),
	}
	f.add(command, &f.Encoding)
	f.addOutputs(command)
	command.Flags().StringVar(&field, "prediction-field", "", "the `name` of FILE's field with the answer or the expression")
	command.RunE = action(func(command *cobra.Command, args []string) error {
		if f.data == "" {
			return usageError("name the problems with --data")
		}
		write, err := f.predictions.ForPredictions(args[0], f.data)
		if err != nil {
			return err
		}
		predictions, source, err := dataset.ReadPredictions(args[0], field, "")
		if err != nil {
			return err
		}
		newConsole().log.Info().Msg(source.String())
		problems, _, err := f.read(command.Context(), readerOf(f.Encoding))
		if err != nil {
			return err
		}
		marking, err := trainer.Mark(problems, args[0], predictions)
		if err != nil {
			return err
		}
		warnOfSome(marking.Outcomes, "predictions that cannot be read", "failure", func(o trainer.Outcome) string {
			if strings.HasPrefix(o.Failure, args[0]+":") {
				return o.Failure
			}
			return ""
		})
		result := evalResult{Evaluation: marking.Evaluation, Missing: &marking.Missing, Unreadable: &marking.Unreadable}
		if len(predictions) == marking.Unreadable {
			return fmt.Errorf("%s: no prediction can be read, so there is no score; if their field has another name, give it with --prediction-field", args[0])
		}
		return errors.Join(result.print(command, f.data, f.by), write(result.Outcomes))
	})
	return command
}

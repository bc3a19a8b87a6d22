package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"mathtree/internal/settings"
	"mathtree/trainer"
)

func scoreCommand() *cobra.Command {
	var f evalFlags
	var file trainer.PredictionFile
	var decimalMark string
	command := &cobra.Command{
		Use:     "score FILE --data SET-OR-FILE",
		Short:   "Score predictions that were made elsewhere",
		Example: "  mathtree score llm.jsonl --data svamp --by type",
		Args:    cobra.ExactArgs(1),
	}
	f.add(command, &f.Encoding)
	f.addOutputs(command)
	addDecimalMarkFlag(command, &decimalMark)
	addPairingFlags(command, &file)
	command.RunE = action(func(command *cobra.Command, args []string) error {
		if f.data == "" {
			return settings.Wrongf("name the problems with --data")
		}
		write, err := f.predictions.ForPredictions(args[0], f.data)
		if err != nil {
			return err
		}
		problems, _, err := f.read(command.Context(), readerOf(f.Encoding, decimalMark))
		if err != nil {
			return err
		}
		file.Path, file.Encoding = args[0], f.Encoding
		marking, err := file.Score(problems)
		if err != nil {
			return err
		}
		newConsole().log.Info().Msg(marking.Source.String())
		warnOfSome(marking.Outcomes, "predictions that cannot be read", "failure", func(o trainer.Outcome) string {
			if strings.HasPrefix(o.Failure, args[0]+":") {
				return o.Failure
			}
			return ""
		})
		result := evalResult{Evaluation: marking.Evaluation, Missing: &marking.Missing, Unreadable: &marking.Unreadable}
		return errors.Join(result.print(command, f.data, f.by), write(result.Outcomes))
	})
	return command
}

func addPairingFlags(command *cobra.Command, file *trainer.PredictionFile) {
	command.Flags().StringVar(&file.Field, "prediction-field", "", "the `name` of the field with the predicted answer or expression")
	command.Flags().BoolVar(&file.InOrder, "in-order", false, "pair predictions with problems by their place, and not by their id")
}

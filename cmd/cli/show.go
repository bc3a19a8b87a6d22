package cli

import (
	"cmp"
	"math/big"
	"strings"

	"github.com/spf13/cobra"

	"mathtree/dataset"
	"mathtree/internal/settings"
)

func dataShowCommand() *cobra.Command {
	var f problemFlags
	data := dataset.Config{Split: "standard", ValidShare: 0.1, TestShare: 0.1, SplitSeed: 1} // as train cuts a file
	command := &cobra.Command{
		Use:     "show FILE-OR-NAME",
		Short:   "Print a JSON line for each problem of a file, or of a set's test part, with the id that score expects",
		Example: "  mathtree data show svamp > svamp.jsonl\n  mathtree data show mawps --split train --fold 2",
		Args:    cobra.ExactArgs(1),
	}
	addFieldFlags(command, &f.fields)
	addEncodingFlag(command, &data.Encoding)
	addDecimalMarkFlag(command, &data.DecimalMark)
	flags := command.Flags()
	flags.StringVar(&f.split, "split", "", "print only this `part`, as train cuts it by default: train, valid or test")
	flags.IntVar(&data.Fold, "fold", 0, "cut the data into five folds, and take fold `N` for the test part")
	command.RunE = action(func(command *cobra.Command, args []string) error {
		if f.data, data.Fields = args[0], f.fields; flags.Changed("fold") {
			data.Split, f.split = "folds", cmp.Or(f.split, "test")
		}
		read := func(path string, _ dataset.Fields) ([]dataset.Problem, dataset.Source, error) {
			if f.split == "" {
				return data.ReadFile(path)
			}
			return readPart(data, path, f.split)
		}
		problems, _, err := f.read(command.Context(), read)
		for i := 0; err == nil && i < len(problems); i++ {
			err = writeJSON(command.OutOrStdout(), shown(problems[i]))
		}
		return err
	})
	return command
}

// readPart reads one part of a file or a set.
func readPart(data dataset.Config, path, part string) (_ []dataset.Problem, source dataset.Source, _ error) {
	if dataset.IsSet(path) {
		data.Name = path
	} else {
		data.Train = path
	}
	switch err := data.Validate(); {
	case err != nil:
		cause, _, _ := strings.Cut(err.Error(), "; set split")
		return nil, source, settings.Wrongf("--fold: %s", cause)
	case part != "train" && part != "valid" && part != "test":
		return nil, source, settings.Wrongf("there is no split %q; name train, valid or test", part)
	case part != "train" && !data.Has(part):
		return nil, source, settings.Wrongf("%s has no %s part", data, part)
	case data.FoldCount() > 0 && data.Split != "folds":
		if part == "test" {
			return data.ReadFile(path)
		}
		return nil, source, settings.Wrongf("%s has a training part for each fold; choose one with --fold", path)
	}
	splits, err := dataset.Load(data)
	if err != nil {
		return nil, source, err
	}
	if len(splits.Sources) > 0 {
		source = splits.Sources[0]
	}
	return map[string][]dataset.Problem{"train": splits.Train, "valid": splits.Valid, "test": splits.Test}[part], source, nil
}

func shown(p dataset.Problem) map[string]any {
	nearest := func(value *big.Rat) float64 {
		rounded, _ := value.Float64()
		return rounded
	}
	numbers := make([]float64, len(p.Numbers))
	for i, number := range p.Numbers {
		numbers[i] = nearest(number.Value)
	}
	line := map[string]any{"id": p.ID, "question": p.Text, "numbers": numbers}
	if p.Equation != nil {
		line["equation"] = p.Equation.String()
	}
	if p.Answer != nil {
		line["answer"] = nearest(p.Answer)
	}
	if fault := p.ScoringFault(); fault != nil {
		line["fault"] = fault.Error()
	}
	return line
}

package cli

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mathtree/dataset"
	"mathtree/internal/settings"
	"mathtree/internal/textfile"
)

func addFieldFlags(command *cobra.Command, fields *dataset.Fields) {
	flags := command.Flags()
	flags.StringVar(&fields.ID, "id-field", "", "the `name` of the field with the id")
	flags.StringVar(&fields.Text, "text-field", "", "the `name` of the field with the text")
	flags.StringVar(&fields.Equation, "equation-field", "", "the `name` of the field with the equation")
	flags.StringVar(&fields.Answer, "answer-field", "", "the `name` of the field with the answer")
}

// A checkedFlag refuses a value as a wrong call.
type checkedFlag struct {
	value *string
	check func(string) error
}

func (f checkedFlag) String() string { return *f.value }
func (checkedFlag) Type() string     { return "string" }

func (f checkedFlag) Set(value string) error {
	*f.value = value
	return f.check(value)
}

func addEncodingFlag(command *cobra.Command, encoding *string) {
	command.Flags().Var(checkedFlag{encoding, textfile.CheckEncoding}, "encoding",
		"the `name` of the encoding of files that are not Unicode, such as gb18030")
}

func addDecimalMarkFlag(command *cobra.Command, mark *string) {
	check := func(mark string) error { return dataset.Config{Split: "standard", DecimalMark: mark}.Validate() }
	command.Flags().Var(checkedFlag{mark, check}, "decimal-mark", "the decimal `mark` of the file's numbers: . (the default) or ,")
}

// logSources says how files were read. It refuses a field that was asked for, unless one of the files has it.
func logSources(asked dataset.Fields, sources ...dataset.Source) error {
	sources = slices.DeleteFunc(sources, func(s dataset.Source) bool { return s.Path == "" })
	if len(sources) == 0 && asked != (dataset.Fields{}) {
		return settings.Wrongf("names of fields have no effect on a named set; remove them")
	}
	for _, one := range []dataset.Fields{{Text: asked.Text}, {Equation: asked.Equation}, {Answer: asked.Answer}, {ID: asked.ID}} {
		if len(sources) > 0 && !slices.ContainsFunc(sources, func(s dataset.Source) bool { return s.Require(one) == nil }) {
			return sources[0].Require(one)
		}
	}
	for _, source := range sources {
		newConsole().log.Info().Msg(source.String())
	}
	return nil
}

var fieldKey = regexp.MustCompile(`in data\.fields(?:\.(\w+))?$`)

// adviseFieldFlags rewords the readers' advice, which is for a config, for a command that takes none.
func adviseFieldFlags(err error) error {
	if err == nil || !fieldKey.MatchString(err.Error()) {
		return err
	}
	advice := "with --${1}-field"
	if strings.HasSuffix(err.Error(), "fields") {
		advice = "with --text-field, --equation-field, --answer-field or --id-field"
	}
	reworded := errors.New(fieldKey.ReplaceAllString(err.Error(), advice))
	if errors.Is(err, dataset.ErrNoField) {
		return settings.Wrongf("%w", reworded)
	}
	return reworded
}

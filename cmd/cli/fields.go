package cli

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mathtree/dataset"
	"mathtree/dataset/text"
)

func addFieldFlags(command *cobra.Command, fields *dataset.Fields) {
	flags := command.Flags()
	flags.StringVar(&fields.ID, "id-field", "", "the `name` of the field with the id")
	flags.StringVar(&fields.Text, "text-field", "", "the `name` of the field with the text")
	flags.StringVar(&fields.Equation, "equation-field", "", "the `name` of the field with the equation")
	flags.StringVar(&fields.Answer, "answer-field", "", "the `name` of the field with the answer")
}

// An encodingFlag refuses an unknown name as a wrong call.
type encodingFlag string

func (e *encodingFlag) String() string { return string(*e) }
func (*encodingFlag) Type() string     { return "string" }

func (e *encodingFlag) Set(name string) error {
	*e = encodingFlag(name)
	return text.CheckEncoding(name)
}

func addEncodingFlag(command *cobra.Command, encoding *string) {
	command.Flags().Var((*encodingFlag)(encoding), "encoding", "the `name` of the encoding of files that are not Unicode, such as gb18030")
}

// logSources says how files were read. It refuses a field that was asked for, unless one of the files has it.
func logSources(asked dataset.Fields, sources ...dataset.Source) error {
	sources = slices.DeleteFunc(sources, func(s dataset.Source) bool { return s.Path == "" })
	if len(sources) == 0 && asked != (dataset.Fields{}) {
		return usageError("names of fields have no effect on a named set; remove them")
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
		return callError{reworded}
	}
	return reworded
}

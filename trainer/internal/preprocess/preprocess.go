package preprocess

import (
	"errors"
	"slices"
	"strings"

	"mathtree/dataset"
)

// Config is the [preprocess] table. Any model can use any of it.
type Config struct {
	Normalise         bool `toml:"normalise" default:"false"`
	FirstOperatorRoot bool `toml:"first_operator_root" default:"false"`
	// IndexNumbers gives the i-th number of a text a word of its own, in place of <num>.
	IndexNumbers bool   `toml:"index_numbers" default:"false"`
	Characters   bool   `toml:"characters" default:"false"`
	NumberTraits bool   `toml:"number_traits" default:"false"`
	Relations    bool   `toml:"relations" default:"false"`
	VectorsFile  string `toml:"vectors_file" default:""`

	Word2Vec     Word2Vec     `toml:"word2vec"`
	Significance Significance `toml:"significance"`
}

// Validate checks what no single key can tell.
func (p Config) Validate() error {
	if p.Word2Vec.Enabled && p.VectorsFile != "" {
		return errors.New("vectors_file and word2vec both set the word vectors; set preprocess.word2vec.enabled = false")
	}
	return nil
}

// Encode is [dataset.Vocabulary.Encode] with the equation rewritten first, and the numbers spelled plainly.
func (v Viewer) Encode(problem dataset.Problem) (dataset.Example, error) {
	if problem = v.Vocabulary.Restated(problem); v.Preprocess.Normalise {
		problem = problem.Normalised()
	}
	if v.Preprocess.FirstOperatorRoot {
		problem = problem.RootedAtFirstOperator()
	}
	example, err := v.Vocabulary.Encode(problem)
	if v.PlainNumbers {
		example.Tokens = slices.Clone(example.Tokens)
		for _, position := range example.Numbers {
			example.Tokens[position] = plain(example.Tokens[position])
		}
	}
	return example, err
}

// plain drops the zeros that end a number's decimals, which tell only who wrote it. The export's read.tmpl does the same.
func plain(spelling string) string {
	if !strings.Contains(spelling, ".") {
		return spelling
	}
	digits := strings.TrimRight(spelling, "%)")
	return strings.TrimSuffix(strings.TrimRight(digits, "0"), ".") + spelling[len(digits):]
}

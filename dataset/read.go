package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"mathtree/dataset/internal/fields"
	"mathtree/dataset/internal/gold"
	"mathtree/dataset/internal/numerals"
	"mathtree/dataset/internal/records"
	"mathtree/internal/textfile"
)

// ReadFile reads the problems of a JSON, JSON Lines, CSV or TSV file, which may be gzipped, in the field names of
// any published set or plainly question, equation and answer. A bad record becomes a problem with a Fault;
// only a file that cannot be read is an error. Before a model reads the problems, pass them to Vocabulary.Reread.
// The name of a set gives its test part; see [IsSet].
func ReadFile(path string) ([]Problem, error) { return Fields{}.ReadFile(path) }

// ReadFile is the function ReadFile with other names for the fields.
func (f Fields) ReadFile(path string) ([]Problem, error) {
	problems, _, err := Config{Fields: f}.ReadFile(path)
	return problems, err
}

// ReadFile is the function ReadFile with c's Fields, Encoding and Reading.
func (c Config) ReadFile(path string) ([]Problem, Source, error) {
	if IsSet(path) {
		problems, _, err := c.partOfSet(path, "test")
		return problems, Source{}, err
	}
	content, err := textfile.ReadFile(path)
	if err != nil {
		return nil, Source{}, err
	}
	problems, source, err := c.decode(path, content)
	if source.doubt != nil {
		return nil, Source{}, source.doubt
	}
	return problems, source, err
}

// decode reads a file's content.
func (c Config) decode(path string, content []byte) ([]Problem, Source, error) {
	named := fields.Names(c.Fields)
	file, fault := records.Read(content, c.Encoding, named.Fit)
	if fault != nil {
		return nil, Source{}, fault.In(path)
	}
	chosen, fault := fields.Choose(file, named, c.reading() == 1)
	if fault != nil {
		return nil, Source{}, fault.In(path)
	}
	byCharacter := isCutByCharacter(chosen.Entries)
	source := Source{Path: path, Fields: Fields(chosen.Taken), all: chosen.All}
	if chosen.Doubt != nil {
		source.doubt = fmt.Errorf("%s: %w", path, chosen.Doubt)
	}
	if chosen.Segmented != "" && (source.Fields.Text == "" || !byCharacter || !hasChinese(chosen.Entries)) {
		source.Fields.Text = chosen.Segmented
	}
	return c.problemsOf(path, chosen.Entries, byCharacter), source, nil
}

// problemsOf parses on every CPU, since that is most of the time that a file takes.
func (c Config) problemsOf(path string, entries []fields.Entry, byCharacter bool) []Problem {
	problems := make([]Problem, len(entries))
	var workers sync.WaitGroup
	share := len(entries)/runtime.GOMAXPROCS(0) + 1
	for start := 0; start < len(entries); start += share {
		workers.Go(func() {
			for i := start; i < min(start+share, len(entries)); i++ {
				e := entries[i]
				e.ID = cmp.Or(e.ID, strconv.Itoa(i+1))
				problems[i] = c.problemOf(e, path, byCharacter)
			}
		})
	}
	workers.Wait()
	return problems
}

// isCutByCharacter finds files like Ape210K's, whose segmented text has no words and breaks up fractions.
func isCutByCharacter(entries []fields.Entry) bool {
	return !slices.ContainsFunc(entries, func(e fields.Entry) bool {
		joined, _ := hanPairs(e.Segmented)
		return joined > 0
	})
}

func hasChinese(entries []fields.Entry) bool {
	return slices.ContainsFunc(entries, func(e fields.Entry) bool { return numerals.HasHan(e.Segmented) })
}

// problemOf reads all it can, and keeps the first fault.
func (c Config) problemOf(e fields.Entry, path string, byCharacter bool) (p Problem) {
	defer func() { // on a goroutine of ours, no caller could recover
		if cause := recover(); cause != nil {
			p = Problem{ID: e.ID, Fault: fmt.Errorf("internal error, please report it: %s:%d: %v", path, e.Line, cause)}
		}
	}()
	reading := c.reading()
	filler := gold.NewPlaceholders(e.Numbers, reading == 1)
	text, segmented := textOf(e, byCharacter)
	text, slotErr := filler.Text(text)
	p, textErr := c.readText(text, segmented)
	unlisted := len(filler.Values) == 0 && reading > 1
	if e.Text == "" && e.Segmented == "" {
		textErr = errors.New(`no text; add "question"`)
	} else if slotErr != nil && unlisted { // a text without its numbers must not be scored
		p = Problem{}
	}
	p.ID, p.Text, p.Labels, p.place = e.ID, strings.TrimSpace(text), e.Labels, path+":"+strconv.Itoa(e.Line)
	if e.Segmented != "" && withoutSpaces(e.Text) == withoutSpaces(text) {
		p.Text = e.Text
	}
	record := gold.Record{Answer: e.Answer, Options: e.Options, PlainOnly: reading == 1, DecimalComma: c.DecimalMark == ","}
	var equationErr error
	if record.Equation, equationErr = filler.Equation(e.Equation); equationErr != nil && unlisted {
		record.Equation, equationErr = p.goldText().Filled(record, text)
	}
	goldErr := p.setSolution(record)
	if goldErr == nil && reading > 1 {
		goldErr = p.contradiction()
	}
	if err := cmp.Or(e.Fault, slotErr, textErr, equationErr, goldErr); err != nil {
		p.Fault = p.describe(err)
	}
	return p
}

func withoutSpaces(text string) string { return strings.Join(strings.Fields(text), "") }

func textOf(e fields.Entry, byCharacter bool) (_ string, segmented bool) {
	chinese := numerals.HasHan(e.Segmented)
	switch {
	case e.Segmented == "":
		return e.Text, false
	case chinese && byCharacter:
		return cmp.Or(e.Text, joinCharacters(e.Segmented)), false
	}
	// English is cut by our own rules whichever field holds it, as it will be when a user types it.
	return e.Segmented, chinese && strings.Contains(e.Segmented, " ")
}

// joinCharacters keeps only the spaces that part two numbers or two Latin words.
func joinCharacters(segmented string) string {
	isAlphanumeric := func(b byte) bool { return '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z' }
	var joined []byte
	for token := range strings.FieldsSeq(segmented) {
		if len(joined) > 0 && isAlphanumeric(joined[len(joined)-1]) && isAlphanumeric(token[0]) {
			joined = append(joined, ' ')
		}
		joined = append(joined, token...)
	}
	return string(joined)
}

package experiment

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"

	"mathtree/trainer/experiment/internal/report"
	"mathtree/trainer/experiment/internal/tally"
)

// Report tallies the runs that are finished, and writes the table in every format to the report folder under the
// plan's. It also counts the runs that the table lacks.
func (p *Plan) Report() (_ Output, missing int, _ error) {
	if err := p.checkReport(); err != nil {
		return Output{}, 0, err
	}
	if err := p.save(); err != nil {
		return Output{}, 0, err
	}
	tallied, err := tally.New(p.table, p.store)
	if err != nil {
		return Output{}, 0, err
	}
	if p.single {
		_ = tallied.GroupBy(tallied.Fields()) // which it has
	}
	document, dir := tallied.Document(), p.reportDir()
	document.Label, document.Paths = cmp.Or(document.Label, "tab:"+notInLabel.ReplaceAllString(p.name, "-")), append(p.inputs(), tallied.Paths()...)
	if err := report.Write(dir, document, p.guard()); err != nil {
		return Output{}, 0, fmt.Errorf("cannot write the report: %w", err)
	}
	return Output{document.String() + "\n\nThe report is in " + dir, struct {
		*tally.Tally
		Report string `json:"report"`
	}{tallied, dir}}, len(tallied.Missing), nil
}

var notInLabel = regexp.MustCompile(`[^A-Za-z0-9]+`)

func (p *Plan) reportDir() string { return filepath.Join(p.dir, "report") }

func (p *Plan) checkReport() error {
	if err := report.Check(p.reportDir(), tally.Stems, p.guard()); err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	return nil
}

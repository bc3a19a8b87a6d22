package experiment

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"mathtree/internal/safewrite"
	"mathtree/internal/settings"
	"mathtree/trainer/experiment/internal/report"
	"mathtree/trainer/internal/rundir"
)

func (p *Plan) guard() safewrite.Guard { return rundir.Guard(p.Force, p.table.Inputs()...) }

var planKind = safewrite.Starting("a plan that mathtree wrote", "{\n  \"format\": 1,\n  \"name\": ")

// save makes the folders, and records the plan for [Open].
func (p *Plan) save() error {
	if p.saved {
		return nil
	}
	path, guard := filepath.Join(p.dir, planFile), p.guard()
	var earlier storedPlan
	fault := rundir.ReadVersioned(path, planFormat, &earlier)
	damaged, whole := errors.Is(fault, rundir.ErrDamaged), fault == nil && len(earlier.Table.Variants) > 0
	kind := planKind
	kind.Recognises = func(file *os.File) bool {
		return whole || planKind.Recognises(file) || !holdsJSON(file) && p.hasBeenSaved()
	}
	target, err := guard.Check(path, kind)
	switch {
	case err != nil:
		return err
	case fault != nil && !damaged && !errors.Is(fault, fs.ErrNotExist):
		return fault
	case whole && earlier.Name != p.name && !p.Force:
		return settings.Wrongf("%s holds the table %s, not %s; choose another folder, or replace its plan and "+
			"report with --force", p.dir, earlier.Name, p.name)
	}
	if err := p.store.Create(guard); err != nil {
		return err
	}
	if err := os.MkdirAll(p.dir, 0o777); err != nil {
		return err
	}
	encoded, err := p.encode()
	if err == nil && damaged {
		_, err = rundir.SetAside(target)
	}
	if err != nil {
		return err
	}
	return guard.Write(kind, safewrite.Files{path: encoded})
}

// hasBeenSaved looks for what a table leaves in its folder beside the plan.
func (p *Plan) hasBeenSaved() bool {
	_, err := os.Stat(filepath.Join(p.dir, "runs", "store.json"))
	return err == nil || report.IsIn(p.reportDir()) || p.dir == defaultDir(p.name)
}

func holdsJSON(file *os.File) bool { return json.NewDecoder(file).Decode(new(map[string]any)) == nil }

func defaultDir(name string) string { return filepath.Join("runs", "tables", name) }

func (p *Plan) encode() ([]byte, error) {
	storeDir, err1 := p.wayTo(p.store.Dir)
	work, err2 := p.wayTo(".")
	if err := cmp.Or(err1, err2); err != nil {
		return nil, err
	}
	return rundir.Indented(storedPlan{planFormat, p.name, storeDir, work, p.table})
}

// wayTo gives a folder's path from the plan's.
func (p *Plan) wayTo(dir string) (string, error) {
	from, err1 := realPath(p.dir)
	to, err2 := realPath(dir)
	if err := cmp.Or(err1, err2); err != nil {
		return "", err
	}
	return filepath.Rel(from, to)
}

func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

package trainer

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"mathtree/internal/settings"
	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/rundir"
	"mathtree/trainer/internal/safewrite"
)

// Export is [Solver.ExportTo] without force.
func (s *Solver) Export(path string) error { return s.ExportTo(Destination{Path: path}) }

// ExportTo writes the model for sharing, in a form that [Open] reads too: without the state of its training, the paths of its
// files, or the rare words and fingerprints of a user's own problems. A path that ends in a slash, or is a folder, gets the
// files that plain Python runs, with a card of scores that are measured here. Otherwise the path must end in .safetensors, or
// for TorchScript in .pt or .pth.
func (s *Solver) ExportTo(to Destination) error {
	info, err := os.Stat(to.Path)
	isFile := namesTorchScript(to.Path) || checkpoint.NamesSafetensors(to.Path)
	switch {
	case filepath.Base(to.Path) == rundir.Weights && ledgerIn(filepath.Dir(to.Path)).Exists():
		return settings.Wrongf("%s must match the other files of its folder; export to %s/ instead", to.Path, filepath.Dir(to.Path))
	case checkpoint.NamesSafetensors(to.Path):
		return s.write(to, s.forExport().WriteSafetensors)
	case !isFile && !strings.HasSuffix(to.Path, "/") && (err != nil || !info.IsDir()):
		return settings.Wrongf("%s names no format; end it in / for a folder that Python runs, in .pt for TorchScript, or in .safetensors", to.Path)
	}
	for _, member := range s.models.Members {
		if _, lack := member.Model.Script(); lack != nil {
			return settings.Wrongf("cannot export for Python: %w; write the method Script, or export to .safetensors, which needs none", lack)
		}
	}
	if isFile {
		return s.write(to, s.forExport().WriteTorchScript)
	}
	if err := s.writeFolder(to); err != nil {
		return fmt.Errorf("cannot export: %w", err)
	}
	return nil
}

func (s *Solver) writeFolder(to Destination) error {
	if info, err := os.Stat(filepath.Clean(to.Path)); err == nil && !info.IsDir() {
		return settings.Wrongf("%s is a file; name a folder", filepath.Clean(to.Path))
	}
	if rundir.IsRun(to.Path) {
		return settings.Wrongf("%s is a run's folder; name another, such as %s/", to.Path, filepath.Join(to.Path, "export"))
	}
	exported := *s // which must still find its data, to be scored
	exported.models = s.models.WithoutRareWords()
	files, err := s.forExport().PythonFiles()
	if err == nil {
		files[safewrite.Card], err = exported.card()
	}
	if err != nil {
		return err
	}
	ledger := ledgerIn(to.Path)
	return to.guard(s.paths...).PlaceAll(ledger, safewrite.Kind{Noun: "as an export of mathtree's left it", Recognises: ledger.Lists}, files)
}

func ledgerIn(dir string) safewrite.Ledger {
	return safewrite.Ledger(filepath.Join(dir, safewrite.ExportLedger))
}

// SaveTo writes a checkpoint for [Open], whose path must end in .pt or .pth. Unlike [Solver.ExportTo], it keeps all that the
// model knows of its data, and takes a model that has no script, and so cannot run in Python.
func (s *Solver) SaveTo(to Destination) error {
	if !namesTorchScript(to.Path) {
		return settings.Wrongf("%s is no name for a checkpoint; end it in .pt", to.Path)
	}
	return s.write(to, s.finished().WriteTorchScript)
}

func namesTorchScript(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".pt" || extension == ".pth"
}

func (s *Solver) write(to Destination, fill func(*os.File) error) error {
	kind := safewrite.Kind{Noun: "an export that mathtree wrote", Recognises: checkpoint.IsExport}
	target, err := to.guard(s.paths...).CheckWritable(to.Path, kind)
	if err != nil {
		return fmt.Errorf("cannot export: %w", err)
	}
	if info, err := os.Stat(target); err == nil && !info.Mode().IsRegular() {
		return settings.Wrongf("cannot export to %s, which is a pipe or a device; name a file", to.Path)
	}
	return safewrite.Replace(target, fill)
}

func (s *Solver) forExport() checkpoint.Models { return s.finished().WithoutRareWords().Anonymous() }

// finished has the solver's own search, and no position.
func (s *Solver) finished() checkpoint.Models {
	models := checkpoint.Models{Rule: s.models.Rule}
	for _, member := range s.models.Members {
		member.Position, member.Config.Search = checkpoint.Position{}, s.search(member)
		models.Members = append(models.Members, member)
	}
	return models
}

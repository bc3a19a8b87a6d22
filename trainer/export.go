package trainer

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"mathtree/internal/safewrite"
	"mathtree/internal/settings"
	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/rundir"
)

// ExportTo writes the model for sharing, in a form that [Open] reads too: without the state of its training, the paths
// of its files, or the rare words and fingerprints of a user's own problems. A path that ends in a slash, or is a
// folder, gets the files that plain Python runs, with a card of scores that are measured here. Otherwise the path must
// end in .safetensors, or for TorchScript in .pt or .pth.
func (s *Solver) ExportTo(to Destination) error {
	info, err := os.Stat(to.Path)
	shared, parent, isFile := s.models.Shared(), filepath.Dir(to.Path), namesTorchScript(to.Path)
	switch {
	case filepath.Base(to.Path) == rundir.Weights && exportedIn(parent).HasLedger():
		return settings.Wrongf("%s must match the other files of its folder; export to %s/ instead", to.Path, parent)
	case checkpoint.NamesSafetensors(to.Path):
		return s.write(to, shared.WriteSafetensors)
	case !isFile && !strings.HasSuffix(to.Path, "/") && (err != nil || !info.IsDir()):
		return settings.Wrongf("%s names no format; end it in / for a folder that Python runs, "+
			"in .pt for TorchScript, or in .safetensors", to.Path)
	}
	for _, member := range s.models.Members {
		if _, lack := member.Model.Scripts(); lack != nil {
			return settings.Wrongf("cannot export for Python: %w; write the method Script, "+
				"or export to .safetensors, which needs none", lack)
		}
	}
	if isFile {
		return s.write(to, shared.WriteTorchScript)
	}
	if err := s.writeFolder(to, shared); err != nil {
		return fmt.Errorf("cannot export: %w", err)
	}
	return nil
}

func (s *Solver) writeFolder(to Destination, shared checkpoint.Models) error {
	if info, err := os.Stat(filepath.Clean(to.Path)); err == nil && !info.IsDir() {
		return settings.Wrongf("%s is a file; name a folder", filepath.Clean(to.Path))
	}
	if rundir.IsRun(to.Path) {
		return settings.Wrongf("%s is a run's folder; name another, such as %[1]s/export/", filepath.Clean(to.Path))
	}
	files, err := shared.PythonFiles()
	if err == nil {
		files[rundir.Card], err = s.card(shared)
	}
	if err != nil {
		return err
	}
	return to.guard(s.paths...).Write(exportedIn(to.Path), safewrite.Files(files).In(to.Path))
}

func exportedIn(dir string) safewrite.Kind {
	return safewrite.Listed("as an export of mathtree's left it", filepath.Join(dir, rundir.ExportLedger))
}

// SaveTo writes a checkpoint for [Open], whose path must end in .pt or .pth. Unlike [Solver.ExportTo], it keeps all
// that the model knows of its data, and takes a model that has no script, and so cannot run in Python.
func (s *Solver) SaveTo(to Destination) error {
	if !namesTorchScript(to.Path) {
		return settings.Wrongf("%s is no name for a checkpoint; end it in .pt", to.Path)
	}
	return s.write(to, s.models.WriteTorchScript)
}

func namesTorchScript(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".pt" || extension == ".pth"
}

func (s *Solver) write(to Destination, fill func(*os.File) error) error {
	kind := safewrite.Kind{Noun: "an export that mathtree wrote", Recognises: checkpoint.IsExport}
	target, err := to.check(to.guard(s.paths...), kind)
	if err != nil {
		return fmt.Errorf("cannot export: %w", err)
	}
	if info, err := os.Stat(target); err == nil && !info.Mode().IsRegular() {
		return settings.Wrongf("cannot export to %s, which is a pipe or a device; name a file", to.Path)
	}
	return safewrite.Write(target, fill)
}

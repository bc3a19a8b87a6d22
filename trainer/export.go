package trainer

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/export"
	"mathtree/trainer/internal/folder"
	"mathtree/trainer/internal/output"
)

// Export is [Solver.ExportTo] without force.
func (s *Solver) Export(path string) error { return s.ExportTo(Destination{Path: path}) }

// ExportTo writes the model without the state of its training: as safetensors if the path ends in .safetensors, and as
// TorchScript, which [Open] reads too, if it ends in .pt or .pth.
func (s *Solver) ExportTo(to Destination) error {
	if strings.EqualFold(filepath.Ext(to.Path), ".safetensors") {
		return s.write(to, func(m checkpoint.Models, path string) error {
			return folder.Replace(path, func(file *os.File) error { return export.Safetensors(file, m.ForExport(), m.Rule) })
		})
	}
	if !namesTorchScript(to.Path) {
		return configError{fmt.Errorf("%s names no format; end it in .pt for TorchScript, or in .safetensors", to.Path)}
	}
	for _, member := range s.models.Members {
		if _, lack := member.Model.Script(); lack != nil {
			return configError{fmt.Errorf("cannot export TorchScript: %w; write the method Script, or export to .safetensors, which needs none", lack)}
		}
	}
	return s.SaveTo(to)
}

// SaveTo writes a checkpoint for [Open], whose path must end in .pt or .pth. Unlike [Solver.ExportTo], it takes a model that
// has no script, and so cannot run in Python.
func (s *Solver) SaveTo(to Destination) error {
	if !namesTorchScript(to.Path) {
		return configError{fmt.Errorf("%s is no name for a checkpoint; end it in .pt", to.Path)}
	}
	return s.write(to, checkpoint.Models.Save)
}

func namesTorchScript(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".pt" || extension == ".pth"
}

func (s *Solver) write(to Destination, save func(checkpoint.Models, string) error) error {
	kind := output.Kind{Noun: "an export that mathtree wrote", Recognises: checkpoint.IsExport}
	target, err := to.guard(s.paths...).CheckWritable(to.Path, kind)
	if err != nil {
		return fmt.Errorf("cannot export: %w", err)
	}
	if info, err := os.Stat(target); err == nil && !info.Mode().IsRegular() {
		return configError{fmt.Errorf("cannot export to %s, which is a pipe or a device; name a file", to.Path)}
	}
	models := checkpoint.Models{Rule: s.models.Rule}
	for _, member := range s.models.Members {
		member.Position, member.Config.Search = checkpoint.Position{}, s.search(member)
		models.Members = append(models.Members, member)
	}
	return save(models, target)
}

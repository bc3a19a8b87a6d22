package rundir

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"mathtree/internal/safewrite"
)

// A Point is one value of the curve that Tag names.
type Point struct {
	Tag   string
	Step  int
	Value float64
	Time  time.Time
}

// fileName takes a serial number. TensorBoard reads a folder's files in the order of their names.
const fileName = "events.out.tfevents.%06d.mathtree"

// WriteEvents makes a folder hold exactly these points. Give it all so far, the earlier ones as they were before.
//
// A running TensorBoard keeps the file open, and would never see one renamed over it. So this appends the bytes that
// the file lacks, which also completes a record that a killed process left half written. A file that holds anything
// else gives way to one with a later name.
func WriteEvents(dir string, points []Point) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	entries, err := fs.Glob(os.DirFS(dir), "events.out.tfevents.*.mathtree")
	if err != nil {
		return err
	}
	var wanted []byte
	if len(points) > 0 {
		wanted = encode(points)
	}
	serial := 0
	for i, name := range entries {
		if _, err := fmt.Sscanf(name, fileName, &serial); err != nil {
			continue
		}
		path := filepath.Join(dir, name)
		present, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if missing, ok := bytes.CutPrefix(wanted, present); ok && i == len(entries)-1 {
			return safewrite.Append(path, missing)
		}
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	if wanted == nil {
		return nil
	}
	return safewrite.Append(filepath.Join(dir, fmt.Sprintf(fileName, serial+1)), wanted)
}

package store

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"mathtree/internal/safewrite"
	"mathtree/trainer/internal/machine"
	"mathtree/trainer/internal/rundir"
)

// OtherBuild reports whether another program trained this run of a registered encoder or decoder, whose code may have
// changed since. A run that [Run.Trust] has accepted for this program does not count.
func (r Run) OtherBuild() bool {
	c, err := r.Config()
	if err != nil || !c.HasRegisteredPart() || !r.hasBegun() {
		return false
	}
	program, err1 := machine.Program()
	built, err2 := rundir.ReadProvenance(r.Dir)
	trusted, _ := os.ReadFile(r.Path(rundir.Trusted))
	isOther := func(s rundir.Start) bool { return s.Program != program }
	return string(trusted) != program+"\n" && (err1 != nil || err2 != nil || slices.ContainsFunc(built.Starts, isOther))
}

// hasBegun is false for a run that has saved nothing, and so starts afresh.
func (r Run) hasBegun() bool {
	return slices.ContainsFunc([]string{rundir.Last, rundir.Best, rundir.Result}, r.has)
}

// Trust accepts the run as this program's own.
func (r Run) Trust() error {
	if !r.OtherBuild() {
		return nil
	}
	program, err := machine.Program()
	if err != nil {
		return err
	}
	return safewrite.Write(r.Path(rundir.Trusted), safewrite.Bytes([]byte(program+"\n")))
}

// Discard makes the run new, and keeps its folder in the store's "replaced".
func (r Run) Discard() error {
	if !r.hasBegun() {
		return nil
	}
	for _, name := range []string{rundir.Claim, rundir.Lock} {
		held, err := rundir.Hold(r.Dir, name)
		if err != nil {
			return err
		}
		defer held.Close()
	}
	replaced := filepath.Join(filepath.Dir(r.Dir), "replaced")
	if err := os.MkdirAll(replaced, 0o777); err != nil {
		return err
	}
	for n := 1; ; n++ {
		kept := filepath.Join(replaced, fmt.Sprint(filepath.Base(r.Dir), "-", n))
		if _, err := os.Lstat(kept); err != nil {
			return os.Rename(r.Dir, kept)
		}
	}
}

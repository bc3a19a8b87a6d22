package experiment

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/rs/zerolog"

	"mathtree/trainer/experiment/internal/store"
	"mathtree/trainer/internal/rundir"
)

const progressInterval = 30 * time.Second

// errStopped is how a worker ends on a signal. That is no failure.
var errStopped = errors.New("its worker was told to stop; repeat the command to resume")

// A job is the work on one run, from its claim to its end.
type job struct {
	run
	claim   *rundir.Folder
	log     zerolog.Logger
	awaited sync.Once
}

// do leaves the reason for a failure in the run's folder. While another command has the run, it gives [rundir.ErrLocked].
func (j *job) do(ctx context.Context, program string, s slot) (err error) {
	if j.claim, err = j.folder.Claim(); errors.Is(err, rundir.ErrLocked) {
		j.awaited.Do(func() { j.log.Info().Msg("another command is training this run") })
		return err
	} else if err != nil {
		j.log.Error().Err(err).Msg("failed")
		return err
	}
	defer j.claim.Close()
	j.claim.Log = &j.log
	if found := j.folder.Inspect(); found.Finished() { // by whoever held the claim before
		return nil
	} else if err := found.Damage; err != nil && !errors.Is(err, fs.ErrNotExist) {
		j.log.Warn().Err(err).Msg("rebuilding the run's files from its checkpoints")
	}
	_ = j.claim.Remove(rundir.Failure) // a folder that cannot be written fails below
	j.log.Info().Str("variant", j.variant).Msg("started")
	started := time.Now()
	switch err = j.work(ctx, program, s); {
	case err == nil:
		j.log.Info().Stringer("took", time.Since(started).Round(time.Second)).Msg("finished")
	case ctx.Err() != nil || errors.Is(err, errStopped):
		j.log.Info().Int("epochs_done", j.folder.EpochsDone()).Msg("stopped")
	case j.claim.Check() != nil:
		return j.claim.Check()
	default:
		err = errors.Join(err, j.claim.Write(rundir.Failure, []byte(err.Error()+"\n")))
		j.log.Error().Err(err).Str("output", j.folder.Path(rundir.Output)).Msg("failed")
	}
	return err
}

func (j *job) work(ctx context.Context, program string, s slot) error {
	keys := s.place(j.run)
	// A table can take days, and a run on an edited file must not be stored under the name of the old one.
	switch name, err := new(store.Namer).Name(keys); {
	case err != nil:
		return err
	case name != j.Run:
		return errors.New("a data file, a model's folder or the build has changed since this run was planned; repeat the table's command")
	}
	execute := func(args ...string) error {
		command := exec.CommandContext(ctx, program, args...)
		command.Env = append(os.Environ(), "OMP_NUM_THREADS="+strconv.Itoa(keys.Train.Threads))
		return j.execute(command)
	}

	// A run that is trained already mends its files, or does nothing.
	if err := j.claim.Write(rundir.Recipe, []byte(keys.String())); err != nil {
		return err
	}
	if err := execute("train", "--out="+j.folder.Dir, "--", j.folder.Path(rundir.Recipe)); err != nil {
		return err
	}
	if j.folder.Part == "valid" {
		if err := j.validate(execute, keys.Train.Device); err != nil {
			return err
		}
	}
	if err := j.folder.Inspect().Damage; err != nil {
		return j.folder.BeyondRepair(err)
	}
	return nil
}

// validate has the predictions written elsewhere first, since eval never writes a run's own files.
func (j *job) validate(execute func(args ...string) error, device string) error {
	scratch, err := os.MkdirTemp("", "mathtree-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	path := filepath.Join(scratch, rundir.ValidPredictions)
	if err := execute("eval", "--split=valid", "--device="+device, "--predictions="+path, "--", j.folder.Dir); err != nil {
		return err
	}
	predictions, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := j.claim.Extend(rundir.ValidPredictions, predictions); err != nil {
		return err
	}
	return j.claim.Seal(rundir.ValidPredictions)
}

// execute runs a worker to its end. Its output goes to a file, which unlike a pipe outlasts this process.
func (j *job) execute(command *exec.Cmd) error {
	output, err := j.claim.Append(rundir.Output)
	if err != nil {
		return err
	}
	defer output.Close()
	earlier, _ := os.ReadFile(output.Name())
	command.Stdout, command.Stderr, command.ExtraFiles = output, output, []*os.File{j.claim.Held()}
	// Never SIGINT: the terminal sends its own, and on a second one the worker would exit without saving.
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	// If this process is killed, the worker saves and ends too. The kernel watches the thread that started it.
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	done := make(chan struct{})
	defer close(done)
	go j.showProgress(done)
	err = command.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		written, _ := os.ReadFile(output.Name())
		return reasonFor(exit, strings.TrimPrefix(string(written), string(earlier)))
	}
	return err
}

func (j *job) showProgress(done <-chan struct{}) {
	for shown := j.folder.EpochsDone(); ; {
		select {
		case <-done:
			return
		case <-time.After(progressInterval):
		}
		if epochs := j.folder.EpochsDone(); epochs > shown {
			shown = epochs
			j.log.Info().Str("epoch", fmt.Sprintf("%d/%d", epochs, j.Config.Train.Epochs)).Msg("training")
		}
	}
}

var stopSignals = []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGHUP}

// reasonFor prefers the worker's own last words.
func reasonFor(exit *exec.ExitError, output string) error {
	signal := syscall.Signal(exit.ExitCode() - 128)
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		signal = status.Signal()
	}
	const prefix = "\nmathtree: "
	switch at := strings.LastIndex("\n"+output, prefix); {
	case slices.Contains(stopSignals, signal):
		return errStopped
	case signal == syscall.SIGKILL:
		return errors.New("its worker was killed, perhaps for want of memory; repeat the command, with fewer jobs")
	case at >= 0:
		return errors.New(strings.TrimSpace(output[at+len(prefix)-1:]))
	}
	return fmt.Errorf("its worker ended with %w; see %s in its folder", exit, rundir.Output)
}

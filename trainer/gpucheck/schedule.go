package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"mathtree/cgo"
)

// An outcome is what a row's process says.
type outcome struct {
	Cells []string `json:"cells,omitempty"`
	Error string   `json:"error,omitempty"`
}

// run measures the rows of the chosen stages that have not passed yet, and prints the page.
func (k *kit) run(ctx context.Context, tables []table) error {
	r, err := openResults(k.out, k.setting, tables)
	if err != nil {
		return err
	}
	defer r.folder.Close()
	scratch, err := os.MkdirTemp("", "mathtree-check")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if !k.Small && k.Data != "math23k" {
		fmt.Fprintln(os.Stderr, "MATHTREE_DATA lacks some of Math23K's three files, so the synthetic corpus is used")
	}

	chosen := slices.DeleteFunc(slices.Clone(tables), func(t table) bool { return !slices.Contains(k.stages, t.stage) })
	tasks, err := r.plan(chosen)
	if err != nil {
		return err
	}
	errs := make([]error, len(tasks))
	sideBySide(ctx, k.jobs, tasks, func(i int) {
		started := time.Now()
		found := k.inProcess(ctx, tasks[i], scratch)
		if ctx.Err() == nil {
			errs[i] = r.record(tasks[i], found, time.Since(started))
		}
	})
	fmt.Print("\n", r.page())
	if left := slices.DeleteFunc(slices.Clone(tasks), func(t task) bool { return t.result.Passed }); len(left) > 0 {
		errs = append(errs, fmt.Errorf("rows that failed or were cut short: %d; repeat the command to run them again", len(left)))
	}
	return errors.Join(errs...)
}

// sideBySide starts the tasks in order, so many at once, but a timed one only alone.
func sideBySide(ctx context.Context, jobs int, tasks []task, run func(i int)) {
	var running sync.WaitGroup
	places := make(chan struct{}, jobs)
	for i, t := range tasks {
		if t.table.timed {
			running.Wait()
		}
		if places <- struct{}{}; ctx.Err() != nil {
			break
		}
		running.Go(func() { run(i); <-places })
		if t.table.timed {
			running.Wait()
		}
	}
	running.Wait()
}

func (k *kit) inProcess(ctx context.Context, t task, scratch string) (found outcome) {
	log, err := os.OpenFile(filepath.Join(k.out, t.result.log()), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return outcome{Error: err.Error()}
	}
	defer log.Close()
	threads := max(k.Cores/len(t.table.rows), 1)
	if t.table.timed {
		threads = k.Threads
	}
	ctx, cancel := context.WithTimeout(ctx, k.rowLimit)
	defer cancel()
	child := k.again(ctx, threads, "--row", t.result.Table+"/"+t.result.Row)
	child.Env, child.Stderr = append(child.Env, "TMPDIR="+scratch), log
	output, err := child.Output()
	if err != nil && ctx.Err() != nil {
		return outcome{Error: fmt.Sprintf("it took longer than --row-limit, %s", k.rowLimit)}
	} else if err == nil {
		output = bytes.TrimSpace(output)
		err = json.Unmarshal(output[bytes.LastIndexByte(output, '\n')+1:], &found) // a library may have printed before it
	}
	if err != nil {
		return outcome{Error: "its process died: " + err.Error()}
	}
	return found
}

// measureRow is the work of a row's process.
func (k *kit) measureRow() (found outcome) {
	err := errors.New("there is no row " + k.row)
	for _, t := range k.tables() {
		if i := slices.IndexFunc(t.rows, func(r row) bool { return t.title+"/"+r.name == k.row }); i >= 0 {
			err = cgo.Try(func() {
				dir := must(os.MkdirTemp("", "row"))
				defer os.RemoveAll(dir)
				found.Cells, err = t.rows[i].measure(dir)
				check(err)
			})
		}
	}
	if err != nil {
		found.Error = err.Error()
	}
	return found
}

// again is this command once more, with further arguments.
func (k *kit) again(ctx context.Context, threads int, args ...string) *exec.Cmd {
	c := command(ctx, k.program, slices.Concat(args, os.Args[1:])...)
	c.Env = append(os.Environ(), fmt.Sprint("OMP_NUM_THREADS=", threads))
	return c
}

// command dies with this process, however that ends, so that nothing is left on the device. Ctrl-C does not reach it.
func command(ctx context.Context, program string, args ...string) *exec.Cmd {
	c := exec.CommandContext(ctx, program, args...)
	c.Stderr, c.SysProcAttr = os.Stderr, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
	return c
}

var notInFileNames = regexp.MustCompile(`[^\pL\pN]+`)

func fileName(text string) string { return notInFileNames.ReplaceAllString(strings.ToLower(text), "-") }

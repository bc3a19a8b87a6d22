package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"mathtree/trainer/internal/rundir"
)

const resultsFile, pageFile, logFolder, lockFile = "results.json", "report.md", "logs", "check.lock"

// results are a folder's, over all the commands that have written to it.
type results struct {
	Setting  setting       `json:"setting"`
	Commands []*invocation `json:"commands"`
	Rows     []*result     `json:"rows"`

	folder *rundir.Folder
	tables []table
	saving sync.Mutex
}

type invocation struct {
	Line    string    `json:"line"`
	Started time.Time `json:"started"`
	Seconds float64   `json:"seconds"` // until its last result
}

type result struct {
	Table string `json:"table"`
	Row   string `json:"row"`
	outcome
	Passed  bool    `json:"passed"`
	Tries   int     `json:"tries"`
	Seconds float64 `json:"seconds"`
}

func (r *result) log() string {
	return filepath.Join(logFolder, fileName(r.Table+" "+r.Row)+".txt")
}

// A task is a row that is yet to pass.
type task struct {
	table  table
	result *result
}

func openResults(path string, now setting, tables []table) (r *results, err error) {
	if err := os.MkdirAll(filepath.Join(path, logFolder), 0o777); err != nil {
		return nil, err
	}
	now.Threads = 0 // which differ by row
	r = &results{Setting: now, tables: tables}
	if r.folder, err = rundir.Hold(path, lockFile); err != nil { // two checks would spoil each other's timings
		return nil, err
	}
	read := rundir.ReadJSON(r.folder.Path(resultsFile), r)
	switch isNew := errors.Is(read, fs.ErrNotExist) && !r.folder.Has(pageFile); {
	case !isNew && (read != nil || len(r.Commands) == 0 || slices.Contains(r.Commands, nil) || slices.Contains(r.Rows, nil)):
		err = fmt.Errorf("%s has a %s or a %s that this program cannot go on from; name another folder with --out", path, resultsFile, pageFile)
	case r.Setting != now:
		err = fmt.Errorf("%s has the results of %+v, and this is %+v; name another folder with --out", path, r.Setting, now)
	}
	if err != nil {
		r.folder.Close()
		return nil, err
	}
	return r, nil
}

// plan lists the new rows as not run, so that a page that was cut short shows what it lacks.
func (r *results) plan(tables []table) (tasks []task, err error) {
	for _, t := range tables {
		for _, row := range t.rows {
			i := slices.IndexFunc(r.Rows, func(known *result) bool { return known.Table == t.title && known.Row == row.name })
			if i < 0 {
				i, r.Rows = len(r.Rows), append(r.Rows, &result{Table: t.title, Row: row.name})
			}
			if !r.Rows[i].Passed {
				tasks = append(tasks, task{t, r.Rows[i]})
			}
		}
	}
	if len(tasks) == 0 {
		return nil, nil
	}
	r.Commands = append(r.Commands, &invocation{Line: strings.Join(append([]string{"check.sh"}, os.Args[1:]...), " "), Started: time.Now()})
	return tasks, r.save()
}

func (r *results) record(t task, found outcome, took time.Duration) error {
	r.saving.Lock()
	defer r.saving.Unlock()
	row, current := t.result, r.Commands[len(r.Commands)-1]
	row.outcome, row.Passed, row.Tries, row.Seconds = found, found.Error == "", row.Tries+1, took.Seconds()
	current.Seconds = time.Since(current.Started).Seconds()
	fmt.Fprintf(os.Stderr, "%4.0f s  %s: %s  %s  %s %s\n",
		current.Seconds, t.table.stage, row.Row, strings.Join(row.Cells, " "), row.verdict(), row.Error)
	return r.save()
}

func (r *results) save() error {
	write := r.folder.Write
	return errors.Join(rundir.WriteJSON(write, resultsFile, r), write(pageFile, []byte(r.page())))
}

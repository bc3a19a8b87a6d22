package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mathtree/internal/testkit"
)

type shownProblem struct {
	ID, Question, Equation, Fault string
	Numbers                       []float64
	Answer                        json.Number
}

func dataShow(t *testing.T, args string) (problems []shownProblem) {
	t.Helper()
	for line := range strings.Lines(output(t, "mathtree", strings.Fields("data show "+args)...)) {
		var p shownProblem
		check(t, json.Unmarshal([]byte(line), &p))
		problems = append(problems, p)
	}
	return problems
}

func TestAFileGivesItsOwnNumbersAndGoldOrAFault(t *testing.T) {
	testkit.Slow(t)
	t.Chdir("testdata/files")
	solved := []string{"[46 19] 46 + 19 = 65", "[84 7] 84 / 7 = 12", "[53 28] 53 - 28 = 25"}
	answered := []string{"[46 19]  = 65", "[84 7]  = 12", "[53 28]  = 25"}
	for args, want := range map[string][]string{
		"text-from-model-output.jsonl":                 answered,
		"answer-beside-flag.jsonl":                     answered,
		"equation-postfix.jsonl --equation-field expr": solved,
		"equation-token-list.jsonl --equation-field target_template": {
			"[46 19] 46.0 + 19.0 = 65", "[84 7] 84.0 / 7.0 = 12", "[53 28] 53.0 - 28.0 = 25",
		},
		"answer-in-response.jsonl --text-field m_query --answer-field response": {
			"= 8 bad: the equation contradicts the answer", "= 32 bad: the equation contradicts the answer", "21 + 13 = 34",
		},
		"answer-pair.jsonl":       slices.Repeat([]string{" =  bad: answer"}, 2),
		"table-dropped.jsonl":     {"[23 41]", "[6 9]", "[2021 57 2022 64 2021 2022]", "[4 11 3 2]"},
		"steps-with-commas.jsonl": {"(5829 - 5735) / 5735 = 0.01639", "(5829 - 5735) / 5735 = 0.01639", "(5829 - 5735) / 5735 = 0.016"},
		"units.xlsx":              slices.Repeat([]string{"= 10.25"}, 4),
		"formula.xlsx":            {"17 + 8 = 25", "12 - 6 = 6"},
		"date.parquet":            slices.Repeat([]string{` =  bad: "answer" holds a date`}, 2),
		"quotes.csv":              {" =  bad: a pair of stray quotes seems to join 4 rows", "12 - 2 = 10"},
	} {
		var got []string
		for _, p := range dataShow(t, args) {
			line := fmt.Sprintf("%v %s = %s", p.Numbers, p.Equation, p.Answer)
			if _, reason, bad := strings.Cut(p.Fault, "problem "+p.ID+": "); bad {
				line += " bad: " + reason
			}
			got = append(got, line)
		}
		matches := func(line, part string) bool {
			return strings.Contains(line, part) && strings.Contains(line, "bad:") == strings.Contains(part, "bad:")
		}
		if !slices.EqualFunc(got, want, matches) {
			t.Errorf("%s gives %q, want %q", args, got, want)
		}
	}
	failure(t, 1, `"response" may hold the answers`, plainly, "data", "show", "answer-in-response.jsonl", "--text-field", "m_query")
}

func TestAPartIsShownAsTrainCutsIt(t *testing.T) {
	testkit.Slow(t)
	t.Chdir(t.TempDir())
	var problems []map[string]any
	for _, p := range dataShow(t, "synthetic --split valid")[:60] {
		problems = append(problems, map[string]any{"id": p.ID, "question": p.Question, "equation": p.Equation})
	}
	writeLines(t, "mine.jsonl", problems)
	for flags, keys := range map[string]string{"--split test": "", "--fold 3": "--set data.split=folds --set data.fold=3"} {
		run := t.TempDir()
		output(t, "mathtree", strings.Fields("train retrieval-jaccard --set data.train=mine.jsonl --out "+run+" "+keys)...)
		tested, shown := linesIn[struct{ ID string }](t, filepath.Join(run, "predictions.jsonl")), dataShow(t, "mine.jsonl "+flags)
		if len(shown) == 0 || !slices.EqualFunc(tested, shown, func(a struct{ ID string }, b shownProblem) bool { return a.ID == b.ID }) {
			t.Errorf("%s shows %v, and train tests on %v", flags, shown, tested)
		}
	}
}

func TestASmallFileCannotFillTheMemory(t *testing.T) {
	capped := `ulimit -v 6000000; exec mathtree "$@"`
	for _, name := range []string{"pq-list.parquet", "pq-strs.parquet"} {
		failure(t, 1, "it unpacks to more than 256 MiB", capped, "data", "check", "testdata/files/"+name)
	}
	for item, want := range map[string]string{"<a/>": "tags and attributes of XML", ",,,,": "commas and other separators"} {
		var million bytes.Buffer
		writer := gzip.NewWriter(&million)
		_, err := writer.Write(bytes.Repeat([]byte(item), 1_000_000))
		check(t, err)
		check(t, writer.Close())
		path := filepath.Join(t.TempDir(), "bomb.gz")
		check(t, os.WriteFile(path, bytes.Repeat(million.Bytes(), 9), 0o666))
		failure(t, 1, want, capped, "data", "check", path)
	}
}

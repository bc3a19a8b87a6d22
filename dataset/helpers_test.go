package dataset

import (
	"flag"
	"fmt"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"mathtree/dataset/internal/gold"
	"mathtree/dataset/internal/numerals"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func standardConfig(name string) Config {
	return Config{Name: name, Split: "standard", MinWordCount: 5, MinConstantCount: 5}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func checkEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmp.Transformer("value", func(r *big.Rat) string { return fmt.Sprint(r) })); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func checkError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("error %v, want one with %q", err, want)
	}
}

func problem(segmented, equation string) Problem {
	p := must(readSegmented(segmented))
	p.Fault = p.setSolution(gold.Record{Equation: equation})
	return p
}

func ids(problems []Problem) []string {
	var ids []string
	for _, p := range problems {
		ids = append(ids, p.ID)
	}
	return ids
}

func writtenNumbers(p Problem) []string {
	var written []string
	for _, number := range p.Numbers {
		written = append(written, p.Tokens[number.Position])
	}
	return written
}

func usesRepeatedNumber(e Example) bool {
	return slices.ContainsFunc(e.Target, func(accepted []int) bool { return len(accepted) > 1 })
}

func writeFile(t *testing.T, folder, name, content string) string {
	t.Helper()
	if err := os.MkdirAll(folder, 0o755); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// externalFile finds a file that the repository does not ship, or skips the test.
func externalFile(t *testing.T, variable, name string) string {
	t.Helper()
	skipIfShort(t)
	path := filepath.Join(os.Getenv(variable), name)
	if _, err := os.Stat(path); err != nil || os.Getenv(variable) == "" {
		t.Skipf("set %s to a folder that holds %s", variable, name)
	}
	return path
}

func needSet(t *testing.T, name string) {
	t.Helper()
	set, _ := findSet(name)
	for _, file := range set.files {
		externalFile(t, "MATHTREE_DATA", set.path("", file))
	}
}

func partIDs(s *Splits) [][]string { return [][]string{ids(s.Train), ids(s.Valid), ids(s.Test)} }

func partSizes(s *Splits) []int { return []int{len(s.Train), len(s.Valid), len(s.Test)} }

// summary is a problem on one line: id | tokens | equation | answer, or else its fault.
func summary(p Problem) string {
	if p.Fault != nil {
		return p.Fault.Error()
	}
	return strings.Join([]string{p.ID, strings.Join(p.Tokens, " "), p.Equation.String(), p.Answer.RatString()}, " | ")
}

func summaries(problems []Problem) (lines []string) {
	for _, p := range problems {
		lines = append(lines, summary(p))
	}
	return lines
}

func readSegmented(text string) (Problem, error) { return tokenize(text, strings.Fields) }

func missedQuantities(text string) (quantities []string) {
	p, _ := readText(text, numerals.Typed|numerals.Doubting)
	for _, miss := range p.misses {
		quantities = append(quantities, miss.Quantity)
	}
	return quantities
}

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("skipped: slow")
	}
}

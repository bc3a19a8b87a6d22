package safewrite

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"mathtree/internal/testkit"
)

func TestWritersOfOneFolderTakeTurns(t *testing.T) {
	dir := t.TempDir()
	ledger := Ledger(filepath.Join(dir, ".ledger"))
	names := []string{"a", "b", "c", "inner/d"}
	for range 10 {
		var writers sync.WaitGroup
		for writer := range 6 {
			writers.Go(func() {
				files := map[string][]byte{}
				for _, name := range names {
					files[name] = fmt.Append(nil, writer)
				}
				if err := (Guard{}).PlaceAll(ledger, Kind{"ours", ledger.Lists}, files); err != nil {
					t.Error(err)
				}
			})
		}
		writers.Wait()
		authors := map[string]bool{}
		for _, name := range names {
			content, err := os.ReadFile(filepath.Join(dir, name))
			testkit.Check(t, err)
			authors[string(content)] = true
		}
		if len(authors) != 1 {
			t.Fatalf("the files are by %v", authors)
		}
	}
}

package audit

import (
	"errors"
	"fmt"
	"maps"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"mathtree/dataset"
)

func TestFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, rows := range map[string]string{
		"a": "Add 2 to 3.,2+3,5\nadd two to 3,2+3,6\nRedo 4.,4+4*1,8\nHalve 4.,4/,2\n",
		"b": "Add 7 to 1.,7+1,8\nRedo 4!,4*2,8\n",
	} {
		if err := os.WriteFile(name, []byte("question,equation,answer\n"+rows), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := Of(dataset.Config{MinConstantCount: 1}, "a", "b")
	if err != nil {
		t.Fatal(err)
	}
	want := &Report{
		Total: 6, Usable: 3, Mismatched: 1, Repeated: 2,
		Parts: []Part{
			{Name: "a", Total: 4, Usable: 2},
			{Name: "b", Total: 2, Usable: 1, Leaked: []string{"1", "2"}, LeakedWhole: []string{"2"}, CopiedFrom: map[string]int{"a": 1}},
		},
		Tokens: Spread{23. / 6, 5, 5}, Numbers: Spread{1.5, 2, 2},
		TreeSize: Spread{3.4, 5, 5}, TreeDepth: Spread{2.2, 3, 3},
		Constants:     map[string]int{"1": 1},
		Faulty:        []Finding{{Part: "a", ID: "2"}, {Part: "a", ID: "4"}},
		Inexpressible: []Finding{{Part: "b", ID: "2"}},
		Mismatches:    []Finding{{Part: "a", ID: "2"}},
	}
	options := cmp.Options{
		cmpopts.EquateEmpty(), cmpopts.IgnoreUnexported(Part{}), cmpopts.IgnoreFields(Finding{}, "Reason"),
		cmpopts.IgnoreFields(Part{}, "Source"),
	}
	if diff := cmp.Diff(want, got, options); diff != "" {
		t.Errorf("report (-want +got):\n%s", diff)
	}
}

func TestAFileAgainstASet(t *testing.T) {
	config := dataset.Config{Name: "synthetic", Split: "standard", MinConstantCount: 5}
	splits, err := dataset.Load(config)
	if err != nil {
		t.Fatal(err)
	}
	rows := "question\tanswer\nAdd 2 to 3.\t5\n"
	for _, p := range slices.Concat(splits.Train[:20], splits.Test[:3]) {
		rows += strings.Join(p.Tokens, " ") + "\t1\n"
	}
	path := filepath.Join(t.TempDir(), "copies.tsv")
	if err := os.WriteFile(path, []byte(rows), 0o644); err != nil {
		t.Fatal(err)
	}
	report, err := Of(config, "synthetic", path)
	if err != nil {
		t.Fatal(err)
	}
	if file := report.Parts[3]; len(file.LeakedWhole) != 23 || !maps.Equal(file.CopiedFrom, map[string]int{"train": 20, "test": 3}) {
		t.Errorf("the file's part is %+v", file)
	}
}

// Checkpoints hold these, so a change would hide every leak from those already written.
func TestFingerprintsNeverChange(t *testing.T) {
	problem := dataset.Problem{Tokens: []string{"Add", "2", "."}, Numbers: []dataset.Number{{Position: 1, Value: big.NewRat(2, 1)}}}
	// The first 5 bytes of the SHA-256 of "add#", then the first 3 of that of "2".
	if got := (Fingerprints{}).With([]dataset.Problem{problem}); !slices.Equal(got, Fingerprints{0xede6aa5b30d4735e}) {
		t.Errorf("the fingerprint is %x", got)
	}
}

func TestRealSets(t *testing.T) {
	if testing.Short() {
		t.Skip("skipped: slow")
	}
	for name, want := range map[string]string{
		"math23k":  "23162 problems, 23158 usable, 5 mismatched; leaked [0 77 82]",
		"allarith": "831 problems, 831 usable, 0 mismatched; leaked [0 0 2 0 2]",
		"mawps":    "1920 problems, 1902 usable, 14 mismatched; leaked [129 110 112 119 115]",
		"asdiv-a":  "1217 problems, 1217 usable, 1 mismatched; leaked [0 0 0 0 0]",
		"svamp":    "4138 problems, 4120 usable, 15 mismatched; leaked [0 0]",
	} {
		t.Run(name, func(t *testing.T) {
			r, err := Of(dataset.Config{Split: "standard", MinConstantCount: 5}, name)
			if errors.Is(err, dataset.ErrAbsent) {
				t.Skip("it is not under MATHTREE_DATA")
			} else if err != nil {
				t.Fatal(err)
			}
			var leaked []int
			for _, part := range r.Parts {
				leaked = append(leaked, len(part.Leaked))
			}
			got := fmt.Sprintf("%d problems, %d usable, %d mismatched; leaked %v",
				r.Total, r.Usable, r.Mismatched, leaked)
			if got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

package rundir

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"mathtree/internal/testkit"
)

var points = []Point{
	{"loss", 0, 2.5, time.Unix(1700000000, 0)},
	{"准确率", 0, 0, time.Unix(1700000000, 0)},
	{"loss", 300, -0.125, time.Unix(1700000001, 5e8)},
	{"loss", 1 << 40, 1024, time.Unix(1700000002, 0)},
}

func onlyFile(t *testing.T, dir string) string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil || len(entries) != 1 {
		t.Fatalf("the folder holds %v (%v), want one file", entries, err)
	}
	return filepath.Join(dir, entries[0].Name())
}

func TestTensorBoardReadsEachPointOnce(t *testing.T) {
	atOnce, growing, rewound := t.TempDir(), filepath.Join(t.TempDir(), "tb"), t.TempDir()
	testkit.Check(t, WriteEvents(atOnce, points))
	for _, count := range []int{0, 1, 3, 3, 4} {
		testkit.Check(t, WriteEvents(growing, points[:count]))
	}
	testkit.Check(t, WriteEvents(rewound, append(slices.Clone(points), Point{Tag: "stale", Time: time.Now()})))
	testkit.Check(t, WriteEvents(rewound, points))

	want := map[string][]testkit.Scalar{
		"loss": {
			{Step: 0, Value: 2.5, Time: 1700000000},
			{Step: 300, Value: -0.125, Time: 1700000001.5},
			{Step: 1 << 40, Value: 1024, Time: 1700000002},
		},
		"准确率": {{Time: 1700000000}},
	}
	got := testkit.Scalars(t, atOnce, growing, rewound)
	if diff := cmp.Diff([]map[string][]testkit.Scalar{want, want, want}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnOpenReaderSeesTheRestWhereverAWriteWasCut(t *testing.T) {
	dir, whole := t.TempDir(), encode(points)
	testkit.Check(t, WriteEvents(dir, points))
	for cut := range len(whole) {
		testkit.Check(t, os.Truncate(onlyFile(t, dir), int64(cut)))
		reader, err := os.Open(onlyFile(t, dir))
		testkit.Check(t, err)
		before, _ := io.ReadAll(reader)
		testkit.Check(t, WriteEvents(dir, points))
		after, _ := io.ReadAll(reader)
		reader.Close()
		if !bytes.Equal(append(before, after...), whole) {
			t.Fatalf("cut at %d: the reader got %d and %d bytes of %d", cut, len(before), len(after), len(whole))
		}
	}
}

func TestADamagedFileGivesWayToALaterOne(t *testing.T) {
	dir := t.TempDir()
	testkit.Check(t, WriteEvents(dir, points))
	damaged := onlyFile(t, dir)
	testkit.Check(t, os.WriteFile(damaged, make([]byte, 50), 0o666))
	testkit.Check(t, WriteEvents(dir, points))
	fresh := onlyFile(t, dir)
	if content, _ := os.ReadFile(fresh); fresh <= damaged || !bytes.Equal(content, encode(points)) {
		t.Errorf("%s, of %d bytes, follows %s", fresh, len(content), damaged)
	}
}

func TestOtherProgramsEventsAreKept(t *testing.T) {
	dir := t.TempDir()
	theirs := filepath.Join(dir, "events.out.tfevents.1700000000.host")
	testkit.Check(t, os.WriteFile(theirs, []byte("theirs"), 0o666))
	testkit.Check(t, WriteEvents(dir, points))
	testkit.Check(t, WriteEvents(dir, nil))
	if left := onlyFile(t, dir); left != theirs {
		t.Errorf("%s is left", left)
	}
	testkit.WantError(t, WriteEvents(theirs, points), "not a directory")
}

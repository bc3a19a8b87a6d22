package rundir

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mathtree/internal/testkit"
)

func TestRecordsWithoutSealsGetThemIfTheyAgree(t *testing.T) {
	const right, wrong = `{"correct":true}` + "\n", `{"correct":false}` + "\n"
	const best, later = `{"best":true,"valid_accuracy":0.75}` + "\n", "{}\n"
	records := map[string]string{
		Meta: `{"format":1,"data_sha256":{}}`, Metrics: best + later,
		Predictions: right + wrong, ValidPredictions: right + right + right + wrong,
		Result: `{"correct":1,"total":2,"accuracy":0.5,"epochs":2,"best_epoch":1,"valid_accuracy":0.75}`,
	}
	written := func(edited, content string) (dir string) {
		dir = t.TempDir()
		for name, own := range records {
			testkit.Check(t, os.WriteFile(filepath.Join(dir, name), []byte(own), 0o666))
		}
		testkit.Check(t, os.WriteFile(filepath.Join(dir, edited), []byte(content), 0o666))
		return dir
	}
	for _, c := range [][3]string{
		{Meta, "junk", Meta},
		{Metrics, best, Metrics},
		{Metrics, later + best, Metrics},
		{Result, strings.Replace(records[Result], "0.75", "0.95", 1), Metrics},
		{Predictions, right, Predictions},
		{Predictions, right + right, Predictions},
		{ValidPredictions, right + wrong, ValidPredictions},
		{Result, "", Result},
		{Result, strings.Replace(records[Result], "0.5", "0.9", 1), Predictions},
	} {
		dir := written(c[0], c[1])
		testkit.WantError(t, Inspect(dir, ValidPredictions).Damage, c[2]+" is damaged")
		if Has(dir, sealOf(Result)) {
			t.Errorf("a run whose %s holds %q is sealed", c[0], c[1])
		}
	}

	dir := written("notes.txt", "mine")
	if found := Inspect(dir, ValidPredictions); !found.Finished() {
		t.Fatalf("a whole run gives %+v", found)
	}
	testkit.Check(t, os.WriteFile(filepath.Join(dir, Predictions), []byte(wrong+right), 0o666))
	testkit.WantError(t, Inspect(dir).Damage, Predictions+" is damaged") // which only the seal can tell
}

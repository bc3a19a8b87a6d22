package dataset

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnswersAsLanguageModelsWriteThem(t *testing.T) {
	problem, err := readText("Add 3 and 2.", false, LatestReading)
	if err != nil {
		t.Fatal(err)
	}
	for written, want := range map[string]string{"12.": "12", "3 + 2 = 4.": "4", "x = 3 - 2": "1", "3,5": "7/2", "[3,5]": "none"} {
		got := "none"
		if answered, err := problem.As(Prediction{Answer: written, Expression: written}); err == nil {
			got = answered.Answer.RatString()
		}
		if got != want {
			t.Errorf("%s is read as %s, and not %s", written, got, want)
		}
	}
}

func TestTheDatasOwnAnswerIsNoPrediction(t *testing.T) {
	file := filepath.Join(t.TempDir(), "replies.jsonl")
	if err := os.WriteFile(file, []byte(`{"id": 1, "question": "Add 3 and 2.", "equation": "3+2", "answer": 5, "output": "0"}`), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, _, err := ReadPredictions(file, "", ""); err == nil || !strings.Contains(err.Error(), "probably the data's own") {
		t.Errorf("the error is %v", err)
	}
	if predictions, _, err := ReadPredictions(file, "output", ""); err != nil || predictions[0].Answer != "0" {
		t.Errorf("with its field named, it gives %+v, %v", predictions, err)
	}
}

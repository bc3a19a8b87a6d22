package dataset

import (
	"math"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

var (
	standardSplit = sync.OnceValues(func() (*Splits, error) { return Load(standardConfig("math23k")) })
	wholeMath23K  = sync.OnceValues(func() ([]Problem, error) { return ReadFile(math23kPath()) })
)

func math23kPath() string {
	return filepath.Join(os.Getenv("MATHTREE_DATA"), "math23k", "Math_23K.json")
}

func readMath23K(t *testing.T) []Problem {
	t.Helper()
	needSet(t, "math23k")
	return slices.Clone(must(wholeMath23K()))
}

func loadStandardSplit(t *testing.T) *Splits {
	t.Helper()
	needSet(t, "math23k")
	return must(standardSplit())
}

func expectedLines(t *testing.T, name string) []string {
	t.Helper()
	content := must(os.ReadFile(externalFile(t, "MATHTREE_EXPECTED", name)))
	return strings.Split(strings.TrimSpace(string(content)), "\n")
}

// checkValue compares with a value printed to 12 digits, or with "invalid".
func checkValue(t *testing.T, id string, got *big.Rat, want string) {
	t.Helper()
	if got == nil || want == "invalid" {
		checkEqual(t, "problem "+id+" has no value", got == nil, want == "invalid")
		return
	}
	value, _ := got.Float64()
	if math.Abs(value-must(strconv.ParseFloat(want, 64))) > 1e-11*math.Abs(value) {
		t.Errorf("problem %s: value %v, want %s", id, value, want)
	}
}

func TestMath23KValues(t *testing.T) {
	rows, problems := expectedLines(t, "math23k_values.tsv")[1:], readMath23K(t)
	if len(rows) != 23_162 || len(problems) != 23_162 {
		t.Fatalf("%d problems and %d expected values, want 23162 of each", len(problems), len(rows))
	}
	for i, p := range problems {
		want := strings.Split(rows[i], "\t") // id, equation's value, answer, whether they agree
		p.set = "math23k"                    // which is judged by the papers' rule
		value, _ := p.Equation.Eval()
		checkValue(t, p.ID, value, want[1])
		checkValue(t, p.ID, p.Answer, want[2])
		if p.ID != want[0] || p.SolvedBy(value) != (want[3] == "yes") {
			t.Errorf("problem %s: solved is %t, want the row %q", p.ID, p.SolvedBy(value), want)
		}
	}
}

func TestMath23KStandardSplit(t *testing.T) {
	s := loadStandardSplit(t)
	checkEqual(t, "sizes", []int{len(s.Train), len(s.Valid), len(s.Test)}, []int{21_162, 1000, 1000})
	all := ids(slices.Concat(s.Train, s.Valid, s.Test))
	slices.Sort(all)
	checkEqual(t, "distinct ids", len(slices.Compact(all)), 23_162)
	checkEqual(t, "hash", s.Hashes["Math_23K.json"], "efe5e761b92c3329e3504e1e97e2f84abd9a409330448ad89f404d4b1f39e986")
}

func TestMath23KFolds(t *testing.T) {
	problems := readMath23K(t)
	var tested []string
	for fold, size := range []int{4632, 4632, 4632, 4632, 4634} {
		train, test := holdOutFold(problems, fold, 5)
		checkEqual(t, "test size", len(test), size)
		if !slices.Equal(slices.Insert(ids(train), len(tested), ids(test)...), ids(problems)) {
			t.Errorf("fold %d does not train on exactly the other problems", fold)
		}
		checkEqual(t, "constants", BuildVocabulary(train, standardConfig("math23k")).Constants, []string{"1", "3.14"})
		tested = append(tested, ids(test)...)
	}
}

func TestMath23KTargets(t *testing.T) {
	s := loadStandardSplit(t)
	v := BuildVocabulary(s.Train, standardConfig("math23k"))
	checkEqual(t, "constants", v.Constants, []string{"1", "3.14"})
	checkEqual(t, "words", len(v.Words), 3926)
	var unusable []string
	repeated := 0
	for _, p := range slices.Concat(s.Train, s.Valid, s.Test) {
		example, err := v.Encode(p)
		if err != nil {
			unusable = append(unusable, p.ID)
			continue
		}
		checkTargetSolves(t, v, p)
		if usesRepeatedNumber(example) {
			repeated++
		}
		if !slices.Equal(v.Reread([]Problem{p})[0].Tokens, p.Tokens) && slices.ContainsFunc(p.Tokens, isChineseWord) {
			t.Errorf("problem %s: Reread cuts segmented text anew", p.ID)
		}
	}
	checkEqual(t, "unusable problems", unusable, []string{"5728", "15840", "17520", "22279"})
	checkEqual(t, "problems that use a repeated number", repeated, 156)
}

// wordSpans lists where each token starts and ends, in bytes.
func wordSpans(tokens []string) (spans [][2]int) {
	end := 0
	for _, token := range tokens {
		spans, end = append(spans, [2]int{end, end + len(token)}), end+len(token)
	}
	return spans
}

func TestMath23KRawTextIsCutLikeItsSegmentedText(t *testing.T) {
	s := loadStandardSplit(t)
	counted := BuildVocabulary(s.Train, standardConfig("math23k"))
	raw := map[string]Problem{}
	problems, _, err := Config{Fields: Fields{Text: "original_text"}, Reading: 1}.ReadFile(math23kPath())
	for _, p := range must(problems, err) {
		raw[p.ID] = p
	}
	for v, wantF1 := range map[*Vocabulary]float64{counted: 0.97, must(NewVocabulary(counted.Words, nil)): 0.94} {
		shared, words, alike := 0, 0, 0
		for _, p := range s.Valid {
			cut := v.Reread([]Problem{raw[p.ID]})[0]
			checkEqual(t, p.ID+" numbers", writtenNumbers(cut), writtenNumbers(p))
			gold := wordSpans(p.Tokens)
			isWrong := func(span [2]int) bool { return !slices.Contains(gold, span) }
			shared += len(slices.DeleteFunc(wordSpans(cut.Tokens), isWrong))
			if words += len(p.Tokens) + len(cut.Tokens); slices.Equal(cut.Tokens, p.Tokens) {
				alike++
			}
		}
		f1 := 2 * float64(shared) / float64(words)
		t.Logf("with %d counts: word F1 %.1f%%, %d texts alike", len(v.ChineseCounts), 100*f1, alike)
		if f1 < wantF1 {
			t.Errorf("word F1 is %.4f, want %v", f1, wantF1)
		}
	}
}

func TestFewMath23KTextsMissAQuantity(t *testing.T) {
	missed := 0
	for _, p := range loadStandardSplit(t).Valid {
		if missedQuantities(strings.Join(p.Tokens, "")) != nil {
			missed++
		}
	}
	if missed > 15 {
		t.Errorf("%d of 1,000 validation texts would get a warning", missed)
	}
}

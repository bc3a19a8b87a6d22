package bert

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"mathtree/internal/testkit"
)

var models = []string{"FacebookAI/roberta-base", "google-bert/bert-base-chinese", "sentence-transformers/all-MiniLM-L6-v2"}

type request struct {
	Path  string
	Texts []string
}

// ask calls a function of testdata/tokenizers_reference.py.
func ask[Answer any](t *testing.T, function string, input any) (answer Answer) {
	t.Helper()
	testkit.Slow(t)
	const build = "../../../cgo/build/"
	if _, err := os.Stat(build + "readers/beside-torch/transformers"); err != nil {
		t.Skip("skipped: needs Python's transformers, which `make test` sets up")
	}
	var complaints bytes.Buffer
	command := exec.Command(build+"python", "testdata/tokenizers_reference.py", function)
	command.Env = append(os.Environ(), "TOKENIZERS_PARALLELISM=false",
		"PYTHONPATH="+must(filepath.Abs(build+"readers/beside-torch"))+":"+os.Getenv("PYTHONPATH"))
	command.Stdin, command.Stderr = bytes.NewReader(must(json.Marshal(input))), &complaints
	output, err := command.Output()
	if err == nil {
		err = json.Unmarshal(output, &answer)
	}
	if err != nil {
		t.Fatalf("tokenizers_reference.py %s: %v\n%s", function, err, &complaints)
	}
	return answer
}

var (
	folders     = map[string]string{}
	downloading sync.Mutex
)

func download(t *testing.T, model string) (folder string) {
	t.Helper()
	downloading.Lock()
	defer downloading.Unlock()
	if folders[model] == "" {
		answer := ask[struct{ Folder, Problem string }](t, "download", model)
		if answer.Problem != "" {
			t.Skipf("skipped: needs the tokenizer of %s, which `make test` downloads when it is online: %s", model, answer.Problem)
		}
		folders[model] = answer.Folder
	}
	return folders[model]
}

// restored is a folder's tokenizer as a checkpoint gives it back.
func restored(folder string) (tokenizer *Tokenizer) {
	tokenizer = new(Tokenizer)
	return must(tokenizer, json.Unmarshal(must(json.Marshal(must(LoadTokenizer(folder)))), tokenizer))
}

func compareTokens(t *testing.T, texts []string, encode func(string) []int, want [][]int) {
	t.Helper()
	wrong := 0
	for i, text := range texts {
		if got := encode(text); !slices.Equal(got, want[i]) {
			if wrong++; wrong <= 5 {
				t.Errorf("%+.200q gives %v, want %v", text, got, want[i])
			}
		}
	}
	if wrong > 0 || len(texts) == 0 {
		t.Errorf("%d of %d texts differ", wrong, len(texts))
	}
}

// hostile gives awkward texts, and random jumbles of their characters.
func hostile(jumbles int) []string {
	texts := []string{
		"", " ", "  ", "a ", " a", "a  b   c \n d\n\n e\t\tf \r\n", "a\u00a0b \u00a0c\u3000 \u2003d\u2028e\u0085f\v\f\x1c\u180e",
		"Café naïve ÅNGSTRÖM cafe\u0301 \u0301 a\u0323\u0307\u0301 Việt", "İstanbul ıI İ", "ΟΔΟΣ Σ οδός ΐ", "Straße ẞ ǅ ﬁ K Ω",
		"한국어 값 가힣 \u1112\u1161\u11ab", "がぱ ｶﾞ 々〇", "小明有１７个苹果，（１／２）。 \uf900\U0002f800 𠀀\U0002b820\U0002b920", "हिन्दी مَرْحَبًا ภาษาไทย",
		"👩‍👩‍👧 👍🏽 ❤️ 🇫🇷", "\x00", "a\x00b\x01\x7f\u00ad\u200b\ufeff\ufffd\ue000\U0010ffff\u0378c",
		"it's I'M we'll've 'd ''s they're don't 'tis o'clock it’s 're'", "$3.50+2^3=x_1 <≠> ½ x² Ⅷ ٣ 1,000% `~|\\\" \u1fef\u037e…—",
		"[CLS] [SEP][MASK] [UNK] <s></s> <mask> <unk> ##s ## Ġ #version",
		strings.Repeat("a", 100), strings.Repeat("a", 101), strings.Repeat("é", 100), strings.Repeat("я", 101), strings.Repeat("한", 34),
		strings.Repeat("!", 77), strings.Repeat("0", 77), strings.Repeat(" ", 77) + "a",
	}
	characters, random := []rune(strings.Join(texts[:len(texts)-8], " ")), rand.New(rand.NewPCG(1, 2))
	for range jumbles {
		var jumble []rune
		for range 1 + random.IntN(6) {
			start := random.IntN(len(characters) - 3)
			jumble = append(jumble, characters[start:start+1+random.IntN(3)]...)
		}
		texts = append(texts, string(jumble))
	}
	return texts
}

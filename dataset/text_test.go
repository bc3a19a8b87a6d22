package dataset

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mathtree/dataset/internal/numerals"
)

func readAs(text string, segmented bool, reading int) (Problem, error) {
	return readText(text, Config{Reading: reading}.settings(segmented))
}

func TestSegmentedTextSplitsOnlyOnSpacesAndNumbers(t *testing.T) {
	for text, want := range map[string]string{
		"高  145cm\u3000, it's": "高|145|cm|,|it's",
		"Kg4.5元 台.19寸 3.":      "Kg|4.5|元|台.|19|寸|3|.",
		"(1/5)5 1(5/6) 12.5%":  "(1/5)|5|1(5/6)|12.5%",
		"2(1/00) 3.5(1/2) 2/6": "2|(|1|/|00|)|3.5|(1/2)|2|/|6",
		"1,200 ２５":             "1|,|200|２５",
	} {
		checkEqual(t, text, strings.Join(must(readSegmented(text)).Tokens, "|"), want)
	}
}

func TestParseText(t *testing.T) {
	v := must(NewVocabulary(strings.Fields("<unk> <num> 小明 苹果 苹果树 多少"), nil))
	for text, want := range map[string]string{
		"\uFEFFMia's 17 apples, (red).": "Mia|'|s|17|apples|,|(|red|)|.",
		"$3.50, $.50 or 1,200,000.5?":   "$|3.50|,|$|0.50|or|1200000.5|?",
		"1,2,3 and (1, 2345)":           "1|,|2|,|3|and|(|1|,|2345|)",
		"It ends.5 begin; 2½ cups":      "It|ends|.|5|begin|;|2(1/2)|cups",
		"１，２００和３．５％和139，143":            "1200|和|3.5%|和|139|，|143",
		"小明有17棵苹果树，多少kg苹果？":             "小明|有|17|棵|苹果树|，|多少|kg|苹果|？",
		"小明 有苹果树和苹果树 17个":               "小明|有|苹果树|和|苹果树|17|个",
		"小明有5个苹果 梨3个 共几个":               "小明|有|5|个|苹果|梨|3|个|共|几|个",
		"Zoë has forty-two; I don't":    "Zoë|has|42|;|I|don|'|t",
		"小 明 有苹果 17 个，":                 "小|明|有苹果|17|个，",
	} {
		checkEqual(t, text, strings.Join(must(v.ParseText(text)).Tokens, "|"), want)
	}
	for text, want := range map[string]string{
		" \n":                     "empty",
		"the 1234,567":            `cannot read "1234,567"`,
		"\xd0\xa1\xc3":            "UTF-8",
		strings.Repeat("字", 2001): "2000 tokens",
		strings.Repeat("1 ", 101): "100 numbers",
		strings.Repeat("a", 1e6):  "100000 bytes",
		strings.Repeat("1", 301):  "300 characters",
	} {
		_, err := v.ParseText(text)
		checkError(t, err, want)
	}
	must(v.ParseText(strings.Repeat("1 ", 100) + strings.Repeat("a ", 1900)))
}

func vocabularyOf(segmented ...string) *Vocabulary {
	var train []Problem
	for _, text := range segmented {
		train = append(train, problem(text, "1"))
	}
	return BuildVocabulary(train, Config{MinWordCount: 1})
}

func TestFilesAndTypedTextsAreCutAlike(t *testing.T) {
	const text = "小明有17个苹果,还剩多少?"
	for want, v := range map[string]*Vocabulary{
		"小明 有 17 个 苹果 ， 还 剩 多少 ？":    vocabularyOf("小明 有 个 苹果 ， 还 剩 多少 ？", "小明 有 个 苹果 ， 还 剩 多少 ？"),
		"小 明 有 17 个 苹 果 , 还 剩 多 少 ?": vocabularyOf("小 明 有 个 苹 果 , ， 还 剩 多 少"),
	} {
		var restored *Vocabulary
		if err := json.Unmarshal(must(json.Marshal(v)), &restored); err != nil {
			t.Fatal(err)
		}
		checkEqual(t, "counts", restored.ChineseCounts, v.ChineseCounts)
		fromFile := restored.Reread(must(readContent(t, `{"question": "`+text+`", "equation": "17"}`)))[0]
		checkEqual(t, "from a file", summary(fromFile), "1 | "+want+" | 17 | 17")
		checkEqual(t, "typed", must(restored.ParseText(text)).Tokens, fromFile.Tokens)
		checkEqual(t, "number", writtenNumbers(fromFile), []string{"17"})
	}
}

func TestAModelOfCharactersReadsWordsAsCharacters(t *testing.T) {
	p := must(vocabularyOf("苹 果 个").ParseText("苹果 有 (1/2) 个"))
	checkEqual(t, "tokens", p.Tokens, []string{"苹", "果", "有", "(1/2)", "个"})
}

func TestUnknownShare(t *testing.T) {
	v := vocabularyOf("mia has apples")
	for text, want := range map[string]float64{"Mia has 3 red apples": 0.25, "Ben 1 2": 1, "7": 0} {
		example, _ := v.Encode(must(v.ParseText(text)))
		checkEqual(t, text, example.UnknownShare(), want)
	}
}

// FuzzNumbersInText holds the reader to the pattern that the manual gives and exported models mirror.
func FuzzNumbersInText(f *testing.F) {
	documented := regexp.MustCompile(`\d*\(\d+/0*[1-9]\d*\)|\d+(\.\d+)?%?`)
	signed := regexp.MustCompile(`\(-(` + documented.String() + `)\)|` + documented.String())
	v := must(NewVocabulary(strings.Fields("<unk> <num> 苹果"), nil))
	f.Add("苹果12(3/4)5.6.7% (1/0) 1,200")
	f.Add("two and a half 3/4 １，２００ 20 % 打八五折 一百零五点五")
	f.Add("两个半小时，零下5度，(-(1/2)) 3元5角 8.5折 7又1/2 十几个 8:30")
	f.Add("-4, minus $1.5k, 3 dozen, 5 1 / 4, 65 000, half")
	f.Add(`1. \frac{5}{6} of 9{,}500, 2,5 m, 1.234,5 €, 1,20,000, ١٧٪, 8分の3, 7만, 5‰, apples -5`)
	f.Add("5² 2e3 5 m2 2 hours 30 minutes 1万5千 one hundred and two thousand point five")
	f.Fuzz(func(t *testing.T, text string) {
		if slices.Contains(missedQuantities(text), "") {
			t.Errorf("%q misses an empty quantity", text)
		}
		if p, err := v.ParseText(text); err == nil { // an exported model must find the same numbers in the tokens
			checkEqual(t, text, p.HasUnread(), false)
			checkEqual(t, text, writtenNumbers(p), signed.FindAllString(strings.Join(p.Tokens, " "), -1))
		}
		text = strings.ReplaceAll(text, numerals.Sign, "-") // as respelling does
		p, err := readSegmented(text)
		if err != nil {
			return
		}
		checkEqual(t, text, writtenNumbers(p), documented.FindAllString(text, -1))
	})
}

package numerals

import (
	"flag"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func TestPlain(t *testing.T) {
	for text, want := range map[string]string{
		"1,200 or 1,20 or 1234,567":                       "1200 or 1,20 or 1234,567",
		"$.50 ends.5":                                     "$0.50 ends.5",
		"１，２００和３．５％和139，143":                              "1200和3.5%和139，143",
		"20 % is 20 per cent":                             "20% is 20%",
		"2 × 3÷4 − 1":                                     "2 * 3/4 - 1",
		"3/4, (3/4), ((3)/(4)), ¾ or 3/4.":                "(3/4), (3/4), (3/4), (3/4) or (3/4).",
		"1 1/2 or 1 ½ or 5 3/2":                           "1(1/2) or 1(1/2) or 5 (3/2)",
		"1/2/2026, 1+3/4, 5-1/2, 0.1/2, 1/0":              "1/2/2026, 1+3/4, 5-1/2, 0.1/2, 1/0",
		"看了3/4，求168/6和2/6的商":                              "看了(3/4)，求168/6和2/6的商",
		"did n't, Mia’s\u00a0（x）\u200b":                   "didn't, Mia's (x)",
		"Forty-two, a hundred and five":                   "42, 105",
		"one hundred and two hundred":                     "100 and 200",
		"twenty five-dollar bills":                        "20 5-dollar bills",
		"each one has one, someone has none":              "each one has 1, someone has none",
		"two and a half, three point one two":             "2(1/2), 3.12",
		"two thirds, a fifth of, half of":                 "(2/3), (1/5) of, (1/2) of",
		"three quarters, the first half of":               "3 quarters, the first half of",
		"a dozen, 3 dozen, half a dozen":                  "12, 3 dozen, 6",
		"half the apples, half a pie":                     "(1/2) the apples, (1/2) a pie",
		"a half dozen, a half-dozen, half dozen":          "6, 6, 6",
		"in the second half the team":                     "in the second half the team",
		"绳子三折后量井，余4米":                                     "绳子三折后量井，余4米",
		"跳绳每根8元，三折出售":                                     "跳绳每根8元，30%折出售",
		"买一折叠椅用80元":                                       "买一折叠椅用80元",
		"他们三五成群，共四十人":                                     "他们三五成群，共40人",
		"tenía one, five___, two thousand three thousand": "tenía 1, 5___, 2000 3000",
		"twice as old, 2 twice":                           "2 times as old, 2 twice",
		"8元打八五折，增产二成，1个成人和三成人":                            "8元打85%折，增产20%成，1个成人和三成人",
		"5的三分之二和百分之十二点五，一共两个":                             "5的(2/3)和12.5%，一共两个",
		"三年级一共走了一百零五千米，第二天两万五":                            "三年级一共走了105千米，第二天25000",
	} {
		if got := Published.Plain(text); got != want {
			t.Errorf("%s\n gives %s\n  want %s", text, got, want)
		}
	}
}

func inWords(n int) string {
	rest := func(n int) string {
		if n == 0 {
			return ""
		}
		return " and " + inWords(n)
	}
	switch {
	case n >= 1e6:
		return inWords(n/1e6) + " million" + rest(n%1e6)
	case n >= 1e3:
		return inWords(n/1e3) + " thousand" + rest(n%1e3)
	case n >= 100:
		return inWords(n/100) + " hundred" + rest(n%100)
	case n >= 20:
		return strings.TrimSuffix(strings.Split(tens, "|")[n/10-2]+"-"+inWords(n%10), "-zero")
	}
	return strings.Split("zero|"+units+"|"+teens, "|")[n]
}

func TestEveryNumberInWordsIsRead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 999_999_999).Draw(t, "n")
		if got := Published.Plain("Buy " + inWords(n) + " eggs."); got != "Buy "+strconv.Itoa(n)+" eggs." {
			t.Fatalf("%s gives %s", inWords(n), got)
		}
	})
}

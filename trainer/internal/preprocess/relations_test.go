package preprocess

import (
	"strconv"
	"strings"
	"testing"

	"mathtree/dataset"
)

func TestRelationsOfAText(t *testing.T) {
	short := strings.NewReplacer(inQuestion, "?", shared, "=", sameUnit, "u", multiple, "m", divisor, "d",
		overlaps[0], "A", overlaps[1], "B", overlaps[2], "C")
	for text, want := range map[string]string{
		"Ann picked 12 candies and 4 red pens . Bo has 5 Candies . ann picks a candy ?": "" +
			"Ann/= picked/= 12/Aum candies/= and 4/Cd red pens . Bo has 5/Cu Candies/= . ann/?= picks/?= a/? candy/?= ?/?",
		"有 3 本 书 ， 6 个 人 ， 几 本 ？ ？": "有 3/Ad 本/= 书 ， 6/Bm 个 人 ， 几/? 本/?= ？/? ？/?",
		"0.1 , 0.3 . is 0": "0.1/Ad , 0.3/Am . is/? 0/?A",
		"1 7 7":            "1/?A 7/?A 7/?A",
		"4 seeds . 4 seed": "4/Au seeds/= . 4/?Bu seed/?=",
		".":                "./?",
	} {
		example := dataset.Example{Tokens: strings.Fields(text)}
		for position, token := range example.Tokens {
			if value, err := strconv.ParseFloat(token, 64); err == nil {
				example.Numbers, example.Values = append(example.Numbers, position), append(example.Values, value)
			}
		}
		got := make([]string, len(example.Tokens))
		relate(example, func(position int, trait string) { got[position] += short.Replace(trait) })
		for i, traits := range got {
			got[i] = strings.TrimSuffix(example.Tokens[i]+"/"+traits, "/")
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

package fields

import (
	"cmp"
	"slices"
	"strings"

	"mathtree/dataset/internal/numerals"
)

// settleTexts gives each entry the one text to read, and reports whether that is the one cut into words. It is not in
// files like Ape210K's, whose Chinese is cut into single characters and has its fractions broken up.
func settleTexts(entries []Entry) (takesCut bool) {
	hasWords := slices.ContainsFunc(entries, func(e Entry) bool { return numerals.HasChineseWord(e.Text) })
	takesCut = true
	for i := range entries {
		switch e := &entries[i]; {
		case e.Text == "":
			e.Text, e.Uncut = e.Uncut, ""
		case !numerals.HasHan(e.Text): // English is cut by our own rules, as it will be when a user types it
		case hasWords:
			e.Segmented = strings.Contains(e.Text, " ")
		default:
			e.Text, takesCut = cmp.Or(e.Uncut, joinCharacters(e.Text)), false
		}
	}
	return takesCut
}

// joinCharacters keeps only the spaces that part two numbers or two Latin words.
func joinCharacters(segmented string) string {
	isAlphanumeric := func(b byte) bool { return '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z' }
	var joined []byte
	for token := range strings.FieldsSeq(segmented) {
		if len(joined) > 0 && isAlphanumeric(joined[len(joined)-1]) && isAlphanumeric(token[0]) {
			joined = append(joined, ' ')
		}
		joined = append(joined, token...)
	}
	return string(joined)
}

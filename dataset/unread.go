package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mathtree/dataset/internal/numerals"
)

// textNotes are what reading a text found beside its tokens.
type textNotes struct {
	misses     []numerals.Miss
	withDashes string // the raw text for a model that never saw a negative number, if it has a sign
}

// Unread lists the quantities of the text that were certainly not read as one number, such as 8:30 or 5².
func (p Problem) Unread() (quantities []string) {
	for _, miss := range p.notes.misses {
		if miss.Kind != numerals.Ambiguous {
			quantities = append(quantities, miss.Quantity)
		}
	}
	return quantities
}

// Warnings quote the quantities that a model may not get in a text of [Vocabulary.ParseText], and say how to write them.
func (p Problem) Warnings() []string {
	return p.notes.sentences("the model may not get the value of %s; %s", func(string) bool { return true })
}

// MissedQuantities lists the quantities of a text that are left as words or may be read as another value, such as 8:30 or 十几个.
func MissedQuantities(text string) (quantities []string) {
	p, _ := readWith(numerals.Typed|numerals.Doubting, text) // a refused text keeps its notes
	for _, miss := range p.notes.misses {
		quantities = append(quantities, miss.Quantity)
	}
	return quantities
}

func (n textNotes) kinds() (kinds []string) {
	for _, miss := range n.misses {
		if !slices.Contains(kinds, miss.Kind) {
			kinds = append(kinds, miss.Kind)
		}
	}
	return kinds
}

// refusal is nil unless the text has a quantity of a kind that is refused.
func (n textNotes) refusal(refused func(kind string) bool) error {
	if sentences := n.sentences("cannot read %s as one number; %s", refused); sentences != nil {
		return errors.New(strings.Join(sentences, "; also, "))
	}
	return nil
}

// sentences has one for each advice, which quotes the quantities that it is for.
func (n textNotes) sentences(format string, chosen func(kind string) bool) (sentences []string) {
	const mostQuoted = 5
	var advices []string
	quantities := map[string][]string{}
	for _, miss := range n.misses {
		quoted, others := fmt.Sprintf(`"%.40s"`, miss.Quantity), quantities[miss.Advice]
		if !chosen(miss.Kind) || slices.Contains(others, quoted) || len(others) == mostQuoted {
			continue
		}
		if quantities[miss.Advice] = append(others, quoted); others == nil {
			advices = append(advices, miss.Advice)
		}
	}
	for _, advice := range advices {
		sentences = append(sentences, fmt.Sprintf(format, strings.Join(quantities[advice], ", "), advice))
	}
	return sentences
}

package report

import (
	"math"
	"strconv"
	"strings"
	"unicode"
)

// Plain is one line of valid UTF-8, without characters that steer a terminal, reorder text or are illegal in XML.
func Plain(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Noncharacter_Code_Point):
			return unicode.ReplacementChar
		}
		return r
	}, text))
}

func mapped[From, To any](values []From, convert func(From) To) []To {
	converted := make([]To, len(values))
	for i, value := range values {
		converted[i] = convert(value)
	}
	return converted
}

// Digits is empty for a number that is absent or not finite. Twelve digits hide the rounding of a share times 100.
func Digits(number *float64) string {
	if number == nil || math.IsNaN(*number) || math.IsInf(*number, 0) {
		return ""
	}
	return strconv.FormatFloat(*number, 'g', 12, 64)
}

// wrap breaks text into lines that fit: at spaces, or anywhere in a word that fits no line, as Chinese needs.
func wrap(text string, fits func(line string) bool) []string {
	var lines []string
	line := ""
	for _, r := range text {
		if line != "" && r != ' ' && !fits(line+string(r)) {
			full, rest := line, ""
			if space := strings.LastIndexByte(line, ' '); space > 0 {
				full, rest = line[:space], line[space+1:]
			}
			lines, line = append(lines, strings.TrimSpace(full)), rest
		}
		line += string(r)
	}
	if line != "" {
		lines = append(lines, line)
	}
	return lines
}

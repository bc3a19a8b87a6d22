package gold

import (
	"fmt"
	"math/big"
	"regexp"
	"strings"
)

var (
	optionLetter = regexp.MustCompile(`^\(?([a-jA-J])[).]?$`)
	// A label follows the start or a separator, and MathQA sometimes repeats it: "a ) 36 , b ) b ) 46".
	optionLabel = regexp.MustCompile(`(?:^|[,;\n])[\s'"\[]*(?:\(?([a-jA-J]) ?[).:]\s*)+`)
	// Around the value may stand a currency such as "rs . 400", a unit's power as in "9 cm 2", a full stop,
	// or the quotes of a printed list.
	optionValue = regexp.MustCompile(`(?is)^(?:(?:rs?|s|re)\b[ .]*)?(.*?)(?: \pL+ (?:\^ )?[23])?[\s.'"\]]*$`)
)

// optionReadings reads the option with the letter, in lower case. Options without labels count from a.
func optionReadings(options string, letter byte) ([]*big.Rat, error) {
	options = unlisted(options)
	option, labels := "", optionLabel.FindAllStringSubmatchIndex(options, -1)
	for i, at := range append(labels, []int{len(options)})[1:] {
		if label := labels[i]; options[label[2]]|0x20 == letter {
			option = options[label[1]:at[0]]
		}
	}
	if items := strings.Split(options, ";"); labels == nil && len(items) > max(1, int(letter-'a')) {
		option = strings.TrimSpace(items[letter-'a'])
	}
	if option = optionValue.FindStringSubmatch(option)[1]; option == "" {
		return nil, fmt.Errorf(`there is no such option in %.60q; write them as "a) 36, b) 46"`, options)
	}
	plain := strings.ReplaceAll(option, " / ", "/")
	readings, err := readingsOf(plain)
	// MathQA's formulas give 38 for the option "38 %".
	if count, _, isPercentage := strings.Cut(plain, "%"); isPercentage && err == nil {
		var counts []*big.Rat
		counts, err = readingsOf(strings.TrimSpace(count))
		readings = append(counts, readings...)
	}
	if err != nil {
		err = fmt.Errorf("its option %.60q: %w", option, err)
	}
	return readings, err
}

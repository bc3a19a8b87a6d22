package audit

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"mathtree/dataset"
)

// Fingerprints know problems by their content, and hold none of their text. Checkpoints store them, so how one is
// made must never change. They are sorted, and each is 40 bits of a hash of the words, then 24 of one of the numbers.
type Fingerprints []uint64

const wordBits, numberBits = 40, 24

func fingerprint(p dataset.Problem) uint64 {
	words, numbers := p.Wording()
	return hash(words, wordBits)<<numberBits | hash(numbers, numberBits)
}

func hash(text string, bits int) uint64 {
	sum := sha256.Sum256([]byte(text))
	return binary.BigEndian.Uint64(sum[:]) >> (64 - bits)
}

// With returns f and the fingerprints of those problems that have a text.
func (f Fingerprints) With(problems []dataset.Problem) Fingerprints {
	all := slices.Clone(f)
	for _, p := range problems {
		if len(p.Tokens) > 0 {
			all = append(all, fingerprint(p))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Without is those of f that other lacks.
func (f Fingerprints) Without(other Fingerprints) Fingerprints {
	return slices.DeleteFunc(slices.Clone(f), func(own uint64) bool {
		_, found := slices.BinarySearch(other, own)
		return found
	})
}

// Find reports whether f has a problem with p's words, and whether it has one with p's numbers too.
func (f Fingerprints) Find(p dataset.Problem) (words, whole bool) {
	sought := fingerprint(p)
	at, whole := slices.BinarySearch(f, sought)
	sameWords := func(other uint64) bool { return other>>numberBits == sought>>numberBits }
	return slices.ContainsFunc(f[max(at-1, 0):min(at+1, len(f))], sameWords), whole
}

// findTwins fills in each part's leaks from those before it and from the first trainedOn, and counts all repeats.
func findTwins(parts []Part, trainedOn int) (repeated int) {
	prints := make([]Fingerprints, len(parts))
	for i, part := range parts {
		prints[i] = Fingerprints{}.With(part.problems)
	}
	for i := range parts {
		part := &parts[i]
		part.Leaked, part.LeakedWhole, part.CopiedFrom = []string{}, []string{}, map[string]int{}
		for _, p := range part.problems {
			leaked, copied := false, false
			for other := range max(i, trainedOn) {
				if other == i {
					continue
				}
				words, whole := prints[other].Find(p)
				if leaked, copied = leaked || words, copied || whole; whole {
					part.CopiedFrom[parts[other].Name]++
				}
			}
			if leaked {
				part.Leaked = append(part.Leaked, p.ID)
			}
			if copied {
				part.LeakedWhole = append(part.LeakedWhole, p.ID)
			}
			if len(p.Tokens) > 0 {
				repeated++
			}
		}
	}
	return repeated - len(slices.Concat(prints...).With(nil))
}

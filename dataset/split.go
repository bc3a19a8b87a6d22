package dataset

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
)

// A split has one of these letters for each problem of the main data's training part.
const (
	inTrain = 't'
	inValid = 'v'
	inTest  = 'e'
	copied  = 'c' // left out as a copy of a problem in data.valid or data.test
	unused  = '-'
)

// holdOutFold tests on one of count contiguous folds, the last of which takes the remainder.
func holdOutFold[T any](all []T, fold, count int) (train, test []T) {
	size := len(all) / count
	start, end := fold*size, (fold+1)*size
	if fold == count-1 {
		end = len(all)
	}
	return slices.Concat(all[:start], all[end:]), slices.Clone(all[start:end])
}

// A split deals problems to parts, and never parts those of one wording.
type split struct {
	Config
	wordings [][2]string // of each problem: its words and its numbers. One with no words stands alone
	members  []byte
}

// deal moves each training problem to the part that members gives, or if that is empty, to one that is chosen now.
func (s *Splits) deal(c Config, members string, byPlace bool) (err error) {
	switch {
	case c.IsPublishedSplit():
		return nil
	case members == "":
		members, err = c.split(s, byPlace)
	case len(members) != len(s.Train):
		err = ErrOtherParts
	}
	if err != nil {
		return fmt.Errorf("%s: %w", c.MainName(), err)
	}
	dealt := s.Train
	s.Train, s.members = nil, members
	for i, p := range dealt {
		switch part := members[i]; {
		case part == inTrain:
			s.Train = append(s.Train, p)
		case part == inValid:
			s.Valid = append(s.Valid, p)
		case part == inTest && c.Test == "":
			s.Test = append(s.Test, p)
		case part == copied:
			s.Copies++
		}
	}
	return nil
}

// split gives each training problem of s its letter. With byPlace it ignores the texts, as the first two releases did.
func (c Config) split(s *Splits, byPlace bool) (string, error) {
	d := split{c, make([][2]string, len(s.Train)), bytes.Repeat([]byte{inTrain}, len(s.Train))}
	for i := 0; !byPlace && i < len(s.Train); i++ {
		p := s.Train[i]
		if p.set != "" && !p.typed && len(c.TrainList()) > 1 { // a file in the list spells some quantities otherwise
			if respelled := p.ReadOtherwise(); respelled.Tokens != nil {
				p = respelled
			}
		}
		d.wordings[i] = wordingOf(p)
	}
	var err error
	if c.Train != "" && c.inFolds() {
		err = d.cutFold()
	} else if c.Train != "" || c.Split == "shares" {
		err = d.cutShares()
	}
	if c.Valid != "" {
		d.dropCopies(s.Valid)
	}
	if c.Test != "" {
		d.dropCopies(s.Test)
	}
	if err != nil {
		return "", err
	} else if !slices.Contains(d.members, inTrain) {
		return "", fmt.Errorf("none of its %d problems is left to train on, without the copies of those in data.valid and data.test",
			len(s.Train))
	}
	if c.HoldsOut() {
		groups, count := d.trainingGroups()
		if len(groups) < 2 {
			return "", fmt.Errorf("data.holdout leaves none of the %d problems to train on, as they have one wording; remove it", count)
		}
		slices.Reverse(groups)
		d.take(groups, shareOf(c.Holdout, count), 1, inValid)
	}
	if places := d.trainingPlaces(); c.TrainLimit > 0 && c.TrainLimit < len(places) {
		for _, i := range shuffledPlaces(len(places), c.SplitSeed)[c.TrainLimit:] {
			d.members[places[i]] = unused
		}
	}
	return string(d.members), nil
}

func wordingOf(p Problem) [2]string {
	words, numbers := p.Wording()
	return [2]string{words, numbers}
}

// cutFold fills each fold in turn, and the last takes the remainder.
func (d split) cutFold() error {
	groups, count := d.trainingGroups()
	folds := d.foldCount()
	if len(groups) < folds {
		return fmt.Errorf("its %d problems do not make %d folds, as %s; add others, or lower data.folds",
			count, folds, fewWordings(groups))
	}
	for fold := range d.Fold {
		groups = d.take(groups, count/folds, folds-1-fold, inTrain)
	}
	if later := folds - 1 - d.Fold; later > 0 {
		d.take(groups, count/folds, later, inTest)
	} else {
		d.mark(slices.Concat(groups...), inTest)
	}
	return nil
}

// cutShares cuts the test part first, so that it stays the same when the validation part changes.
func (d split) cutShares() error {
	groups, count := d.trainingGroups()
	var shares []float64
	var parts []byte
	if d.Test == "" && d.TestShare > 0 {
		shares, parts = append(shares, d.TestShare), append(parts, inTest)
	}
	if d.Valid == "" && d.ValidShare > 0 {
		shares, parts = append(shares, d.ValidShare), append(parts, inValid)
	}
	if len(groups) <= len(parts) {
		return fmt.Errorf("none of its %d problems is left to train on, as %s; add others, or set data.valid_share and "+
			"data.test_share to 0", count, fewWordings(groups))
	}
	slices.Reverse(groups)
	for i, part := range parts {
		groups = d.take(groups, shareOf(shares[i], count), len(parts)-i, part)
	}
	return nil
}

func fewWordings(groups [][]int) string {
	return fmt.Sprintf("problems that differ only in their numbers stay in one part, and it has only %d of different wording", len(groups))
}

func shareOf(share float64, total int) int { return max(1, int(math.Round(share*float64(total)))) }

// take gives a part each group in turn that brings it nearer to the size wanted, or if none does, the smallest. It
// leaves at least spare groups.
func (d split) take(groups [][]int, want, spare int, part byte) (rest [][]int) {
	size, most := 0, len(groups)-spare
	for i, group := range groups {
		if taken := i - len(rest); taken < most && 2*size+len(group) < 2*want {
			size += len(group)
			d.mark(group, part)
		} else {
			rest = append(rest, group)
		}
	}
	if size > 0 {
		return rest
	}
	smallest := slices.MinFunc(rest, func(a, b []int) int { return len(a) - len(b) })
	d.mark(smallest, part)
	return slices.DeleteFunc(rest, func(group []int) bool { return group[0] == smallest[0] })
}

func (d split) mark(places []int, part byte) {
	for _, place := range places {
		d.members[place] = part
	}
}

func (d split) dropCopies(heldOut []Problem) {
	held := map[[2]string]bool{}
	for _, p := range heldOut {
		held[wordingOf(p)], held[wordingOf(p.ReadOtherwise())] = true, true
	}
	for _, place := range d.trainingPlaces() {
		if wording := d.wordings[place]; wording[0] != "" && held[wording] {
			d.members[place] = copied
		}
	}
}

func (d split) trainingPlaces() (places []int) {
	for place, part := range d.members {
		if part == inTrain {
			places = append(places, place)
		}
	}
	return places
}

// trainingGroups lists the places of each wording, shuffled. A group stands where its first problem was drawn, so a
// large one is no likelier than a small one to come early.
func (d split) trainingGroups() (groups [][]int, count int) {
	places := d.trainingPlaces()
	led, leaders := make([][]int, len(places)), map[string]int{}
	for i, place := range places {
		words := d.wordings[place][0]
		if _, known := leaders[words]; !known || words == "" {
			leaders[words] = i
		}
		led[leaders[words]] = append(led[leaders[words]], place)
	}
	for _, i := range shuffledPlaces(len(places), d.SplitSeed) {
		if led[i] != nil {
			groups = append(groups, led[i])
		}
	}
	return groups, len(places)
}

// shuffledPlaces orders by a hash, which unlike a random generator is sure to be the same in every version of Go.
func shuffledPlaces(count, seed int) []int {
	places, keys := make([]int, count), make([][sha256.Size]byte, count)
	for i := range places {
		places[i], keys[i] = i, sha256.Sum256(fmt.Appendf(nil, "%d %d", seed, i))
	}
	if seed != 0 {
		slices.SortFunc(places, func(a, b int) int { return bytes.Compare(keys[a][:], keys[b][:]) })
	}
	return places
}

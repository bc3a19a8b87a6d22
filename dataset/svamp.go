package dataset

import (
	"cmp"
	_ "embed"
	"errors"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// SVAMP is published twice. The set is dev.csv, on which its paper reports. Language models are given SVAMP.json, which has
// other ids and another order, and revises some problems. svamp.txt has a line for each row of dev.csv: its place in
// SVAMP.json, then the [hashOfText] there if it differs or the answer does, then the answer there if that differs.
//
//go:embed svamp.txt
var svampRevisions string

// A revision is a problem as SVAMP.json has it.
type revision struct {
	place        int // from 1
	id, textHash string
	answer       *big.Rat
}

var revisionsByID = sync.OnceValue(func() map[string]revision {
	all := map[string]revision{}
	for line := range strings.Lines(svampRevisions) {
		cells := append(strings.Fields(line), "", "")
		r := revision{id: "chal-" + cells[0], textHash: cells[1]}
		r.place, _ = strconv.Atoi(cells[0])
		r.answer, _ = new(big.Rat).SetString(cells[2])
		all[strconv.Itoa(len(all)+1)] = r
	}
	return all
})

// revision is zero outside SVAMP's test part.
func (p Problem) revision() revision {
	if p.set != "svamp" {
		return revision{}
	}
	return revisionsByID()[p.ID]
}

// revise gives the problems the answers of SVAMP.json, if an id or a text shows that the predictions were made for it.
func revise(pairs []Pair) {
	if !slices.ContainsFunc(pairs, func(pair Pair) bool {
		r, p := pair.Problem.revision(), pair.Prediction
		return p != nil && r.place > 0 && (p.ID == r.id || r.textHash != "" && r.textHash == hashOfText(p.Text) && r.textHash != hashOfText(pair.Problem.Text))
	}) {
		return
	}
	for i, pair := range pairs {
		pairs[i].Problem.Answer = cmp.Or(pair.Problem.revision().answer, pair.Problem.Answer)
	}
}

// checkOrder refuses predictions that only numbers pair with SVAMP's problems, if they fit SVAMP.json's order far better.
func checkOrder(pairs []Pair) error {
	here, there := 0, 0
	for _, pair := range pairs {
		place := pair.Problem.revision().place
		if place == 0 || place > len(pairs) {
			return nil
		}
		here += count(pair.Problem.isSolvedIn(pair.Prediction))
		there += count(pair.Problem.isSolvedIn(pairs[place-1].Prediction))
	}
	if there > 2*here+10 {
		return errors.New("its predictions are in the order of SVAMP.json, which is not that of the set svamp; " +
			`give each its "question" or its id there, such as "chal-1", or give that file to --data`)
	}
	return nil
}

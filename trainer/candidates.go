package trainer

import (
	"cmp"
	"context"
	"slices"

	"mathtree/dataset"
	"mathtree/decoder"
	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/model"
	"mathtree/trainer/internal/rank"
)

// A candidate is an expression, with the model that wrote it and the problem as that model reads it.
type candidate struct {
	*checkpoint.Member
	number     int // the member's, from 1; 0 outside an ensemble
	problem    dataset.Problem
	example    dataset.Example
	prediction model.Prediction
}

func (s *Solver) search(member checkpoint.Member) decoder.Search {
	search := member.Config.Search
	search.Beam = cmp.Or(s.options.Beam, search.Beam)
	search.PreferRound = cmp.Or(s.options.PreferRound, search.PreferRound)
	return search
}

// wholeBeam, as the number of expressions to find, is as many as the beam holds.
const wholeBeam = -1

// wideSearch finds enough for the best top expressions, and for the ensemble's rule.
func (s *Solver) wideSearch(member checkpoint.Member, top int) decoder.Search {
	search := s.search(member)
	if top > 1 {
		// Some of what the search finds is invalid, or repeats an expression with another of two equal numbers.
		search.Beam, search.Alternatives = max(search.Beam, 2*top), 2*top-1
	}
	if rule := s.models.Rule; top == wholeBeam || rule != nil && rule.Name == rank.Sum && member.Config.Learns() {
		search.Alternatives = search.Beam - 1
	}
	return search
}

// predict passes on each problem's candidates in turn, best first. read gives the problems as a model reads them.
func (s *Solver) predict(ctx context.Context, top int, read func(*model.Model) []dataset.Problem, use func([]candidate) error) error {
	members := s.models.Members
	problems, size := make([][]dataset.Problem, len(members)), model.SearchBatch(s.wideSearch(members[0], top))
	for m, member := range members {
		problems[m], size = read(member.Model), min(size, model.SearchBatch(s.wideSearch(member, top)))
	}
	for start := 0; start < len(problems[0]); start += size {
		end := min(start+size, len(problems[0]))
		found := make([][]candidate, end-start) // by problem, then by member
		for m, member := range members {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			examples, predictions, err := member.Model.Predict(problems[m][start:end], s.wideSearch(member, top))
			if err != nil {
				return err
			}
			for i := range found {
				found[i] = append(found[i], candidate{&members[m], 0, problems[m][start+i], examples[i], predictions[i]})
			}
		}
		for _, byMember := range found {
			if err := use(s.ranked(byMember)); err != nil {
				return err
			}
		}
	}
	return nil
}

// ranked makes one list of what the members found, with their alternatives.
func (s *Solver) ranked(byMember []candidate) (candidates []candidate) {
	choices := rank.Choices(byMember[0].prediction.Prediction, 0)
	if s.models.Rule != nil {
		ballots := make([]rank.Ballot, len(byMember))
		for m, c := range byMember {
			ballots[m] = rank.Ballot{
				Prediction: c.prediction.Prediction, Numbers: c.example.Values, Leaves: c.Model.Leaves(c.example), Retrieved: !c.Config.Learns(),
			}
			byMember[m].number = m + 1
		}
		factor := func(c candidate) float64 { return s.search(*c.Member).PreferRound }
		keenest := slices.MaxFunc(byMember, func(a, b candidate) int { return cmp.Compare(factor(a), factor(b)) })
		choices = s.models.Rule.Rank(ballots, keenest.Model.Answers.Preference(factor(keenest)))
	}
	for _, choice := range choices {
		c := byMember[choice.Member]
		c.prediction.Prediction = choice.Prediction
		candidates = append(candidates, c)
	}
	return candidates
}

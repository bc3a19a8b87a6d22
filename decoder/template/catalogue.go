package template

import (
	"mathtree/decoder"
	"mathtree/decoder/beam"
)

// A catalogue is the templates that a model kept, of which it picks one.
type catalogue struct {
	decoder.Sizes
	Needs []int // the numbers that each needs; all 0 if slots are not masked
}

// newCatalogue lists sizes.Kept.
func newCatalogue(sizes decoder.Sizes, maskSlots bool) catalogue {
	c := catalogue{Sizes: sizes, Needs: make([]int, len(sizes.Kept))}
	for i, kept := range sizes.Kept {
		if maskSlots {
			c.Needs[i] = decoder.SlotsNeeded(kept.Template, sizes)
		}
	}
	return c
}

// Pick ranks the templates with the highest scores, of those that the problem may use.
func (c catalogue) Pick(problem decoder.Problem, search decoder.Search, score func(int) float64) beam.TopK {
	best := beam.NewTopK(search.Alternatives)
	for i, needed := range c.Needs {
		if s := score(i); needed <= len(problem.Numbers) && best.Admits(s) {
			best.Add(c.Kept[i].Template, s)
		}
	}
	return best
}

const pickScript = `
def pick(self, scores: Tensor, numbers: List[int], count: int) -> List[Tuple[List[int], float]]:
    scores = scores.cpu().masked_fill(torch.tensor(self.needs) > len(numbers), float("-inf"))
    ranked, order = torch.sort(scores, stable=True, dim=0, descending=True)
    best: List[Tuple[List[int], float]] = []
    rank = 0
    while len(best) < count and rank < ranked.size(0) and float(ranked[rank]) > float("-inf"):
        kept = int(order[rank])
        template = self.templates[self.template_starts[kept]:self.template_starts[kept + 1]]
        if not any([entry[0] == template for entry in best]):
            best.append((template, min(max(float(ranked[rank]), 0.0), 1.0)))
        rank += 1
    return best
`

// Script is source with the method pick(scores, numbers, count) to call. Scores are probabilities or the like.
func (c catalogue) Script(source string) decoder.Script {
	templates, starts := []int{}, []int{0}
	for _, kept := range c.Kept {
		templates = append(templates, kept.Template...)
		starts = append(starts, len(templates))
	}
	return decoder.Script{
		Source:   pickScript + source,
		Integers: map[string][]int{"templates": templates, "template_starts": starts, "needs": c.Needs},
	}
}

package trainer

import (
	"context"
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"mathtree/dataset"
	"mathtree/decoder"
)

//go:embed card.md.tmpl
var cardSource string

var cardTemplate = template.Must(template.New("card").Funcs(template.FuncMap{
	"percent": func(share float64) string { return fmt.Sprintf("%.1f", 100*share) },
	"code":    code,
	"base":    filepath.Base,
}).Parse(cardSource))

// code is a name as text in a table's cell, whatever characters it has.
func code(name string) string {
	quoted := strconv.QuoteToGraphic(name)
	return "`" + strings.NewReplacer("`", "'", "|", `\|`, `\"`, `"`).Replace(quoted[1:len(quoted)-1]) + "`"
}

type cardScore struct {
	Part string
	Score
	*Leaks
}

// card is the README of an exported folder. It scores the model afresh, so that its figures are those of the search that is
// exported. It names no path of this machine.
func (s *Solver) card() ([]byte, error) {
	var scores []cardScore
	var unread, trainedOn []string
	for _, part := range []string{"valid", "test"} {
		name := strings.Replace(part, "valid", "validation", 1)
		if !s.first().Config.Data.Has(part) {
			continue
		}
		problems, err := s.Split(part)
		if err != nil {
			unread = append(unread, name)
			continue
		}
		if problems, err = s.Unseen(problems, ""); err != nil {
			trainedOn = append(trainedOn, name)
			continue
		}
		evaluation, err := s.score(context.Background(), problems)
		if err != nil {
			return nil, err
		}
		leaks, _ := s.Leaks(evaluation) // the card leaves out what the model cannot tell
		scores = append(scores, cardScore{name, evaluation.Score, leaks})
	}

	language, example := "en", "Mia has 17 apples. She buys 8 more. How many apples does she have now?"
	if v := s.first().Model.Vocabulary; 2*len(v.ChineseCounts) > len(v.Words) {
		language, example = "zh", "小明有17个苹果，又买了8个，他现在一共有多少个苹果？"
	}
	solutions, err := s.Solve(example)
	if err != nil {
		return nil, err
	}
	models := s.forExport()
	var credits []dataset.Receipt
	holdsTexts := false
	for _, member := range s.models.Members {
		for _, credit := range member.Config.Data.Credits() {
			if !slices.ContainsFunc(credits, func(r dataset.Receipt) bool { return r.Name == credit.Name }) {
				credits = append(credits, credit)
			}
		}
		holdsTexts = holdsTexts || slices.ContainsFunc(member.Model.Kept, func(kept decoder.Kept) bool { return len(kept.Words) > 0 })
	}
	var card strings.Builder
	err = cardTemplate.Execute(&card, map[string]any{
		"Members": models.Members, "Rule": models.Rule, "HoldsTexts": holdsTexts, "Credits": credits, "Scores": scores,
		"Unread": unread, "TrainedOn": trainedOn, "Language": language, "Example": example, "Solution": solutions[0],
		"Device": map[bool]string{true: "CPU", false: "GPU"}[s.Device() == "cpu"],
	})
	return []byte(card.String()), err
}

package trainer

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"strings"

	"mathtree/dataset"
	"mathtree/dataset/audit"
)

// Leaks counts the problems of an evaluation that the model met in training, its own or that of train.init_from.
type Leaks struct {
	Leaked      int `json:"leaked"`       // those with the same wording as a training problem, and any numbers
	LeakedWhole int `json:"leaked_whole"` // the copies among them, which have its numbers too
	// UnleakedAccuracy is the leak-free figure: that on the problems that are not Leaked, or nil if all are.
	UnleakedAccuracy *float64 `json:"unleaked_accuracy"`
}

// LeaksAmong is nil unless every outcome says whether it is leaked.
func LeaksAmong(outcomes []Outcome) *Leaks {
	var leaks Leaks
	var unleaked share
	for _, outcome := range outcomes {
		switch {
		case outcome.Leaked == nil:
			return nil
		case *outcome.Leaked:
			leaks.Leaked++
		default:
			unleaked.add(outcome.Correct)
		}
		if outcome.Copy {
			leaks.LeakedWhole++
		}
	}
	if unleaked.total > 0 {
		leaks.UnleakedAccuracy = new(unleaked.value())
	}
	return &leaks
}

// Leaks looks for the problems of an evaluation among those that the model trained on, and marks its outcomes. It fails
// only for a model that cannot tell what those were.
func (s *Solver) Leaks(evaluation Evaluation) (*Leaks, error) {
	trainedOn, err := s.trainedOn()
	for i := range evaluation.Outcomes {
		outcome := &evaluation.Outcomes[i]
		words, whole := lookUp(trainedOn, outcome.problem)
		if outcome.Copy = whole; err == nil {
			outcome.Leaked = &words
		}
	}
	if err != nil {
		return nil, err
	}
	return LeaksAmong(evaluation.Outcomes), nil
}

// Unseen leaves out the copies of what the model trained on, and fails if nothing is left. data names the file or the set
// that the problems are from, and is empty for the model's own validation or test part.
func (s *Solver) Unseen(problems []dataset.Problem, data string) ([]dataset.Problem, error) {
	trainedOn, unknown := s.trainedOn()
	if unknown != nil && s.trainedOnFile(data) {
		return nil, fmt.Errorf("%s is the model's training file, and this checkpoint cannot tell which of its problems were held out; %s", data, howToTell)
	}
	var unseen []dataset.Problem
	allOwn := true
	for i, problem := range s.Reread(problems) {
		if _, isCopy := lookUp(trainedOn, problem); !isCopy {
			unseen = append(unseen, problems[i])
		} else if _, own := lookUp(s.first().TrainedOn, problem); !own {
			allOwn = false
		}
	}
	// These keep their counts, so that their figures can be set beside those of the run and of the papers.
	isOwnPart := data == "" && allOwn
	isPublishedPart := dataset.IsSet(data) && dataset.Config{Name: data}.FoldCount() == 0 && 2*len(unseen) >= len(problems)
	switch {
	case isOwnPart, isPublishedPart:
		return problems, nil
	case unseen == nil && data == "":
		return nil, fmt.Errorf("other members trained on the first member's %d problems, so there is no score; name new ones with --data", len(problems))
	case unseen == nil:
		return nil, fmt.Errorf("%s: all %d problems are copies of what the model trained on, so there is no score; "+
			`name new ones, or use "eval --split train"`, data, len(problems))
	}
	return unseen, nil
}

func lookUp(trainedOn audit.Fingerprints, problem dataset.Problem) (sameWording, isCopy bool) {
	if sameWording, isCopy = trainedOn.Find(problem); !isCopy {
		_, isCopy = trainedOn.Find(problem.ReadOtherwise())
	}
	return sameWording || isCopy, isCopy
}

// trainedOn gives as much as is known, with an error if that is not all.
func (s *Solver) trainedOn() (all audit.Fingerprints, unknown error) {
	for i := range s.models.Members {
		member := &s.models.Members[i]
		if member.TrainedOn == nil {
			_, _ = s.splitOf(member, "train") // which fills it in, if it can
		}
		if all = append(all, member.TrainedOn...); member.TrainedOn == nil || member.ParentUnknown {
			unknown = errTrainingUnknown
		}
	}
	return all.With(nil), unknown
}

// trainedOnFile knows the training file of a member without fingerprints by its content.
func (s *Solver) trainedOnFile(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() { // a pipe is used up by now
		return false
	}
	content, _ := os.ReadFile(path)
	sought := fmt.Sprintf("%x", sha256.Sum256(content))
	for _, member := range s.models.Members {
		for key, hash := range member.Data {
			if hash == sought && member.TrainedOn == nil && strings.HasPrefix(key, "data.train") {
				return true
			}
		}
	}
	return false
}

const howToTell = "use the model's run, or work in the folder that holds its data"

var errTrainingUnknown = errors.New("the checkpoint does not record all that it trained on, so copies of that may be counted, " +
	"and there is no leak-free figure; " + howToTell)

// warnOfLeaks tells of held-out problems that stand, with the same numbers, where the model can learn from them.
func (r *run) warnOfLeaks() {
	warn := func(part string, problems []dataset.Problem, among audit.Fingerprints, where string) {
		copies := 0
		for _, problem := range problems {
			if _, whole := among.Find(problem); whole {
				copies++
			}
		}
		if copies > 0 {
			r.log.Warn().Msgf("%d of the %d %s problems have a copy in %s", copies, len(problems), part, where)
		}
	}
	training := "the training part"
	if parent := r.header.Config.Train.InitFrom; parent != "" {
		training += ", of this run or of " + parent
	}
	warn("test", r.corpus.Test, r.header.TrainedOn, training)
	warn("test", r.corpus.Test, audit.Fingerprints{}.With(r.corpus.Valid), "the validation part, which chooses the epoch")
	warn("validation", r.corpus.Valid, r.header.TrainedOn, training)
	if r.corpus.LeaksUnknown != nil {
		r.log.Warn().Msgf("train.init_from: %s", r.corpus.LeaksUnknown)
	}
}

package trainer

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"mathtree/cgo"
	"mathtree/dataset"
	"mathtree/decoder"
	"mathtree/internal/settings"
	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/model"
	"mathtree/trainer/internal/rank"
	"mathtree/trainer/internal/rundir"
)

// A Solver is a trained model, or an ensemble. It holds device memory until Close, and serves one goroutine at a time.
type Solver struct {
	models  checkpoint.Models // whose configs have the search that the options ask for
	options SolverOptions
	paths   []string // of the checkpoints that it came from
	changed string   // a warning, once its own examples are found to have changed
	past    *history // once it has been asked for
}

// SolverOptions change how a checkpoint is run.
type SolverOptions struct {
	Device string // auto, cpu, cuda or cuda:N; empty means auto
	Beam   int    // 0 means the checkpoint's search.beam
	// PreferRound of 0 means the checkpoint's search.prefer_round, and 1 turns that off.
	PreferRound float64
	// Top above 1 makes Solve find up to that many expressions for a text. It widens the beam to twice their number.
	Top int
	// Explain makes Solve fill in each solution's Tree.
	Explain bool
	// Encoding is that of the files to score. Empty means a split's data.encoding, and Unicode for other files.
	Encoding string
}

const maxTop = 1000

var optionNames = strings.NewReplacer(
	"train.device", "the device", "search.beam", "the beam", "search.prefer_round", "prefer-round")

// Open loads a checkpoint, or the best one of a run folder. It runs none of the code in the file.
func Open(path string, options SolverOptions) (*Solver, error) {
	asked, err := config.Load("", nil)
	if err != nil {
		return nil, err
	}
	asked.Train.Device = cmp.Or(options.Device, asked.Train.Device)
	options.apply(&asked.Search)
	if err := settings.Check(asked); err != nil {
		return nil, settings.Wrongf("%s", optionNames.Replace(err.Error()))
	}
	if options.Top < 0 || options.Top > maxTop {
		return nil, settings.Wrongf("top must be from 1 to %d, not %d", maxTop, options.Top)
	}
	device, err := asked.Train.OpenDevice()
	if err != nil {
		return nil, err
	}
	s, err := open(rundir.CheckpointAt(path), device)
	if err != nil {
		return nil, err
	}
	s.options = options
	for i := range s.models.Members {
		options.apply(&s.models.Members[i].Config.Search)
	}
	return s, nil
}

func (o SolverOptions) apply(search *decoder.Search) {
	search.Beam, search.PreferRound = cmp.Or(o.Beam, search.Beam), cmp.Or(o.PreferRound, search.PreferRound)
}

func open(path string, device *cgo.Device) (*Solver, error) {
	file, err := checkpoint.Open(path)
	if err == nil {
		defer file.Close()
		err = file.Load(device)
	}
	if err != nil {
		return nil, adviseRepair(path, err)
	}
	for i := range file.Members {
		file.Members[i].Position = checkpoint.Position{} // so that no file that it writes passes for a run's
	}
	return &Solver{models: file.Models, paths: []string{path}}, nil
}

// Close releases the model.
func (s *Solver) Close() { s.models.Free() }

// Device is "cpu" or "cuda:N".
func (s *Solver) Device() string { return s.first().Model.Device.String() }

// first is the only model, or the member whose data an ensemble takes for its own.
func (s *Solver) first() *checkpoint.Member { return &s.models.Members[0] }

// Search is "ranked" if round answers or a ranker reorder what the beam finds, and otherwise "plain".
func (s *Solver) Search() string {
	return rank.KindOf(slices.MaxFunc(s.models.Members, func(a, b checkpoint.Member) int {
		return cmp.Compare(a.Config.Search.PreferRound, b.Config.Search.PreferRound)
	}).Config.Search)
}

// wholeBeam, as the number of expressions to find, is as many as the beam holds.
const wholeBeam = -1

// searchFor finds enough for the best top expressions, and for the ensemble's rule.
func (s *Solver) searchFor(top int, member checkpoint.Member) decoder.Search {
	search := member.Config.Search
	if top > 1 {
		// Some of what the search finds is invalid, or repeats an expression with another of two equal numbers.
		search.Beam, search.Alternatives = max(search.Beam, 2*top), 2*top-1
	}
	if rule := s.models.Rule; top == wholeBeam || rule != nil && rule.Name == rank.Sum && member.Config.Learns() {
		search.Alternatives = search.Beam - 1
	}
	return search
}

// A reader gives the problems as one model reads them.
type reader func(*model.Model) []dataset.Problem

// predict passes on each problem's candidates in turn, best first.
func (s *Solver) predict(ctx context.Context, top int, read reader, use func([]rank.Candidate) error) error {
	members := s.models.Members
	problems, size := make([][]dataset.Problem, len(members)), model.MaxBatchProblems
	for m, member := range members {
		problems[m], size = read(member.Model), min(size, model.SearchBatch(s.searchFor(top, member)))
	}
	for start := 0; start < len(problems[0]); start += size {
		end := min(start+size, len(problems[0]))
		found := make([][]rank.Beam, end-start) // by problem, then by member
		for m, member := range members {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			beams, err := member.Model.Predict(problems[m][start:end], s.searchFor(top, member))
			if err != nil {
				return err
			}
			for i, beam := range beams {
				found[i] = append(found[i], beam)
			}
		}
		for _, beams := range found {
			if err := use(rank.Rank(s.models.Rule, beams...)); err != nil {
				return err
			}
		}
	}
	return nil
}

// splitsOf loads the parts that a member's run had.
func (s *Solver) splitsOf(member *checkpoint.Member) (*dataset.Splits, error) {
	data, dir := member.Config.Data, filepath.Dir(s.paths[0])
	data.Encoding = cmp.Or(s.options.Encoding, data.Encoding)
	if s.models.Rule != nil || !rundir.IsRun(dir) {
		dir = ""
	}
	splits, err := member.Splits(data, dir)
	if err == nil && splits.Changed {
		s.changed = examplesChanged
	}
	return splits, err
}

package trainer

import (
	"cmp"
	"strings"

	"mathtree/cgo"
	"mathtree/internal/settings"
	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/config"
	"mathtree/trainer/internal/rundir"
)

// A Solver is a trained model, or an ensemble. It holds device memory until Close, and serves one goroutine at a time.
type Solver struct {
	models  checkpoint.Models
	options SolverOptions
	paths   []string // of the checkpoints that it came from
	changed string   // a warning, once its own examples are found to have changed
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
	// Encoding is that of the files to score. If it is empty, a split has its data.encoding, and other files must be Unicode.
	Encoding string
}

const maxTop = 1000

var optionNames = strings.NewReplacer("train.device", "the device", "search.beam", "the beam", "search.prefer_round", "prefer-round")

// Open loads a checkpoint, or the best one of a run folder. It runs none of the code in the file.
func Open(path string, options SolverOptions) (*Solver, error) {
	asked, err := config.Load("", nil)
	if err != nil {
		return nil, err
	}
	asked.Train.Device = cmp.Or(options.Device, asked.Train.Device)
	asked.Search.Beam = cmp.Or(options.Beam, asked.Search.Beam)
	asked.Search.PreferRound = cmp.Or(options.PreferRound, asked.Search.PreferRound)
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
	return s, nil
}

func open(path string, device *cgo.Device) (*Solver, error) {
	models, err := checkpoint.Load(path, device)
	if err != nil {
		return nil, adviseRepair(path, err)
	}
	return &Solver{models: models, paths: []string{path}}, nil
}

// Close releases the model.
func (s *Solver) Close() { s.models.Free() }

// Device is "cpu" or "cuda:N".
func (s *Solver) Device() string { return s.first().Model.Device.String() }

// first is the only model, or the member whose data an ensemble takes for its own.
func (s *Solver) first() *checkpoint.Member { return &s.models.Members[0] }

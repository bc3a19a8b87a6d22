package bench

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mathtree/cgo"
	"mathtree/internal/testkit"
	"mathtree/trainer/internal/batches"
	"mathtree/trainer/internal/config"
)

func TestTheReferenceMatrixHasTheRunsPrecision(t *testing.T) {
	for _, bfloat16 := range []bool{false, true} {
		device, err := cgo.OpenDevice(cgo.DeviceConfig{Name: "cpu", BFloat16: bfloat16, Portable: true})
		testkit.Check(t, err)
		matrix, err := referenceMatrix(device, 8)
		testkit.Check(t, err)
		defer matrix.Free()
		testkit.Check(t, cgo.Train(device, func(s *cgo.Scope) { matrix.In(s).Linear(matrix, cgo.Tensor{}) }))
		err = cgo.Run(device, func(s *cgo.Scope) { matrix.In(s).Floats() }) // reads only float32, and names any other type
		if bfloat16 {
			testkit.WantError(t, err, "got BFloat16")
		} else {
			testkit.Check(t, err)
		}
	}
}

func TestBenchEstimatesAnEpochFromItsParts(t *testing.T) {
	keys, err := config.Load("", []string{"encoder.embedding=12", "encoder.hidden=20", "train.device=cpu"})
	testkit.Check(t, err)
	device, err := keys.Train.OpenDevice()
	testkit.Check(t, err)
	splits, _ := testkit.Data(t, "synthetic")
	b := &bench{keys: keys}
	b.learner, b.corpus, err = batches.NewLearner(device, keys, splits, batches.Origin{})
	testkit.Check(t, err)
	defer b.learner.Free()
	temporary, valid := t.TempDir(), float64(len(b.corpus.Valid))
	estimate := func(dir string, trainSeconds, validSeconds float64) Epoch {
		t.Setenv("TMPDIR", dir)
		b.Epoch, b.pace = Epoch{}, pace{training: trainSeconds / float64(len(b.corpus.Examples)), decoding: validSeconds / valid}
		testkit.Check(t, b.estimateEpoch(t.Context()))
		return b.Epoch
	}

	if e := estimate(temporary, 4096, 512); math.Abs(e.WallSeconds-4608-e.PauseSeconds) > 1e-9 || e.PauseSeconds == 0 || e.WriteSeconds == 0 {
		t.Errorf("a long epoch should hide the write: %+v", e)
	}
	if e := estimate(temporary, 1e-12, 1e-12); e.WallSeconds != e.WriteSeconds+e.PauseSeconds {
		t.Errorf("a short epoch should wait for the write: %+v", e)
	}
	if left, err := os.ReadDir(temporary); err != nil || len(left) > 0 {
		t.Errorf("the temporary folder holds %v, error %v", left, err)
	}
	if e := estimate(filepath.Join(temporary, "absent"), 4096, 512); e.WallSeconds < 4607 || !strings.Contains(e.SaveFailure, "TMPDIR") {
		t.Errorf("without a folder to save to, the estimate is %+v", e)
	}
}

func TestAnEstimateGrowsByTheEpochFromOneTiming(t *testing.T) {
	var recipes []config.Config
	for _, epochs := range []string{"1", "2", "12"} {
		keys, err := config.Load("", []string{
			"data.name=synthetic", "encoder.embedding=4", "encoder.hidden=4", "search.max_nodes=3", "train.epochs=" + epochs,
		})
		testkit.Check(t, err)
		recipes = append(recipes, keys)
	}
	timings := 0
	took, failures := Estimate(t.Context(), recipes, 0, func(int) { timings++ })
	testkit.Check(t, errors.Join(failures...))
	one, two, twelve := *took[0], *took[1], *took[2]
	if epoch := two - one; timings != 1 || epoch <= 0 || one <= epoch || math.Abs(twelve-two-10*epoch) > 1e-6 {
		t.Errorf("by %d timings, 1, 2 and 12 epochs take %v, %v and %v s", timings, one, two, twelve)
	}
}

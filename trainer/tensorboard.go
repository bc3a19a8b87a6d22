package trainer

import (
	"maps"
	"slices"
	"time"

	"mathtree/trainer/internal/checkpoint"
	"mathtree/trainer/internal/rundir"
)

// writeEvents gives TensorBoard the finished epochs. Their clock is the run's first start plus the time spent training,
// so that a resumed run arrives at the same points.
func (s *saver) writeEvents(epochs []checkpoint.Epoch) error {
	if err := s.folder.Check(); err != nil {
		return err
	}
	var points []rundir.Point
	clock := s.began
	for _, epoch := range epochs {
		clock = clock.Add(time.Duration(epoch.Seconds * float64(time.Second)))
		add := func(tag string, value float64) {
			points = append(points, rundir.Point{Tag: tag, Step: epoch.Step, Value: value, Time: clock})
		}
		if epoch.Step > 0 { // a retrieval model takes no steps
			add("train/loss", epoch.Loss)
			add("train/learning_rate", epoch.LearningRate)
			add("train/problems_per_s", float64(s.problems)/epoch.Seconds)
		}
		for _, name := range slices.Sorted(maps.Keys(epoch.LossTerms)) {
			add("train/loss_terms/"+name, epoch.LossTerms[name])
		}
		if epoch.ValidLoss != nil {
			add("valid/loss", *epoch.ValidLoss)
		}
		if epoch.ValidAccuracy != nil {
			add("valid/accuracy", *epoch.ValidAccuracy)
		}
		if epoch.ValidInvalidTemplates != nil {
			add("valid/invalid_templates", *epoch.ValidInvalidTemplates)
		}
	}
	return rundir.WriteEvents(s.folder.Path(rundir.Events), points)
}

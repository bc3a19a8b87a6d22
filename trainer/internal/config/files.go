package config

import (
	"fmt"
	"maps"
)

// Inputs gives what stands under each key that names a file to read, or a set in its place. Keys that are not set are left out.
func (c Config) Inputs() map[string]string {
	inputs := map[string]string{
		"data.train": c.Data.Train, "data.valid": c.Data.Valid, "data.test": c.Data.Test,
		"preprocess.vectors_file": c.Preprocess.VectorsFile, "train.init_from": c.Train.InitFrom,
	}
	if list := c.Data.TrainList(); len(list) > 1 {
		delete(inputs, "data.train")
		for i, path := range list {
			inputs[fmt.Sprintf("data.train[%d]", i+1)] = path
		}
	}
	maps.DeleteFunc(inputs, func(_, path string) bool { return path == "" })
	return inputs
}

package trainer

import (
	"fmt"

	"mathtree/decoder"
	"mathtree/encoder"
	"mathtree/internal/settings"
	"mathtree/trainer/internal/model"
)

// RegisterDecoder makes name a value of decoder.name, and the tagged fields of config, a struct, the keys of
// [decoder.NAME]. Call it as the program starts, before a config is loaded or a checkpoint opened.
func RegisterDecoder(name string, config decoder.Config) error {
	return register("decoder", model.Decoders{}, name, config)
}

// RegisterEncoder is [RegisterDecoder] for encoder.name and [encoder.NAME].
func RegisterEncoder(name string, config encoder.Kind) error {
	return register("encoder", model.Encoders{}, name, config)
}

func register(part string, parent any, name string, config any) error {
	if err := settings.Register(parent, name, config); err != nil {
		return fmt.Errorf("cannot register the %s %q: %w", part, name, err)
	}
	return nil
}

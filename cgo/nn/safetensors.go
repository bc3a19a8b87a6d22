package nn

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/nlpodyssey/safetensors"
	"github.com/x448/float16"

	"mathtree/cgo"
)

var decoders = map[safetensors.DType]func([]byte) float32{
	safetensors.F32:  func(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) },
	safetensors.BF16: func(b []byte) float32 { return math.Float32frombits(uint32(binary.LittleEndian.Uint16(b)) << 16) },
	safetensors.F16:  func(b []byte) float32 { return float16.Frombits(binary.LittleEndian.Uint16(b)).Float32() },
}

// CheckStored says why a tensor cannot fill a weight of a shape. Its errors read on from the tensor's name, and give the advice
// if the tensor is not that weight.
func CheckStored(stored safetensors.TensorView, shape []int, advice string) error {
	switch {
	case stored.Shape() == nil:
		return errors.New("is missing; " + advice)
	case !slices.EqualFunc(shape, stored.Shape(), func(a int, b uint64) bool { return uint64(a) == b }):
		return fmt.Errorf("has the shape %v, and should have %v; %s", stored.Shape(), shape, advice)
	case decoders[stored.DType()] == nil:
		return fmt.Errorf("is of type %s; use weights in F32, F16 or BF16", stored.DType())
	}
	return nil
}

// FillStored overwrites a weight, or fails as [CheckStored] does.
func FillStored(device *cgo.Device, weight cgo.Tensor, stored safetensors.TensorView, advice string) error {
	shape, decode := weight.Shape(), decoders[stored.DType()]
	if err := CheckStored(stored, shape, advice); err != nil {
		return err
	}
	size := int(stored.DType().Size())
	values := make([]float32, len(stored.Data())/size)
	for i := range values {
		values[i] = decode(stored.Data()[i*size:])
	}
	return cgo.Run(device, func(s *cgo.Scope) { weight.Assign(s.Floats(values, shape...)) })
}

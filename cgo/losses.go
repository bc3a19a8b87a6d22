package cgo

import "fmt"

// A LossTerm is a named part of what training minimises.
type LossTerm struct {
	Name   string
	Weight float64
	Value  Tensor
}

// AddLoss adds weight × value, a scalar, to the loss of the batch. The run records the value's mean under the name,
// which is all that a weight of 0 does. An encoder may call it as well as a decoder, and a search ignores it.
func (s *Scope) AddLoss(name string, weight float64, value Tensor) {
	if shape := value.Shape(); name == "" || len(shape) > 0 {
		panic(fmt.Errorf("the loss term %q has the shape %v; it needs a name, and must be a scalar", name, shape))
	}
	s.losses = append(s.losses, LossTerm{name, weight, value})
}

// TakeLosses returns the terms that were added since it was last called.
func (s *Scope) TakeLosses() (terms []LossTerm) {
	terms, s.losses = s.losses, nil
	return terms
}

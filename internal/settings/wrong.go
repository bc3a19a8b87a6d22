package settings

import (
	"errors"
	"fmt"
)

// ErrWrong matches an error that a change to the recipe or to the call would mend. Programs know it as trainer.ErrConfig.
var ErrWrong = errors.New("wrong config")

// Wrongf is [fmt.Errorf] for an error that matches [ErrWrong].
func Wrongf(format string, args ...any) error { return wrongError{fmt.Errorf(format, args...)} }

type wrongError struct{ error }

func (e wrongError) Unwrap() []error { return []error{e.error, ErrWrong} }

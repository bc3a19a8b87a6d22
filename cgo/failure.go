package cgo

// #include "mathtree.h"
import "C"

import (
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"unsafe"

	"github.com/wangkuiyi/gotorch"
)

// Try calls body, and returns its panic as an error that starts with the file and line at fault. Every scope runs so.
// Exhausted memory is no line's fault, and neither is the error of [Fail].
func Try(body func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case deliberate:
			err = cause.error
		default:
			place, inLibtorch := culprit()
			if err = errorOf(cause, inLibtorch); place != "" && !OutOfMemory(err) {
				err = fmt.Errorf("%s: %w", place, err)
			}
		}
	}()
	body()
	return nil
}

// Fail ends the scope, or the body of [Try], with an error that is meant for the user as it stands.
func Fail(err error) { panic(deliberate{err}) }

type deliberate struct{ error }

// What the CPU's allocator, C++, CUDA and cuDNN say.
var exhausted = regexp.MustCompile(`can't allocate memory|bad_alloc|out of memory|ALLOC(ATION)?_FAILED`)

// OutOfMemory reports whether a scope failed for want of memory, on the host or on a GPU.
func OutOfMemory(err error) bool { return err != nil && exhausted.MatchString(err.Error()) }

// The functions that fail on behalf of their callers.
var library = regexp.MustCompile(`^(mathtree/(cgo|cgo/nn|encoder|decoder/graph)|github\.com/wangkuiyi/gotorch[^.]*|runtime|internal/[^.]*|slices|maps|strings)\.`)

// Place is the file and line that a failure here would be blamed on. It is for a fault that will only show later.
func Place() string {
	place, _ := culprit()
	return place
}

// culprit searches the stack, out to Try, for the first line that is not a library's.
func culprit() (place string, inLibtorch bool) {
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for frame, more := frames.Next(); more && frame.Function != "mathtree/cgo.Try"; frame, more = frames.Next() {
		if !library.MatchString(frame.Function) {
			return fmt.Sprintf("%s:%d", frame.File, frame.Line), inLibtorch
		}
		inLibtorch = inLibtorch || strings.HasSuffix(frame.Function, "gotorch.MustNil")
	}
	return "", inLibtorch
}

// catch is deferred around libtorch's work outside a scope, where no caller is at fault.
func catch(err *error) {
	if cause := recover(); cause != nil {
		*err = errorOf(cause, true)
	}
}

func errorOf(cause any, inLibtorch bool) error {
	if err, isError := cause.(error); isError {
		return err
	}
	message := fmt.Sprint(cause)
	if inLibtorch {
		message, _, _ = strings.Cut(message, "\nException raised from")
		message, _, _ = strings.Cut(message, "\nframe #")
		message = "libtorch: " + strings.TrimSpace(message)
	}
	return errors.New(message)
}

// check panics with the message of a C++ exception, as gotorch does.
func check(failure C.MTError) { gotorch.MustNil(unsafe.Pointer(failure)) }

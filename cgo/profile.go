package cgo

// #include <stdlib.h>
// #include "mathtree.h"
import "C"

import "unsafe"

// Profile writes what body asks of libtorch, and each kernel that a GPU runs for it, as a trace in Chrome's format.
// The body should end by waiting for the device.
func Profile(path string, body func()) (err error) {
	defer StayOnThread()()
	defer catch(&err)
	name := C.CString(path)
	defer C.free(unsafe.Pointer(name))
	check(C.mt_start_profile())
	defer func() { check(C.mt_stop_profile(name)) }()
	return Try(body)
}

package machine

import (
	"crypto/sha256"
	"fmt"
	"os"
	"sync"
)

// Program is the SHA-256 of the running program. Unlike the name of a build, it changes with any edit to the code.
var Program = sync.OnceValues(func() (string, error) {
	content, err := os.ReadFile("/proc/self/exe")
	return fmt.Sprintf("%x", sha256.Sum256(content)), err
})

package safewrite

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"math"
	"os"
	"syscall"

	"github.com/google/renameio/v2"
)

// A Kind is what one command writes, and how it knows such a file again.
type Kind struct {
	Noun       string
	Recognises func(*os.File) bool
	ledger     string
}

// Starting is a kind of file that is known by its first bytes.
func Starting(noun, start string) Kind {
	return Kind{Noun: noun, Recognises: func(file *os.File) bool {
		found := make([]byte, len(start))
		_, err := file.ReadAt(found, 0)
		return err == nil && string(found) == start
	}}
}

// Listed is a kind of file that is known by its hash, so that any edit shows. [Guard.Write] keeps the hashes in a
// file, the ledger. Commands that share one take turns.
func Listed(noun, ledger string) Kind {
	return Kind{noun, func(file *os.File) bool {
		entries, _ := os.ReadFile(ledger)
		return bytes.Contains(entries, entryOf(file))
	}, ledger}
}

// HasLedger reports whether files of a [Listed] kind have been written.
func (k Kind) HasLedger() bool {
	info, err := os.Stat(k.ledger)
	return err == nil && info.Size() > 0
}

func entryOf(file *os.File) []byte { return []byte(hashOf(file) + "\n") }

func hashOf(file *os.File) string {
	sum := sha256.New()
	_, _ = io.Copy(sum, io.NewSectionReader(file, 0, math.MaxInt64)) // a part of a file matches no hash
	return hex.EncodeToString(sum.Sum(nil))
}

// enter waits for a ledger's lock, which lasts until it is closed, and adds the files that it lacks.
func enter(ledger *os.File, files map[string]*renameio.PendingFile) error {
	_ = syscall.Flock(int(ledger.Fd()), syscall.LOCK_EX) // some clusters' file systems have no locks
	entries, err := io.ReadAll(ledger)
	for _, file := range files {
		if entry := entryOf(file.File); err == nil && !bytes.Contains(entries, entry) {
			_, err = ledger.Write(entry)
		}
	}
	return err
}

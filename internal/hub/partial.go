package hub

import (
	"os"
	"path/filepath"
	"regexp"
	"syscall"
)

// removeAbandoned deletes what killed downloads left of a file, and of those beside it that are named by their hashes.
// Such a part has a dot before that name and digits after it. One that is still being written is locked.
func removeAbandoned(path string) {
	folder, name := filepath.Split(path)
	partial := regexp.MustCompile(`^\.(` + regexp.QuoteMeta(name) + `|[0-9a-f]{40}|[0-9a-f]{64})\d{10,}$`)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if partial.MatchString(entry.Name()) {
			unlock, locked := lock(folder + entry.Name())
			if locked {
				_ = os.Remove(folder + entry.Name()) // another user's may stay
			}
			unlock()
		}
	}
}

// lock does not wait, and fails where there are no locks. The system unlocks the files of a process that is killed.
func lock(path string) (unlock func(), locked bool) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return func() {}, false
	}
	return func() { file.Close() }, syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil
}

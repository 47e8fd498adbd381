// Package journal keeps the finished steps of a long command in a file, so that
// the command can go on after an interruption.
//
// The command opens the journal with a fingerprint of all its inputs, skips
// each step that the journal has, and adds the others as they finish. At the end
// it reads the records back, writes its result and discards the journal.
package journal

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"sync"

	"github.com/gofrs/flock"

	"onoff/internal/input"
)

// A Journal holds a record of type R for each finished step. Many goroutines
// may use it. The file's first line is the fingerprint, and each other line a
// step in JSON. Only the places of the records are kept in memory.
type Journal[R any] struct {
	// Stale says that records for another fingerprint were found, and dropped.
	Stale bool

	file    *os.File
	lock    *flock.Flock
	madeDir bool
	mutex   sync.Mutex
	size    int64
	steps   map[int]span
}

type span struct{ offset, length int64 }

type line[R any] struct {
	Step   int
	Record R
}

// A journal that was cut short may hold only a part of its fingerprint.
var isHeading = regexp.MustCompile(`^([0-9a-f]{64}\n|[0-9a-f]{0,64})$`)

// Open opens and locks the journal dir/name, and makes both if need be. The
// fingerprint is a SHA-256 in hexadecimal.
func Open[R any](dir, name, fingerprint string) (*Journal[R], error) {
	_, missing := os.Stat(dir)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, input.FileError(dir, err)
	}
	path := filepath.Join(dir, name)
	j := &Journal[R]{lock: flock.New(path), madeDir: missing != nil, steps: map[int]span{}}
	locked, err := j.lock.TryLock()
	if err != nil {
		return nil, input.FileError(path, err)
	}
	if !locked {
		return nil, input.Errorf(dir, 0, "another measurement is writing here")
	}
	if j.file, err = os.OpenFile(path, os.O_RDWR, 0); err == nil {
		err = j.recover(fingerprint + "\n")
	}
	if err != nil {
		j.Close()
		return nil, err
	}
	return j, nil
}

// recover keeps the records up to the first that is not whole.
func (j *Journal[R]) recover(heading string) error {
	lines := bufio.NewReader(j.file)
	first, _ := lines.ReadString('\n') // none, in a new journal
	if first != heading && !isHeading.MatchString(first) {
		return input.Errorf(j.file.Name(), 0, "onoff needs this name for its record of progress, but did not write this file: move it")
	}
	j.Stale = first != "" && first != heading
	j.size = int64(len(heading))
	for first == heading {
		var l line[json.RawMessage]
		text, err := lines.ReadBytes('\n')
		if err != nil || json.Unmarshal(text, &l) != nil || l.Record == nil {
			break
		}
		j.note(l.Step, len(text))
	}
	if j.Stale { // first, or a kill could leave old records under the new heading
		if err := j.file.Truncate(0); err != nil {
			return err
		}
	}
	if _, err := j.file.WriteAt([]byte(heading), 0); err != nil {
		return err
	}
	return j.file.Truncate(j.size)
}

func (j *Journal[R]) note(step, length int) {
	j.steps[step] = span{j.size, int64(length)}
	j.size += int64(length)
}

// Add records a step, in place of any earlier record of it.
func (j *Journal[R]) Add(step int, record R) error {
	text, err := json.Marshal(line[R]{step, record})
	if err != nil {
		return err
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if _, err := j.file.WriteAt(append(text, '\n'), j.size); err != nil {
		return err
	}
	j.note(step, len(text)+1)
	return nil
}

// Len returns the number of steps recorded.
func (j *Journal[R]) Len() int {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return len(j.steps)
}

// Has reports whether a step is recorded.
func (j *Journal[R]) Has(step int) bool { return j.find(step).length > 0 }

// Read returns the record of a step that the journal has.
func (j *Journal[R]) Read(step int) (R, error) {
	var l line[R]
	at := j.find(step)
	err := json.NewDecoder(io.NewSectionReader(j.file, at.offset, at.length)).Decode(&l)
	return l.Record, err
}

func (j *Journal[R]) find(step int) span {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.steps[step]
}

// Close unlocks the journal, and keeps it for the next run.
func (j *Journal[R]) Close() {
	j.file.Close()
	j.lock.Close()
}

// Discard removes the journal, and its folder if that was made for nothing else.
func (j *Journal[R]) Discard() {
	os.Remove(j.file.Name())
	if j.madeDir {
		os.Remove(filepath.Dir(j.file.Name()))
	}
}

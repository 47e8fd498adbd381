package measure

import (
	"bufio"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"onoff/internal/input"
)

const journalName = ".measuring"

// A journal holds each finished test's record, so that an interrupted
// measurement can go on. Its first line is the fingerprint of what is being
// measured, and each other line a record.
type journal struct {
	file    *os.File
	lock    *flock.Flock
	madeDir bool
	stale   bool // it held records of another fingerprint
	mutex   sync.Mutex
	size    int64
	records map[int]span // by test
}

type span struct{ offset, length int64 }

func openJournal(dir, fingerprint string) (*journal, error) {
	_, missing := os.Stat(dir)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, input.FileError(dir, err)
	}
	path := filepath.Join(dir, journalName)
	j := &journal{lock: flock.New(path), madeDir: missing != nil, records: map[int]span{}}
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
		j.close()
		return nil, err
	}
	return j, nil
}

// recover keeps the records up to the first that is not whole.
func (j *journal) recover(heading string) error {
	lines := bufio.NewReader(j.file)
	first, _ := lines.ReadString('\n') // none, in a new journal
	j.stale = first != "" && first != heading
	j.size = int64(len(heading))
	for first == heading {
		var r struct{ Test int }
		line, err := lines.ReadBytes('\n')
		if err != nil || json.Unmarshal(line, &r) != nil {
			break
		}
		j.note(r.Test, len(line))
	}
	if err := j.file.Truncate(j.size); err != nil {
		return err
	}
	_, err := j.file.WriteAt([]byte(heading), 0)
	return err
}

func (j *journal) note(test, length int) {
	j.records[test] = span{j.size, int64(length)}
	j.size += int64(length)
}

func (j *journal) add(r record) error {
	line, err := json.Marshal(r)
	if err != nil {
		return err
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if _, err := j.file.WriteAt(append(line, '\n'), j.size); err != nil {
		return err
	}
	j.note(r.Test, len(line)+1)
	return nil
}

func (j *journal) read(test int) (r record, err error) {
	at := j.records[test]
	err = json.NewDecoder(io.NewSectionReader(j.file, at.offset, at.length)).Decode(&r)
	return r, err
}

func (j *journal) close() {
	j.file.Close()
	j.lock.Close()
}

// discard removes the journal, and its folder if it was made for nothing else.
func (j *journal) discard() {
	os.Remove(j.file.Name())
	if j.madeDir {
		os.Remove(filepath.Dir(j.file.Name()))
	}
}

// fingerprint hashes everything that the user gave, so that results from
// before an edit are never mixed with those from after it.
func (h *harness) fingerprint() (string, error) {
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(h.settings); err != nil {
		return "", err
	}
	for _, t := range h.tests {
		fmt.Fprintf(hash, "%d %q\n", t.number, t.line)
	}
	err := errors.Join(hashEntries(hash, h.source.entries), hashEntries(hash, h.inputs.entries))
	for _, fault := range h.faults {
		fmt.Fprintf(hash, "%q\n", fault.name)
		if fault.overlay != nil {
			err = errors.Join(err, hashEntries(hash, fault.overlay.entries))
		}
		if fault.patch != "" {
			err = errors.Join(err, hashEntries(hash, []entry{{origin: fault.patch}}))
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

func hashEntries(hash io.Writer, entries []entry) error {
	for _, e := range entries {
		if e.mode.IsDir() {
			continue // the measurement itself makes some, on the way to its folder
		}
		fmt.Fprintf(hash, "%q %v\n", e.name, e.mode)
		file, err := os.Open(e.origin)
		if err != nil {
			return input.FileError(e.origin, err)
		}
		size, err := io.Copy(hash, file)
		fmt.Fprintln(hash, size)
		if err := errors.Join(err, file.Close()); err != nil {
			return err
		}
	}
	return nil
}

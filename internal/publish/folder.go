// Package publish puts a command's files into an output folder that may also
// hold the user's own. No file is ever visible half-written, files that the
// command wrote before and no longer makes are removed, and no other file is
// lost. A process may die at any point: the next one finishes the job.
package publish

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"onoff/internal/input"
)

// StateDir is the part of an output folder that belongs to the program.
const StateDir = ".onoff"

// A Folder is an output folder that this process has locked.
type Folder struct {
	dir     string
	command string
	notes   io.Writer
	lock    *flock.Flock
	written ledger
	added   []entry  // the files to publish
	staged  []change // those of them that differ from what the folder holds

	beforeStep func() error // lets tests stop Commit between any two steps
}

// Write publishes files, given by slash-separated relative path, in dir. The
// other arguments are those of Open.
func Write(ctx context.Context, dir, command string, files map[string][]byte, notes io.Writer) error {
	folder, err := Open(ctx, dir, command, notes)
	if err != nil {
		return err
	}
	defer folder.Close()
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if _, err := folder.Add(path, files[path]); err != nil {
			return err
		}
	}
	return folder.Commit("")
}

// Open creates dir if need be and locks it, waiting for any other process that
// holds it. Each command, such as "run", replaces only its own files. What the
// user should know is written to notes.
func Open(ctx context.Context, dir, command string, notes io.Writer) (*Folder, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, input.Errorf(dir, 0, "is a file, so it cannot be the output folder")
	}
	f := &Folder{dir: dir, command: command, notes: notes, beforeStep: func() error { return nil }}
	if err := os.MkdirAll(f.state(""), 0o777); err != nil {
		return nil, err
	}
	f.lock = flock.New(f.state("lock"), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	if err := f.acquire(ctx); err != nil {
		return nil, fmt.Errorf("locking %s: %w", dir, err)
	}
	f.written = readLedger(f.ledgerPath())
	if err := f.prepareState(); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// acquire takes the lock. The system releases it if the process dies.
func (f *Folder) acquire(ctx context.Context) error {
	if locked, err := f.lock.TryLock(); locked || err != nil {
		return err
	}
	fmt.Fprintf(f.notes, "Another onoff is writing to %s; waiting for it to end.\n", f.dir)
	_, err := f.lock.TryLockContext(ctx, 100*time.Millisecond)
	return err
}

// prepareState clears what a killed process left, and hides the state from git.
func (f *Folder) prepareState() error {
	if err := os.RemoveAll(f.stagingDir()); err != nil {
		return err
	}
	if info, err := os.Stat(f.state(".gitignore")); err == nil && info.Size() > 0 {
		return nil
	}
	return os.WriteFile(f.state(".gitignore"), []byte("*\n"), 0o666)
}

// Close discards what was added but not committed, and unlocks the folder.
func (f *Folder) Close() {
	_ = os.RemoveAll(f.stagingDir()) // the next Open tries again
	_ = f.lock.Close()
}

// Adopt declares that an earlier run wrote path with this SHA-256. It lets a
// record that outlives StateDir, such as a manifest, vouch for files.
func (f *Folder) Adopt(path, sha256 string) {
	f.written.add(entry{path, sha256})
}

func (f *Folder) state(name string) string { return filepath.Join(f.dir, StateDir, name) }
func (f *Folder) stagingDir() string       { return f.state("staging") }
func (f *Folder) ledgerPath() string       { return f.state(f.command + "-files.json") }
func (f *Folder) place(path string) string { return filepath.Join(f.dir, filepath.FromSlash(path)) }

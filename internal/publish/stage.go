package publish

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"onoff/internal/input"
)

// A change is a file that waits in the staging folder.
type change struct {
	path, temp string
	edited     bool // the user has edited the file that it replaces
}

// Add makes a file ready for Commit and returns its SHA-256. It changes
// nothing that the user sees, and keeps no reference to content.
func (f *Folder) Add(path string, content []byte) (sha256 string, err error) {
	added := entry{path, Hash(content)}
	if !publishable(path) {
		return "", fmt.Errorf("%q cannot be the name of an output", path)
	}
	if i := slices.IndexFunc(f.added, func(e entry) bool { return e.Path == path }); i >= 0 {
		if f.added[i] != added {
			return "", fmt.Errorf("two different outputs are named %q", path)
		}
		return added.SHA256, nil
	}
	f.added = append(f.added, added)
	return added.SHA256, f.stageIfChanged(added, content)
}

func (f *Folder) stageIfChanged(added entry, content []byte) error {
	present, err := HashFile(f.place(added.Path))
	edited := false
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case present == added.SHA256:
		return nil
	default:
		hasPath, hasContent := f.written.find(added.Path, present)
		if !hasPath && !hasContent {
			return input.Errorf(f.place(added.Path), 0,
				"onoff %s did not write this file and will not replace it; move it, or choose another folder with --out", f.command)
		}
		edited = !hasContent
	}
	temp, err := f.stage(strconv.Itoa(len(f.staged)), content)
	f.staged = append(f.staged, change{added.Path, temp, edited})
	return err
}

func (f *Folder) stage(name string, content []byte) (string, error) {
	if err := os.MkdirAll(f.stagingDir(), 0o777); err != nil {
		return "", err
	}
	temp := filepath.Join(f.stagingDir(), name)
	return temp, os.WriteFile(temp, content, 0o666)
}

// flushStaged puts the staged files on the disk, so that a power cut cannot
// leave an empty one in place. File systems merge flushes that overlap.
func (f *Folder) flushStaged() error {
	var group errgroup.Group
	group.SetLimit(32)
	for _, c := range f.staged {
		group.Go(func() error { return flush(c.temp) })
	}
	return group.Wait()
}

func flush(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

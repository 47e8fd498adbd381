package measure

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"onoff/internal/input"
)

// maxFiles bounds a folder that is copied, far above any test pool's inputs.
const maxFiles = 2_000_000

// A tree lists a user's folder, so that all or part of it can be copied. Links
// are followed, since a copy that held one would let a test change the original.
type tree struct {
	entries []entry // each folder comes before what it holds
	index   map[string]int
}

type entry struct {
	name     string // relative to the copy's root
	origin   string
	mode     fs.FileMode
	size     int64
	modified time.Time
	inside   int // the number of entries under it
}

func emptyFolder(name string) *tree {
	return &tree{entries: []entry{{name: name, mode: fs.ModeDir | 0o755}}}
}

// listTree lists dir under the given name, without the foreign folders.
func listTree(dir, name string, foreign []string) (*tree, error) {
	var skipped []fs.FileInfo
	for _, path := range foreign {
		if info, err := os.Stat(path); err == nil {
			skipped = append(skipped, info)
		}
	}
	t := &tree{}
	err := t.add(dir, name, skipped)
	return t.indexed(), err
}

func (t *tree) add(path, name string, skipped []fs.FileInfo) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist): // a link to nothing
		return nil
	case err != nil:
		return input.FileError(path, err)
	case len(t.entries) == maxFiles:
		return input.Errorf(t.entries[0].origin, 0, "holds more than %d files", maxFiles)
	case !info.IsDir() && !info.Mode().IsRegular():
		return nil
	case info.IsDir() && len(t.entries) > 0 && slices.ContainsFunc(skipped, func(s fs.FileInfo) bool { return os.SameFile(s, info) }):
		return nil
	}
	at := len(t.entries)
	mode := info.Mode()&(fs.ModeDir|fs.ModePerm) | 0o600
	t.entries = append(t.entries, entry{name, path, mode, info.Size(), info.ModTime(), 0})
	if !info.IsDir() {
		return nil
	}
	children, err := os.ReadDir(path)
	if err != nil {
		return input.FileError(path, err)
	}
	skipped = append(skipped, info) // a link may lead back here
	for _, child := range children {
		if child.Name() == ".git" || child.Name() == ".onoff" || child.Name() == journalName {
			continue
		}
		if err := t.add(filepath.Join(path, child.Name()), filepath.Join(name, child.Name()), skipped); err != nil {
			return err
		}
	}
	t.entries[at].inside = len(t.entries) - at - 1
	return nil
}

func (t *tree) indexed() *tree {
	t.index = make(map[string]int, len(t.entries))
	for i, e := range t.entries {
		t.index[e.name] = i
	}
	return t
}

// insideHome returns a tree whose root holds t's.
func (t *tree) insideHome() *tree {
	home := emptyFolder(".")
	home.entries[0].inside = len(t.entries)
	home.entries = append(home.entries, t.entries...)
	return home.indexed()
}

// under returns the named entry with all that it holds, or nothing.
func (t *tree) under(name string) []entry {
	at, ok := t.index[name]
	if !ok {
		return nil
	}
	return t.entries[at : at+1+t.entries[at].inside]
}

func (t *tree) hasExtension(extension string) bool {
	return slices.ContainsFunc(t.entries, func(e entry) bool { return filepath.Ext(e.name) == extension })
}

// copyEntries keeps files' times, on which make and its like depend.
func copyEntries(entries []entry, root string) error {
	for _, e := range entries {
		path := filepath.Join(root, e.name)
		if err := e.copyTo(path); err != nil {
			return err
		}
		if !e.mode.IsDir() {
			if err := os.Chtimes(path, e.modified, e.modified); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e entry) copyTo(path string) error {
	if e.mode.IsDir() {
		return errors.Join(os.MkdirAll(path, 0o700), os.Chmod(path, e.mode))
	}
	from, err := os.Open(e.origin)
	if err != nil {
		return input.FileError(e.origin, err)
	}
	defer from.Close()
	if e.mode&0o111 != 0 {
		// A process started meanwhile would inherit the open file, which
		// could then not be run ("text file busy").
		syscall.ForkLock.RLock()
		defer syscall.ForkLock.RUnlock()
	}
	to, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Chmod(e.mode), to.Close())
}

// removeAll also removes folders that a test or a build has made read-only.
func removeAll(root string) error {
	if os.RemoveAll(root) == nil {
		return nil
	}
	_ = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() {
			_ = os.Chmod(path, 0o700) // RemoveAll reports what is left
		}
		return nil
	})
	return os.RemoveAll(root)
}

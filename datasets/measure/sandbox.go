package measure

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A sandbox is a home folder holding a copy of the inputs, in which tests run.
// Each run finds it fresh, because what the last one touched is put back.
type sandbox struct {
	home, dir string
	pristine  *tree
	watcher   *watcher
}

func newSandbox(home string, pristine *tree) (*sandbox, error) {
	s := &sandbox{home, filepath.Join(home, pristine.entries[1].name), pristine, newWatcher()}
	return s, s.restore([]string{"."})
}

// touched returns, in order, paths under which lies all that may have changed.
func (s *sandbox) touched() []string {
	names, complete := s.watcher.touched()
	if !complete {
		names = s.scan()
	}
	if slices.Contains(names, ".") {
		return []string{"."}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// scan finds what has changed by looking at every file.
func (s *sandbox) scan() (names []string) {
	for _, e := range s.pristine.entries {
		path := filepath.Join(s.home, e.name)
		info, err := os.Lstat(path)
		switch {
		case err != nil || info.Mode() != e.mode:
			names = append(names, e.name)
		case info.IsDir():
			children, _ := os.ReadDir(path) // it has the mode that we gave it
			for _, child := range children {
				if name := filepath.Join(e.name, child.Name()); s.pristine.under(name) == nil {
					names = append(names, name)
				}
			}
		case info.Size() != e.size || !info.ModTime().Equal(e.modified):
			names = append(names, e.name)
		}
	}
	return names
}

func (s *sandbox) restore(names []string) error {
	if len(names) == 0 {
		return nil
	}
	for _, name := range names {
		entries := s.pristine.under(name)
		if err := errors.Join(removeAll(filepath.Join(s.home, name)), copyEntries(entries, s.home)); err != nil {
			return err
		}
		for _, e := range entries {
			if e.mode.IsDir() {
				s.watcher.watch(s.home, e.name)
			}
		}
	}
	s.watcher.touched() // by us
	return nil
}

// describe writes how the test's folder differs from a fresh one. A file that
// was written with the contents it had is no difference.
func (s *sandbox) describe(w io.Writer, touched []string, clean func([]byte) []byte) {
	paths := map[string]bool{}
	for _, name := range touched {
		for _, e := range s.pristine.under(name) {
			paths[e.name] = true
		}
		_ = filepath.WalkDir(filepath.Join(s.home, name), func(path string, _ fs.DirEntry, _ error) error {
			paths[strings.TrimPrefix(path, s.home+string(filepath.Separator))] = true
			return nil // what cannot be read is described as such
		})
	}
	for _, name := range slices.Sorted(maps.Keys(paths)) {
		path := filepath.Join(s.home, name)
		if !strings.HasPrefix(path, s.dir+string(filepath.Separator)) {
			continue
		}
		if mode, content, exists := readState(path); !s.isPristine(name, mode, content, exists) {
			content = clean(content)
			fmt.Fprintf(w, "%q %v %v %d\n", name, exists, mode, len(content))
			_, _ = w.Write(content) // to a hash
		}
	}
}

func readState(path string) (mode fs.FileMode, content []byte, exists bool) {
	info, err := os.Lstat(path)
	if err != nil {
		return 0, nil, false
	}
	if info.Mode().IsRegular() {
		content, _ = os.ReadFile(path) // unreadable only by its mode, which is compared
	} else if target, err := os.Readlink(path); err == nil {
		content = []byte(target)
	}
	return info.Mode(), content, true
}

func (s *sandbox) isPristine(name string, mode fs.FileMode, content []byte, exists bool) bool {
	was := s.pristine.under(name)
	switch {
	case was == nil || !exists:
		return was == nil && !exists
	case mode != was[0].mode || mode.IsDir():
		return mode == was[0].mode
	}
	original, err := os.ReadFile(was[0].origin)
	return err == nil && bytes.Equal(original, content)
}

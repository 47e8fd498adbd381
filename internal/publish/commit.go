package publish

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"onoff/internal/input"
)

// Commit puts the added files in place and removes those of earlier runs that
// were not added. If seal names an added file that changes, its old version
// goes first and its new one comes last: a folder that has it is complete.
func (f *Folder) Commit(seal string) error {
	final := newLedger(f.added)
	if len(f.staged) == 0 && maps.Equal(final, f.written) {
		return nil
	}
	for _, step := range f.steps(final, seal) {
		if err := f.beforeStep(); err != nil {
			return err
		}
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// steps lists the commit's changes to the disk. The ledger owns both the old
// files and the new from before the first change until after the last.
func (f *Folder) steps(final ledger, seal string) []func() error {
	both := maps.Clone(f.written)
	maps.Copy(both, final)
	steps := []func() error{f.flushStaged, func() error { return f.writeLedger(both) }}
	var replacements, sealing []func() error
	for _, c := range f.staged {
		install := func() error { return f.install(c) }
		switch {
		case c.edited:
			steps = append(steps, func() error { return f.setAside(c.path) })
		case c.path == seal:
			steps = slices.Insert(steps, 2, func() error { return removeIfPresent(f.place(seal)) })
		}
		if c.path == seal {
			sealing = append(sealing, install)
		} else {
			replacements = append(replacements, install)
		}
	}
	for _, old := range f.written.sorted() {
		if !f.stillWanted(old.Path) {
			steps = append(steps, func() error { return f.removeStale(old) })
		}
	}
	return append(slices.Concat(steps, replacements, sealing), func() error { return f.writeLedger(final) })
}

func (f *Folder) writeLedger(l ledger) error {
	content, err := json.Marshal(l.sorted())
	if err != nil {
		return err
	}
	temp, err := f.stage("ledger", content)
	if err != nil {
		return err
	}
	if err := flush(temp); err != nil {
		return err
	}
	return os.Rename(temp, f.ledgerPath())
}

func (f *Folder) install(c change) error {
	if err := os.MkdirAll(filepath.Dir(f.place(c.path)), 0o777); err != nil {
		return err
	}
	return os.Rename(c.temp, f.place(c.path))
}

// setAside moves an output that the user edited to a free name under "edited",
// where its old numbers cannot be taken for results.
func (f *Folder) setAside(name string) error {
	ext := path.Ext(name)
	for n := 1; ; n++ {
		kept := fmt.Sprintf("edited/%s-%d%s", strings.TrimSuffix(name, ext), n, ext)
		if _, err := os.Lstat(f.place(kept)); err != nil {
			fmt.Fprintf(f.notes, "%s was edited since it was written; that version is kept as %s.\n", f.place(name), f.place(kept))
			return f.install(change{path: kept, temp: f.place(name)})
		}
	}
}

// stillWanted reports whether name is an added file, perhaps in another letter
// case on a file system that ignores it.
func (f *Folder) stillWanted(name string) bool {
	return slices.ContainsFunc(f.added, func(e entry) bool {
		return e.Path == name || strings.EqualFold(e.Path, name) && input.SameFile(f.place(e.Path), f.place(name))
	})
}

// removeStale removes a file, unless the user has edited it, and then the
// folders that this leaves empty.
func (f *Folder) removeStale(old entry) error {
	if present, err := HashFile(f.place(old.Path)); err == nil && present == old.SHA256 {
		if err := os.Remove(f.place(old.Path)); err != nil {
			return err
		}
	}
	for dir := path.Dir(old.Path); dir != "."; dir = path.Dir(dir) {
		// os.Remove refuses a folder that holds files, but not the user's link to one.
		if info, err := os.Lstat(f.place(dir)); err == nil && info.IsDir() {
			_ = os.Remove(f.place(dir))
		}
	}
	return nil
}

func removeIfPresent(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

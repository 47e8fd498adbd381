package publish

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An entry says that the command wrote, or was about to write, a file.
type entry struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

// A ledger is a set of entries. A path has several while it is being replaced.
type ledger map[entry]bool

// readLedger takes a missing or damaged ledger as empty, which errs toward
// leaving files alone.
func readLedger(path string) ledger {
	var entries []entry
	if content, err := os.ReadFile(path); err != nil || json.Unmarshal(content, &entries) != nil {
		return ledger{}
	}
	return newLedger(entries)
}

func newLedger(entries []entry) ledger {
	l := ledger{}
	for _, e := range entries {
		l.add(e)
	}
	return l
}

func (l ledger) add(e entry) {
	if publishable(e.Path) {
		l[e] = true
	}
}

func (l ledger) sorted() []entry {
	return slices.SortedFunc(maps.Keys(l), func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.SHA256, b.SHA256))
	})
}

// find reports whether the ledger has the path, and whether with this content.
// Content is matched in any letter case, which some file systems ignore.
func (l ledger) find(path, sha256 string) (hasPath, hasContent bool) {
	for e := range l {
		hasPath = hasPath || e.Path == path
		hasContent = hasContent || e.SHA256 == sha256 && strings.EqualFold(e.Path, path)
	}
	return hasPath, hasContent
}

// publishable reports whether path stays inside the folder and out of its state.
func publishable(path string) bool {
	_, err := filepath.Localize(path)
	first, _, _ := strings.Cut(path, "/")
	return err == nil && first != "." && first != StateDir
}

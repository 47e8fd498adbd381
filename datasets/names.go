package datasets

import (
	"fmt"
	"slices"
	"strings"

	"onoff/internal/table"
)

// Robustness is the pool from which the technique of that name draws.
const Robustness = "robustness"

// TechniqueName returns the usual spelling of a built-in technique's name, and
// any other name as it is.
func TechniqueName(written string) string {
	if key := table.Key(written); key == "random" || key == "coverage" || key == Robustness {
		return key
	}
	return written
}

// NamesCorrectVersion reports whether a name is one that people give to the version without faults.
func NamesCorrectVersion(name string) bool {
	return slices.Contains([]string{"correct", "original", "orig", "fixed", "golden", "baseline", "reference"}, strings.ToLower(name))
}

// CheckPoolName says why a pool of that name could not be run alone, or returns nil.
func CheckPoolName(name string, strategies []string) error {
	if table.Key(name) == secondsColumn {
		return fmt.Errorf("a pool cannot be named %q, since that column of %s holds run times", name, poolsFile)
	}
	for _, strategy := range strategies {
		if table.Key(strategy) == table.Key(name) {
			return fmt.Errorf("a pool cannot be named %q, since a config takes that for the strategy %s", name, strategy)
		}
	}
	return nil
}

// FindPool returns the index of the pool of that name, or -1. As in any
// header, letter case, spaces, underscores and hyphens do not matter.
func (s Suite) FindPool(name string) int {
	key := table.Key(name)
	return slices.IndexFunc(s.Pools, func(pool Pool) bool { return table.Key(pool.Name) == key })
}

// names numbers strings in the order in which they are first seen.
type names struct {
	list  []string
	index map[string]int32
	bytes int
}

func (n *names) find(name string) (int32, bool) {
	at, ok := n.index[oneLine(name)]
	return at, ok
}

func (n *names) add(name string) int32 {
	if at, ok := n.index[name]; ok {
		return at
	}
	if tidy := oneLine(name); tidy != name {
		return n.add(tidy)
	}
	if n.index == nil {
		n.index = map[string]int32{}
	}
	at := int32(len(n.list))
	n.index[name], n.list, n.bytes = at, append(n.list, name), n.bytes+len(name)
	return at
}

// addBytes is add, with no allocation for a name seen before.
func (n *names) addBytes(name []byte) int32 {
	if at, ok := n.index[string(name)]; ok {
		return at
	}
	return n.add(string(name))
}

// oneLine returns a name in the form that survives being written and read.
func oneLine(name string) string {
	name = strings.TrimSpace(name)
	for i := range len(name) {
		if name[i] < ' ' {
			return strings.NewReplacer("\n", `\n`, "\r", `\r`, "\t", `\t`, "\x00", `\0`).Replace(name)
		}
	}
	return name
}

// A spreadsheet would run a cell that starts with one of these as a formula.
const formulaStarts = "=+-@"

// guarded puts an apostrophe before a name that a spreadsheet would run.
func guarded(name string) string {
	if bare := strings.TrimLeft(name, "'"); bare != "" && strings.IndexByte(formulaStarts, bare[0]) >= 0 {
		return "'" + name
	}
	return name
}

// unguarded undoes guarded.
func unguarded(cell string) string {
	if rest, ok := strings.CutPrefix(cell, "'"); ok && guarded(rest) == cell {
		return rest
	}
	return cell
}

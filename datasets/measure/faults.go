package measure

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"onoff/datasets"
)

// A version is the correct source with at most one change.
type version struct {
	name    string
	key     string // of the harness file, for messages
	folder  string
	overlay *tree // the folder's files, which replace the source's
	patch   string
	flags   string
	dir     string // where it is built
}

func (h *harness) findFaults() error {
	err := h.matchFaults("folders", h.Faults.Folders, true, func(path string) version {
		return version{name: filepath.Base(path), folder: path}
	})
	if err != nil {
		return err
	}
	err = h.matchFaults("patches", h.Faults.Patches, false, func(path string) version {
		return version{name: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), patch: path}
	})
	if err != nil {
		return err
	}
	for _, name := range slices.SortedFunc(maps.Keys(h.Faults.Flags), byNumberWithin) {
		h.faults = append(h.faults, version{name: name, key: "faults.flags." + name, flags: h.Faults.Flags[name]})
	}
	if len(h.faults) == 0 || len(h.faults) > datasets.MaxFaults {
		return h.file.Errorf("faults", "[faults] must give from 1 to %d faulty versions, as folders, patches or flags", datasets.MaxFaults)
	}
	named := map[string]bool{}
	for _, fault := range h.faults {
		name := strings.TrimSpace(fault.name)
		if name == "" || named[name] {
			return h.file.Errorf(fault.key, "each fault needs a name of its own, and %q is not one", fault.name)
		}
		named[name] = true
	}
	return nil
}

// matchFaults adds a fault for each folder, or else each file, that the
// patterns match.
func (h *harness) matchFaults(key string, patterns []string, folders bool, fault func(path string) version) error {
	source, _ := os.Stat(h.path(h.Source)) // listFolders reports a missing one
	for i, pattern := range patterns {
		key := "faults." + key + "." + strconv.Itoa(i)
		// The harness file's own folder is no pattern, whatever its name.
		quoted := harness{dir: strings.NewReplacer(`\`, `\\`, "[", `\[`, "*", `\*`, "?", `\?`).Replace(h.dir)}
		paths, err := filepath.Glob(quoted.path(filepath.Clean(pattern)))
		if err != nil {
			return h.file.Errorf(key, "%q: %v", pattern, err)
		}
		paths = slices.DeleteFunc(paths, func(path string) bool {
			info, err := os.Stat(path)
			return err != nil || info.IsDir() != folders || os.SameFile(info, source) || strings.HasPrefix(filepath.Base(path), ".")
		})
		if len(paths) == 0 {
			return h.file.Errorf(key, "%q matches no faulty version in %s", pattern, h.dir)
		}
		slices.SortFunc(paths, byNumberWithin)
		for _, path := range paths {
			v := fault(path)
			v.key = key
			h.faults = append(h.faults, v)
		}
	}
	return nil
}

// checkOverlays lists each fault's folder. One that replaces no file would be
// measured as a fault that no test reveals.
func (h *harness) checkOverlays() (err error) {
	for i := range h.faults {
		fault := &h.faults[i]
		if fault.folder == "" {
			continue
		}
		if fault.overlay, err = listTree(fault.folder, ".", nil); err != nil {
			return err
		}
		if !slices.ContainsFunc(fault.overlay.entries, func(e entry) bool { return !e.mode.IsDir() && h.source.under(e.name) != nil }) {
			return h.file.Errorf(fault.key, "no file in %s has the name and place of one in %s, so it changes nothing", fault.folder, h.path(h.Source))
		}
	}
	return nil
}

// byNumberWithin orders names so that v2 comes before v10.
func byNumberWithin(a, b string) int {
	return cmp.Or(cmp.Compare(padded(a), padded(b)), cmp.Compare(a, b))
}

func padded(name string) string {
	var out strings.Builder
	for name != "" {
		digits := len(name) - len(strings.TrimLeft(name, "0123456789"))
		if digits > 0 {
			out.WriteString(strings.Repeat("0", max(20-digits, 0)))
		}
		out.WriteString(name[:max(digits, 1)])
		name = name[max(digits, 1):]
	}
	return out.String()
}

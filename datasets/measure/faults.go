package measure

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"onoff/datasets"
	"onoff/internal/process"
	"onoff/internal/sandbox"
)

// A version is the correct source with at most one change.
type version struct {
	name    string
	key     string // of the harness file, for messages
	folder  string
	overlay *sandbox.Tree // the folder's files, which replace the source's
	patch   string
	flags   string
	dir     string // where it is built

	builtAsCorrect bool // its flags changed nothing that the build made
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
		if fault.overlay, err = sandbox.List(fault.folder, ".", nil); err != nil {
			return err
		}
		if !slices.ContainsFunc(fault.overlay.Entries, func(e sandbox.Entry) bool { return !e.Mode.IsDir() && h.source.Under(e.Name) != nil }) {
			return h.file.Errorf(fault.key, "no file in %s has the name and place of one in %s, so it changes nothing", fault.folder, h.path(h.Source))
		}
	}
	return nil
}

// byNumberWithin orders names so that v2 comes before v10.
func byNumberWithin(a, b string) int {
	return cmp.Or(cmp.Compare(padded(a), padded(b)), cmp.Compare(a, b))
}

var digits = regexp.MustCompile(`[0-9]+`)

func padded(name string) string {
	return digits.ReplaceAllStringFunc(name, func(number string) string { return strings.Repeat("0", max(20-len(number), 0)) + number })
}

// someFaultChanges reports whether a fault may change this file of the source.
func (h *harness) someFaultChanges(name string) bool {
	return slices.ContainsFunc(h.faults, func(v version) bool {
		if v.overlay != nil && v.overlay.Under(name) != nil {
			return !sameContent(v.overlay.Under(name)[0].Origin, h.source.Under(name)[0].Origin)
		}
		patch, _ := os.ReadFile(v.patch) // it may have none
		return regexp.MustCompile(`(?m)^(\+\+\+|---) (.*/)?` + regexp.QuoteMeta(filepath.Base(name)) + `\s`).Match(patch)
	})
}

// applyFault makes a version's change in its copy of the source.
func (h *harness) applyFault(ctx context.Context, v *version) error {
	if v.patch != "" {
		return h.applyPatch(ctx, v)
	}
	if v.overlay == nil {
		return nil
	}
	// A folder may be a full copy of the source. Only what differs is copied, and
	// it gets today's time, so that make takes just that as changed.
	for _, e := range v.overlay.Entries {
		if same := h.source.Under(e.Name); same != nil && same[0].Mode == e.Mode && sameContent(same[0].Origin, e.Origin) {
			continue
		}
		if err := sandbox.Copy([]sandbox.Entry{e}, v.dir); err != nil {
			return err
		}
		if err := setTime(filepath.Join(v.dir, e.Name), time.Now()); err != nil {
			return err
		}
	}
	return nil
}

// applyPatch drops as many leading folders from the patch's paths as makes it
// apply. It allows no fuzz, which could put the fault in another place.
func (h *harness) applyPatch(ctx context.Context, v *version) error {
	const deepest = 8
	patch, err := filepath.Abs(v.patch)
	if err != nil {
		return err
	}
	var complaint []byte
	for strip := range deepest + 1 {
		command := process.Command{Args: []string{"patch", "-f", "-F0", "-p" + strconv.Itoa(strip), "-i", patch, "--dry-run"}, Dir: v.dir, Combined: true}
		result, err := process.Run(ctx, command, toolLimits)
		if err == nil && result.Succeeded() && len(result.Stdout) > 0 {
			command.Args = command.Args[:len(command.Args)-1]
			if result, err = process.Run(ctx, command, toolLimits); err == nil && result.Succeeded() {
				return nil
			}
		}
		if err != nil {
			return fmt.Errorf("applying %s: %w", v.patch, err)
		}
		if complaint == nil || bytes.Contains(result.Stdout, []byte("FAILED")) {
			complaint = result.Stdout
		}
	}
	return h.file.Errorf(v.key, "%s does not apply to %s:\n%s", v.patch, h.path(h.Source), process.LastLines(complaint))
}

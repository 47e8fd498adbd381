package measure

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// build makes the version in its own copy of the source.
func (h *harness) build(ctx context.Context, v *version) error {
	if err := copyEntries(h.source.entries, v.dir); err != nil {
		return err
	}
	if v.overlay != nil {
		// These copies have today's time, so make takes them as changed.
		for _, e := range v.overlay.entries {
			if err := e.copyTo(filepath.Join(v.dir, e.name)); err != nil {
				return err
			}
		}
	}
	if v.patch != "" {
		if err := h.applyPatch(ctx, v); err != nil {
			return err
		}
	}
	if h.Build != "" {
		if err := h.compile(ctx, v); err != nil {
			return err
		}
	}
	if h.Program == "" {
		return nil
	}
	if _, err := exec.LookPath(filepath.Join(v.dir, h.Program)); err != nil {
		return h.file.Errorf("program", "once %s is built, its folder has no executable file %s", v.name, h.Program)
	}
	return nil
}

func (h *harness) compile(ctx context.Context, v *version) error {
	if err := h.removeProducts(v.dir); err != nil {
		return err
	}
	var r runner
	ended, err := r.run(ctx, shell("exec 2>&1\n"+h.Build, v.dir, append(os.Environ(), "FLAGS="+v.flags)), buildLimits)
	if err == nil && !ended.succeeded() {
		return h.file.Errorf(v.key, "the build of %s %s:\n%s", v.name, ended, lastLines(r.stdout))
	}
	return err
}

// buildLimits only stop a build that would never end.
var buildLimits = limits{24 * time.Hour, 1 << 30}

// removeProducts removes what an earlier build left in the source. With those
// files, make would do nothing and every version would be the correct one.
func (h *harness) removeProducts(dir string) error {
	return filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		switch filepath.Ext(path) {
		case ".o", ".gcno", ".gcda":
			return os.Remove(path)
		}
		if path == filepath.Join(dir, h.Program) {
			if text, err := os.ReadFile(path); err != nil || !bytes.HasPrefix(text, []byte("#!")) {
				return os.Remove(path)
			}
		}
		return nil
	})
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
		run := func(options ...string) ([]byte, error) {
			command := exec.CommandContext(ctx, "patch", append(options, "-f", "-F0", "-p"+strconv.Itoa(strip), "-i", patch)...)
			command.Dir = v.dir
			return command.CombinedOutput()
		}
		output, err := run("--dry-run")
		if err == nil && len(output) > 0 {
			_, err = run()
			return err
		}
		if _, refused := errors.AsType[*exec.ExitError](err); err != nil && !refused {
			return fmt.Errorf("applying %s: %w", v.patch, err)
		}
		if complaint == nil || bytes.Contains(output, []byte("FAILED")) {
			complaint = output
		}
	}
	return h.file.Errorf(v.key, "%s does not apply to %s:\n%s", v.patch, h.path(h.Source), lastLines(complaint))
}

func lastLines(output []byte) string {
	const shown = 20
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	return strings.Join(lines[max(len(lines)-shown, 0):], "\n")
}

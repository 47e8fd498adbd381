package measure

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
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
	"onoff/internal/input"
	"onoff/internal/process"
	"onoff/internal/sandbox"
	"onoff/internal/tomlfile"
)

// What a run can be compared by.
const (
	byStdout = "stdout"
	byStderr = "stderr"
	byStatus = "status"
	byFiles  = "files"
)

// settings is a harness file.
type settings struct {
	Source      string            `toml:"source"`
	Build       string            `toml:"build"`
	Program     string            `toml:"program"`
	Tests       string            `toml:"tests"`
	Inputs      string            `toml:"inputs"`
	Env         map[string]string `toml:"env"`
	Compare     []string          `toml:"compare"`
	Ignore      []string          `toml:"ignore"`
	Timeout     float64           `toml:"timeout"`
	MaxOutput   int               `toml:"max_output"`
	MaxMemory   int               `toml:"max_memory"`
	CorrectRuns int               `toml:"correct_runs"`
	Coverage    string            `toml:"coverage"`
	Gcov        string            `toml:"gcov"`
	Metrics     *[]string         `toml:"metrics"`
	Defines     []string          `toml:"defines"`
	Pools       map[string]string `toml:"pools"`
	Faults      struct {
		Folders []string          `toml:"folders"`
		Patches []string          `toml:"patches"`
		Flags   map[string]string `toml:"flags"`
	} `toml:"faults"`
	Robustness struct {
		Status []int  `toml:"status"`
		Output string `toml:"output"`
		Test   string `toml:"test"`
	} `toml:"robustness"`
}

// A harness is a checked harness file, with the files that it names.
type harness struct {
	settings
	file       *tomlfile.File
	filePath   string
	dir        string // that its paths start from
	source     *sandbox.Tree
	inputs     *sandbox.Tree // a test's own folder, inside a home folder
	faults     []version
	tests      []test
	ignore     []*regexp.Regexp
	pools      []pool
	robustness robustnessRule
	limits     process.Limits
}

// A pool is the tests whose line matches a pattern.
type pool struct {
	name    string
	pattern *regexp.Regexp
}

// load reads and checks a harness file. The folder out is no part of the
// source or the inputs, even if it lies inside them.
func load(path, out string) (*harness, error) {
	file, err := tomlfile.Read(path)
	if err != nil {
		return nil, err
	}
	h := &harness{file: file, filePath: path, dir: filepath.Dir(path)}
	h.settings = settings{
		Timeout: process.Default.Time.Seconds(), MaxOutput: int(process.Default.Output >> 20), MaxMemory: int(process.Default.Memory >> 20),
		CorrectRuns: 2,
	}
	if err := file.Decode(&h.settings); err != nil {
		return nil, err
	}
	steps := []func() error{
		h.checkKeys, h.checkCompare, h.compilePatterns, h.findFaults,
		func() error { return h.listFolders(out) },
		h.checkOverlays, h.chooseCoverage, h.checkFlagsAreUsed, h.readTests,
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return h, nil
}

// path resolves a path written in the harness file.
func (h *harness) path(written string) string {
	return within(h.dir, cmp.Or(written, "."))
}

func (h *harness) checkKeys() error {
	const week, terabyte = 7 * 24 * 3600, 1 << 20
	switch {
	case h.Source == "":
		return h.file.Errorf("source", `source is needed: the folder of the correct version, as in source = "src"`)
	case h.Tests == "":
		return h.file.Errorf("tests", `tests is needed: a file with one test a line, as in tests = "tests.txt"`)
	case h.Program != "" && !filepath.IsLocal(h.Program):
		return h.file.Errorf("program", "program must be a path inside the source folder, where the build leaves it")
	case !(h.Timeout > 0 && h.Timeout <= week):
		return h.file.Errorf("timeout", "timeout must be above 0 and at most %d seconds", week)
	case h.MaxOutput < 1 || h.MaxOutput > terabyte:
		return h.file.Errorf("max_output", "max_output must be from 1 to %d megabytes", terabyte)
	case h.MaxMemory < 1 || h.MaxMemory > terabyte:
		return h.file.Errorf("max_memory", "max_memory must be from 1 to %d megabytes", terabyte)
	case h.CorrectRuns < 2:
		return h.file.Errorf("correct_runs", "correct_runs must be at least 2, or unstable tests would pass for failures")
	}
	h.limits = process.Limits{Time: max(time.Duration(h.Timeout*float64(time.Second)), 1), Output: int64(h.MaxOutput) << 20, Memory: int64(h.MaxMemory) << 20}
	return nil
}

func (h *harness) checkCompare() error {
	all := []string{byStdout, byStderr, byStatus, byFiles}
	if h.Compare == nil {
		h.Compare = all
	}
	if len(h.Compare) == 0 {
		return h.file.Errorf("compare", "compare needs at least one of %s", strings.Join(all, ", "))
	}
	for i := range h.Compare {
		if err := h.oneOf("compare", &h.Compare[i], all); err != nil {
			return err
		}
	}
	return nil
}

// oneOf checks that a value is a known one, and puts it in lower case.
func (h *harness) oneOf(key string, value *string, known []string) error {
	if !slices.Contains(known, strings.ToLower(*value)) {
		return h.file.Errorf(key, "%s cannot be %q: choose from %s (the nearest is %q)",
			key, *value, strings.Join(known, ", "), input.Nearest(*value, known))
	}
	*value = strings.ToLower(*value)
	return nil
}

func (h *harness) compilePatterns() (err error) {
	compile := func(key, pattern string) *regexp.Regexp {
		compiled, failure := regexp.Compile(pattern)
		if failure != nil && err == nil {
			err = h.file.Errorf(key, "%v", failure)
		}
		if failure == nil {
			compiled = regexp.MustCompile(multiline + pattern)
		}
		return compiled
	}
	for i, pattern := range h.Ignore {
		h.ignore = append(h.ignore, compile("ignore."+strconv.Itoa(i), pattern))
	}
	for _, name := range slices.Sorted(maps.Keys(h.Pools)) {
		switch datasets.TechniqueName(name) {
		case "", "random", "coverage", datasets.Robustness:
			return h.file.Errorf("pools."+name, "a pool cannot be named %q, which is a built-in technique", name)
		}
		h.pools = append(h.pools, pool{name, compile("pools."+name, h.Pools[name])})
	}
	h.robustness.statuses = h.Robustness.Status
	if h.Robustness.Output != "" {
		h.robustness.output = compile("robustness.output", h.Robustness.Output)
	}
	if h.Robustness.Test != "" {
		h.robustness.line = compile("robustness.test", h.Robustness.Test)
	}
	return err
}

func (h *harness) listFolders(out string) (err error) {
	excluded := []string{out}
	for _, fault := range h.faults {
		excluded = append(excluded, fault.folder)
	}
	if h.source, err = h.listFolder("source", h.path(h.Source), ".", excluded); err != nil {
		return err
	}
	if h.Inputs == "" {
		h.inputs = sandbox.EmptyFolder("inputs").InsideHome()
		return nil
	}
	// Keeping the name lets a test say ../inputs/file, as SIR's do.
	absolute, err := filepath.Abs(h.path(h.Inputs))
	if err != nil {
		return err
	}
	inputs, err := h.listFolder("inputs", h.path(h.Inputs), filepath.Base(absolute), []string{out})
	if err != nil {
		return err
	}
	h.inputs = inputs.InsideHome()
	return nil
}

func (h *harness) listFolder(key, dir, name string, excluded []string) (*sandbox.Tree, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, h.file.Errorf(key, "%s is not a folder", dir)
	}
	return sandbox.List(dir, name, excluded)
}

// checkFlagsAreUsed refuses a build that would make every version the same.
func (h *harness) checkFlagsAreUsed() error {
	const advice = `build must pass $FLAGS to the compiler, as in "gcc $FLAGS -o prog prog.c"`
	switch {
	case strings.Contains(h.Build, "$FLAGS") || strings.Contains(h.Build, "${FLAGS"):
		return nil
	case len(h.Faults.Flags) > 0:
		return h.file.Errorf("build", "%s, to switch the faults on", advice)
	case h.Coverage != noCoverage:
		return h.file.Errorf("build", `%s, to measure coverage; or set coverage = "none"`, advice)
	}
	return nil
}

// fingerprint hashes everything that the user gave, so that results from
// before an edit are never mixed with those from after it.
func (h *harness) fingerprint() (string, error) {
	hash := sha256.New()
	fmt.Fprintln(hash, recordFormat)
	if err := json.NewEncoder(hash).Encode(h.settings); err != nil {
		return "", err
	}
	for _, t := range h.tests {
		fmt.Fprintf(hash, "%d %q\n", t.number, t.line)
	}
	err := errors.Join(sandbox.Hash(hash, h.source.Entries), sandbox.Hash(hash, h.inputs.Entries))
	for _, fault := range h.faults {
		fmt.Fprintf(hash, "%q\n", fault.name)
		if fault.overlay != nil {
			err = errors.Join(err, sandbox.Hash(hash, fault.overlay.Entries))
		}
		if fault.patch != "" {
			err = errors.Join(err, sandbox.Hash(hash, []sandbox.Entry{{Origin: fault.patch}}))
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

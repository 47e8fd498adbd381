package measure

import (
	"bytes"
	"cmp"
	"context"
	"debug/buildinfo"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"onoff/internal/process"
)

// The kinds of coverage.
const (
	gcovCoverage = "gcov"
	goCoverage   = "go"
	noCoverage   = "none"
)

// A collector reads what the version built for coverage has counted.
type collector interface {
	// prepare makes a worker's folder for counters, and points env to it.
	prepare(counters string, env map[string]string) error
	// collect returns the elements covered since it was last called.
	collect(ctx context.Context, counters string) ([]element, error)
}

// An element is a line or block that a test has covered.
type element struct {
	Name string
	Size int32 `json:",omitempty"` // its statements, if it is a block
}

// A coverageKind is one language's way to measure coverage.
type coverageKind struct {
	flags    string
	elements string
	open     func(ctx context.Context, h *harness, built string) (collector, error)
}

var coverageKinds = map[string]coverageKind{
	gcovCoverage: {"--coverage", "the lines that gcov reports as executed", openGcov},
	goCoverage:   {"-cover", "the blocks that Go's coverage reports as executed", openGoCover},
}

func (h *harness) chooseCoverage() error {
	switch {
	case h.Coverage != "":
		return h.oneOf("coverage", &h.Coverage, []string{gcovCoverage, goCoverage, noCoverage})
	case h.Build != "" && h.source.HasExtension(".go"):
		h.Coverage = goCoverage
	case h.Build != "" && (h.source.HasExtension(".c") || h.source.HasExtension(".cc") || h.source.HasExtension(".cpp")):
		h.Coverage = gcovCoverage
	default:
		h.Coverage = noCoverage
	}
	return nil
}

// toolOutput runs a tool in dir, and returns its standard output.
func toolOutput(ctx context.Context, dir string, args ...string) ([]byte, error) {
	result, err := process.Run(ctx, process.Command{Args: args, Dir: dir}, toolLimits)
	if err == nil && !result.Succeeded() {
		err = fmt.Errorf("%s %v:\n%s", args[0], result.Ending, process.LastLines(result.Stderr))
	}
	return result.Stdout, err
}

// gcov reads the counters of GCC and Clang. Each worker has the program write
// them to a folder of its own.
type gcov struct {
	tools  []gcovTool   // tried in turn
	chosen atomic.Int32 // the first that has worked
	built  string
	notes  []string // relative to built, without .gcno
}

// A gcovTool is GCC's gcov, which reports in JSON, or "llvm-cov gcov", which
// cannot. On macOS, gcov is the latter.
type gcovTool struct {
	args []string
	llvm bool
}

func openGcov(ctx context.Context, h *harness, built string) (collector, error) {
	g := &gcov{built: built}
	files, err := fileTimes(built)
	for _, name := range slices.Sorted(maps.Keys(files)) { // the order of coverage.txt follows from this
		if stem, found := strings.CutSuffix(name, ".gcno"); found {
			g.notes = append(g.notes, stem)
		}
	}
	if err != nil {
		return nil, err
	}
	if len(g.notes) == 0 {
		return nil, h.file.Errorf("build", "with FLAGS=--coverage the build left no .gcno file: give $FLAGS to both compiler and linker")
	}
	for _, args := range h.gcovCommands(ctx) {
		if version, err := toolOutput(ctx, built, slices.Concat(args, []string{"--version"})...); err == nil {
			g.tools = append(g.tools, gcovTool{args, bytes.Contains(version, []byte("LLVM"))})
		}
	}
	if len(g.tools) == 0 {
		return nil, h.file.Errorf("gcov", `%s is not installed: install it, or set coverage = "none"`, cmp.Or(h.Gcov, "gcov"))
	}
	return g, nil
}

// gcovCommands returns the harness's choice or else both compilers' tools, since
// the build does not say which compiler it runs.
func (h *harness) gcovCommands(ctx context.Context) [][]string {
	if h.Gcov == "" {
		llvmCov, _ := toolOutput(ctx, "", "clang", "-print-prog-name=llvm-cov") // none without Clang
		return [][]string{{"gcov"}, {cmp.Or(strings.TrimSpace(string(llvmCov)), "llvm-cov"), "gcov"}}
	}
	words, err := process.Split(h.Gcov)
	if _, notFound := exec.LookPath(h.Gcov); notFound == nil || err != nil || len(words) == 0 {
		words = []string{h.Gcov}
	}
	if strings.Contains(words[0], "/") {
		words[0], _ = filepath.Abs(h.path(words[0])) // it is not found, if this fails
	}
	return [][]string{words}
}

func (g *gcov) prepare(counters string, env map[string]string) error {
	env["GCOV_PREFIX"] = filepath.Join(counters, "written")
	env["GCOV_PREFIX_STRIP"] = strconv.Itoa(strings.Count(g.built, "/"))
	err := os.MkdirAll(counters, 0o700)
	for i, stem := range g.notes {
		err = errors.Join(err, os.Symlink(filepath.Join(g.built, stem+".gcno"), filepath.Join(counters, strconv.Itoa(i)+".gcno")))
	}
	return err
}

// collect numbers the files, since llvm-cov confuses two of one name.
func (g *gcov) collect(ctx context.Context, counters string) (lines []element, err error) {
	var written []string
	for i, stem := range g.notes {
		if name := strconv.Itoa(i) + ".gcda"; os.Rename(filepath.Join(counters, "written", stem+".gcda"), filepath.Join(counters, name)) == nil {
			written = append(written, name)
		}
	}
	if len(written) == 0 {
		return nil, nil
	}
	var failures error
	for i := g.chosen.Load(); int(i) < len(g.tools); i++ {
		if tool := g.tools[i]; tool.llvm {
			lines, err = g.readLLVM(ctx, tool, counters, written)
		} else {
			lines, err = g.readGCC(ctx, tool, counters, written)
		}
		if err == nil && len(lines) > 0 {
			g.chosen.Store(i)
			return lines, nil
		}
		failures = errors.Join(failures, err)
	}
	return nil, failures
}

func (g *gcov) readGCC(ctx context.Context, tool gcovTool, counters string, written []string) ([]element, error) {
	reports, err := toolOutput(ctx, counters, slices.Concat(tool.args, []string{"--json-format", "--stdout"}, written)...)
	if err != nil {
		return nil, err
	}
	return executedLines(reports, g.built)
}

// executedLines lists the lines as "file:number", for the files under built.
func executedLines(reports []byte, built string) (lines []element, err error) {
	for decoder := json.NewDecoder(bytes.NewReader(reports)); decoder.More(); {
		var report struct {
			Dir   string `json:"current_working_directory"`
			Files []struct {
				File  string
				Lines []struct {
					Number int `json:"line_number"`
					Count  float64
				}
			}
		}
		if err := decoder.Decode(&report); err != nil {
			return nil, fmt.Errorf("reading gcov's report: %w", err)
		}
		for _, file := range report.Files {
			if !filepath.IsAbs(file.File) {
				file.File = filepath.Join(report.Dir, file.File)
			}
			name, own := strings.CutPrefix(filepath.Clean(file.File), built+"/")
			for _, line := range file.Lines {
				if own && line.Count > 0 {
					lines = append(lines, element{Name: name + ":" + strconv.Itoa(line.Number)})
				}
			}
		}
	}
	return lines, nil
}

// readLLVM reads the intermediate format: "file:NAME", then "lcount:LINE,COUNT".
func (g *gcov) readLLVM(ctx context.Context, tool gcovTool, counters string, written []string) (lines []element, err error) {
	if _, err := toolOutput(ctx, counters, slices.Concat(tool.args, []string{"-i"}, written)...); err != nil {
		return nil, err
	}
	for _, name := range written {
		path := filepath.Join(counters, name+".gcov")
		report, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("%s wrote no report: %w", tool.args[0], err)
		}
		number, _ := strconv.Atoi(strings.TrimSuffix(name, ".gcda")) // we gave the name
		file := ""
		for line := range strings.Lines(string(report)) {
			switch key, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ":"); {
			case key == "file":
				file = g.locate(value, g.notes[number])
			case key == "lcount" && file != "" && !strings.HasSuffix(value, ",0"):
				lineNumber, _, _ := strings.Cut(value, ",")
				lines = append(lines, element{Name: file + ":" + lineNumber})
			}
		}
		if err := os.Remove(path); err != nil {
			return nil, err
		}
	}
	return lines, nil
}

// locate returns a source file's path within built, or "" if it lies outside.
// Clang does not record the folder that it ran in. That is nearly always the
// folder of its notes, or one above.
func (g *gcov) locate(file, notes string) string {
	if filepath.IsAbs(file) {
		if name, own := strings.CutPrefix(filepath.Clean(file), g.built+"/"); own {
			return name
		}
		return ""
	}
	for dir := notes; dir != "."; {
		dir = filepath.Dir(dir)
		if _, err := os.Stat(filepath.Join(g.built, dir, file)); err == nil {
			return filepath.Join(dir, file)
		}
	}
	return filepath.Clean(file)
}

// goCover reads the counters of a program or test binary built with -cover.
type goCover struct {
	covdata string // run directly, since "go tool" takes longer than most tests
	built   string
}

// goCoverageLine is what a test binary prints only when it is built with -cover.
var goCoverageLine = regexp.MustCompile(`(?m)^coverage: (.*% of statements.*|\[no statements\])\n`)

func openGoCover(ctx context.Context, _ *harness, built string) (collector, error) {
	files, err := fileTimes(built)
	for name := range files {
		path := filepath.Join(built, name)
		if info, notGo := buildinfo.ReadFile(path); notGo == nil && strings.HasSuffix(info.Path, ".test") {
			err = errors.Join(err, wrapTestBinary(path))
		}
	}
	if err != nil {
		return nil, err
	}
	path, err := toolOutput(ctx, built, "go", "tool", "-n", "covdata")
	return &goCover{strings.TrimSpace(string(path)), built}, err
}

// wrapTestBinary puts a script in its place. A test binary ignores GOCOVERDIR
// and needs a flag, however a test's command comes to start it.
func wrapTestBinary(path string) error {
	binary := path + ".covered"
	if err := os.Rename(path, binary); err != nil {
		return err
	}
	return os.WriteFile(path, []byte("#!/bin/sh\nexec "+process.Quote(binary)+` -test.gocoverdir="$GOCOVERDIR" "$@"`+"\n"), 0o700)
}

func (g *goCover) prepare(counters string, env map[string]string) error {
	env["GOCOVERDIR"] = counters
	return os.MkdirAll(counters, 0o700)
}

func (g *goCover) collect(ctx context.Context, counters string) ([]element, error) {
	files, err := os.ReadDir(counters)
	var written []string
	for _, file := range files {
		if strings.HasPrefix(file.Name(), "covcounters.") {
			written = append(written, filepath.Join(counters, file.Name()))
		}
	}
	if len(written) == 0 {
		return nil, err
	}
	profile, err := toolOutput(ctx, counters, g.covdata, "textfmt", "-i=.", "-o=/dev/stdout")
	for _, path := range written {
		err = errors.Join(err, os.Remove(path))
	}
	return executedBlocks(string(profile), g.built), err
}

// executedBlocks reads a profile, whose lines are "block statements count".
func executedBlocks(profile, built string) (blocks []element) {
	for line := range strings.Lines(profile) {
		words := strings.Fields(strings.TrimPrefix(line, built+"/"))
		if n := len(words); n >= 3 && words[n-1] != "0" {
			statements, _ := strconv.ParseInt(words[n-2], 10, 32) // or its size is unknown
			words[n-3] = strings.ReplaceAll(words[n-3], ",", "-") // a comma would have to be escaped
			blocks = append(blocks, element{strings.Join(words[:n-2], " "), int32(statements)})
		}
	}
	return blocks
}

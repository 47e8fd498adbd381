package measure

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// gcov reads GCC's counters. Each worker has the program write them to a
// folder of its own, beside links to the compiler's notes.
type gcov struct {
	tool  string
	built string
	notes []string // relative to built, without .gcno
}

func openGcov(_ context.Context, h *harness, built string) (collector, error) {
	tool, err := exec.LookPath(h.Gcov)
	if err != nil {
		return nil, h.file.Errorf("gcov", `%s is not installed: install it, or set coverage = "none"`, h.Gcov)
	}
	g := &gcov{tool: tool, built: built}
	err = fs.WalkDir(os.DirFS(built), ".", func(name string, _ fs.DirEntry, err error) error {
		if stem, found := strings.CutSuffix(name, ".gcno"); found {
			g.notes = append(g.notes, stem)
		}
		return err
	})
	if err == nil && len(g.notes) == 0 {
		err = h.file.Errorf("build", "with FLAGS=--coverage the build left no .gcno file: give $FLAGS to both compiler and linker")
	}
	return g, err
}

func (g *gcov) prepare(counters string, env map[string]string) error {
	env["GCOV_PREFIX"] = counters
	env["GCOV_PREFIX_STRIP"] = strconv.Itoa(strings.Count(g.built, "/"))
	for _, stem := range g.notes {
		link := filepath.Join(counters, stem+".gcno")
		if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o700), os.Symlink(filepath.Join(g.built, stem+".gcno"), link)); err != nil {
			return err
		}
	}
	return nil
}

func (g *gcov) collect(ctx context.Context, counters string) ([]string, error) {
	var written []string
	for _, stem := range g.notes {
		path := filepath.Join(counters, stem+".gcda")
		if _, err := os.Stat(path); err == nil {
			written = append(written, path)
		}
	}
	if len(written) == 0 {
		return nil, nil
	}
	reports, err := toolOutput(ctx, counters, g.tool, append([]string{"--json-format", "--stdout"}, written...)...)
	for _, path := range written {
		err = errors.Join(err, os.Remove(path))
	}
	if err != nil {
		return nil, err
	}
	return executedLines(reports, g.built)
}

// executedLines lists the lines as "file:number", for the files under built.
func executedLines(reports []byte, built string) (lines []string, err error) {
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
					lines = append(lines, name+":"+strconv.Itoa(line.Number))
				}
			}
		}
	}
	return lines, nil
}

// Package importers makes subjects from the files of other tools.
package importers

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"onoff/datasets"
	"onoff/datasets/cmetrics"
	"onoff/internal/input"
)

// A format reads one tool's files. Each is defined in the file of its name.
type format struct {
	name string
	read func(*Import) error
}

var formats = []format{
	{"sir", readSIR},
	{"csv", readCSV},
	{"pit", readPIT},
	{"stryker", readStryker},
	{"major", readMajor},
	{"junit", readJUnit},
}

// Formats returns the names of the formats that can be imported.
func Formats() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.name
	}
	return names
}

// A Request says what to import.
type Request struct {
	Format   string
	Paths    []string
	Coverage []string        // per-test lcov files, or folders of them
	Source   []string        // C files, or folders of them
	Pools    []string        // each NAME=PATTERN
	Correct  string          // junit: the correct version's report
	Missing  string          // junit: the outcome of a test that a version's report lacks
	Layout   datasets.Layout // csv: what the rows and columns are

	Strategies []string // names that no pool may have
}

// An Import is a subject made from a Request.
type Import struct {
	datasets.Builder
	request Request
}

// Read carries out a request. It writes nothing.
func Read(request Request) (*Import, error) {
	request.Format = strings.ToLower(request.Format)
	at := slices.Index(Formats(), request.Format)
	if at < 0 {
		return nil, input.Errorf("", 0, "--from must be one of %s (the nearest to %q is %q)",
			strings.Join(Formats(), ", "), request.Format, input.Nearest(request.Format, Formats()))
	}
	if request.Format != "junit" && request.Correct+request.Missing != "" {
		return nil, input.Errorf("", 0, "--correct and --missing are for --from junit")
	}
	pools, err := parsePools(request.Pools, request.Strategies)
	if err != nil {
		return nil, err
	}
	im := &Import{request: request}
	if err := formats[at].read(im); err != nil {
		return nil, err
	}
	if err := im.checkSize(); err != nil {
		return nil, err
	}
	if err := im.addPools(pools); err != nil {
		return nil, err
	}
	if len(request.Coverage) > 0 {
		if err := im.readCoverage(); err != nil {
			return nil, err
		}
	}
	if len(request.Source) > 0 {
		if im.Metrics, err = cmetrics.Measure(request.Source); err != nil {
			return nil, err
		}
	}
	return im, nil
}

func (im *Import) checkSize() error {
	why := ""
	if len(im.Notes) > 0 {
		why = " (" + strings.Join(im.Notes, "; ") + ")"
	}
	switch path := im.request.Paths[0]; {
	case len(im.Tests()) == 0:
		return input.Errorf(path, 0, "no tests are named, so there is no fault matrix%s", why)
	case len(im.Faults()) == 0:
		return input.Errorf(path, 0, "no faults are left, so there is no fault matrix%s", why)
	default:
		return im.withinLimits(path, 0)
	}
}

func (im *Import) withinLimits(path string, line int) error {
	if limit := im.Exceeded(); limit != "" {
		return input.Errorf(path, line, "%s", limit)
	}
	return nil
}

func (im *Import) notef(format string, args ...any) {
	im.Notes = append(im.Notes, fmt.Sprintf(format, args...))
}

// noteAll says how many names there are, if any, and lists some.
func (im *Import) noteAll(names []string, one, many string) {
	if len(names) > 0 {
		im.notef("%s: %s", datasets.Counted(len(names), one, many), datasets.Abridged(names))
	}
}

// Provenance returns a page that records how the subject was made.
func (im *Import) Provenance() string {
	var page strings.Builder
	fmt.Fprintf(&page, "# Provenance\n\nMade by `onoff add --from %s`.\n\n", im.request.Format)
	list := func(what string, items ...string) {
		for _, item := range items {
			if item != "" {
				fmt.Fprintf(&page, "    %s: %s\n", what, item)
			}
		}
	}
	list("file", im.request.Paths...)
	list("correct version", im.request.Correct)
	list("coverage", im.request.Coverage...)
	list("source", im.request.Source...)
	list("pool", im.request.Pools...)
	list("note", im.Notes...)
	return page.String()
}

// onePath returns the path of a format that takes a single file.
func (im *Import) onePath() (string, error) {
	if n := len(im.request.Paths); n > 1 {
		return "", input.Errorf("", 0, "--from %s takes one file, not %d", im.request.Format, n)
	}
	return im.request.Paths[0], nil
}

// newTest adds a test under a name that no other has, even if its own repeats.
func (im *Import) newTest(name, id string) int32 {
	for name = strings.TrimSpace(name); ; name = strings.TrimSpace(name + " #" + id) {
		if _, taken := im.FindTest(name); !taken && name != "" {
			return im.Test(name)
		}
	}
}

// filesUnder returns the paths that are files, and the files below the others
// whose plain name matches one of the patterns.
func filesUnder(paths []string, patterns ...string) (files []string, err error) {
	for _, root := range paths {
		if !isFolder(root) {
			files = append(files, root)
			continue
		}
		before := len(files)
		err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
			matches := func(pattern string) bool { ok, _ := filepath.Match(pattern, plainName(path)); return ok }
			if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && slices.ContainsFunc(patterns, matches) {
				files = append(files, filepath.Join(root, path))
			}
			return err
		})
		if err != nil {
			return nil, input.FileError(root, err)
		}
		if len(files) == before {
			return nil, input.Errorf(root, 0, "holds no file named %s", strings.Join(patterns, " or "))
		}
	}
	return files, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// plainName returns a file's name in lower case and without .gz.
func plainName(path string) string {
	return strings.TrimSuffix(strings.ToLower(filepath.Base(path)), ".gz")
}

// stem returns a file's name without .gz and its extension.
func stem(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), ".gz")
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// maxRecordLines is the limit on the lines of one frame or lcov record, or
// between two.
const maxRecordLines = 2_000_000

// withinRecordLimit refuses a file in which line lastUsed is too far behind.
func withinRecordLimit(lines *input.Lines, lastUsed int) error {
	if lines.Number()-lastUsed > maxRecordLines {
		return lines.Errorf("more than the limit of %d lines for one frame or record", maxRecordLines)
	}
	return nil
}

// withLines calls read with the lines of a file. A failure to read them
// outranks what read made of their early end.
func withLines(path string, read func(*input.Lines) error) error {
	text, err := input.Open(path)
	if err != nil {
		return err
	}
	defer text.Close()
	lines := input.NewLines(text, path)
	if err = read(lines); lines.Err() != nil {
		return lines.Err()
	}
	return err
}

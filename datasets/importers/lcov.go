package importers

import (
	"bytes"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"onoff/datasets"
	"onoff/internal/input"
)

// lcovReader reads lcov tracefiles. A record, from SF: to end_of_record, holds
// the lines of one source file that the test of the last TN: ran.
type lcovReader struct {
	*Import
	finder    *testFinder
	recorded  []bool // by test
	strangers map[string]bool
	elements  map[string]map[int]int32 // by source file and line
}

// readCoverage replaces any coverage that a mutation tool gave.
func (im *Import) readCoverage() error {
	paths, err := filesUnder(im.request.Coverage, "*.info", "*.lcov")
	if err != nil {
		return err
	}
	im.DropCoverage()
	r := lcovReader{
		Import: im, finder: newTestFinder(im.Tests()), recorded: make([]bool, len(im.Tests())),
		strangers: map[string]bool{}, elements: map[string]map[int]int32{},
	}
	for _, path := range paths {
		if err := withLines(path, func(lines *input.Lines) error { return r.readFile(lines, path) }); err != nil {
			return err
		}
	}
	return r.checkNames()
}

func (r *lcovReader) readFile(lines *input.Lines, path string) error {
	name, lastRecord := "", 0
	for line := nextWords(lines); line != nil; line = nextWords(lines) {
		if rest, ok := bytes.CutPrefix(line, []byte("TN:")); ok {
			name = strings.TrimSpace(string(rest))
		} else if source, ok := bytes.CutPrefix(line, []byte("SF:")); ok {
			test, err := r.testOf(name, path, lines)
			if err != nil {
				return err
			}
			if err := r.readRecord(lines, string(source), test); err != nil {
				return err
			}
			lastRecord = lines.Number()
		} else if bytes.HasPrefix(line, []byte("DA:")) {
			return lines.Errorf("DA: comes before any SF:, which names its source file")
		}
		if err := withinRecordLimit(lines, lastRecord); err != nil {
			return err
		}
	}
	if lastRecord == 0 {
		return input.Errorf(path, 0, "this is not an lcov tracefile: it has no SF: line")
	}
	return nil
}

// testOf returns the test that a record is about, or -1. One with no name is
// about the test that its file, or else its folder, is named for.
func (r *lcovReader) testOf(name, path string, lines *input.Lines) (int32, error) {
	tests := r.finder.find(name)
	if name == "" {
		name = stem(path)
		if tests = r.finder.find(name); len(tests) == 0 {
			tests = r.finder.find(filepath.Base(filepath.Dir(path)))
		}
	}
	switch len(tests) {
	case 0:
		r.strangers[name] = true
		return -1, nil
	case 1:
		r.recorded[tests[0]] = true
		return tests[0], nil
	}
	return 0, lines.Errorf("test %q may be %q or %q: give its full name", name, r.Tests()[tests[0]], r.Tests()[tests[1]])
}

func (r *lcovReader) readRecord(lines *input.Lines, source string, test int32) error {
	if r.elements[source] == nil {
		r.elements[source] = map[int]int32{}
	}
	elements, start := r.elements[source], lines.Number()
	for line := nextWords(lines); string(line) != "end_of_record"; line = nextWords(lines) {
		if line == nil || bytes.HasPrefix(line, []byte("SF:")) || bytes.HasPrefix(line, []byte("TN:")) {
			return lines.Errorf("the record of %s has no end_of_record", source)
		}
		if err := withinRecordLimit(lines, start); err != nil {
			return err
		}
		data, ok := bytes.CutPrefix(line, []byte("DA:"))
		if !ok {
			continue
		}
		number, ran, ok := lineData(data)
		if !ok {
			return lines.Errorf("expected DA:LINE,COUNT, found %s", found(line))
		}
		if !ran || test < 0 {
			continue
		}
		element, known := elements[number]
		if !known {
			element = r.Element(source + ":" + strconv.Itoa(number))
			elements[number] = element
		}
		if r.Cover(test, element); r.Exceeded() != "" {
			return lines.Errorf("%s", r.Exceeded())
		}
	}
	return nil
}

// lineData reads LINE,COUNT[,CHECKSUM]. Some tools write a large count as 1e+09.
func lineData(data []byte) (number int, ran, ok bool) {
	line, rest, _ := bytes.Cut(data, []byte(","))
	count, _, _ := bytes.Cut(rest, []byte(","))
	number, lineErr := strconv.Atoi(string(line))
	times, countErr := strconv.ParseFloat(string(bytes.TrimSpace(count)), 64)
	return number, times > 0, lineErr == nil && countErr == nil
}

// checkNames refuses a test with no record, which would seem to cover nothing.
func (r *lcovReader) checkNames() error {
	strangers := slices.Sorted(maps.Keys(r.strangers))
	var missing []string
	for test, id := range r.Tests() {
		if !r.recorded[test] {
			missing = append(missing, id)
		}
	}
	if len(missing) == 0 {
		r.noteAll(strangers, "test has coverage but no outcomes, and is left out", "tests have coverage but no outcomes, and are left out")
		return nil
	}
	hint := ""
	if len(strangers) > 0 {
		hint = " (names that match no test: " + datasets.Abridged(strangers) + ")"
	}
	return input.Errorf(r.request.Coverage[0], 0, "%s no coverage record: %s; coverage must be per test, named by TN: or by its file%s",
		datasets.Counted(len(missing), "test has", "tests have"), datasets.Abridged(missing), hint)
}

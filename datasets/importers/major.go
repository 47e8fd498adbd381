package importers

import (
	"bytes"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"onoff/datasets"
	"onoff/internal/input"
	"onoff/internal/table"
)

// majorFiles are what the names of Major's files hold. Only the name tells a
// kill map from a coverage map.
var majorFiles = []string{"killmap", "covmap", "testmap", "summary", "kill", "details"}

// majorReader gathers Major's files, which number tests and mutants from 1.
type majorReader struct {
	*Import
	paths     map[string]string // by the entry of majorFiles
	tests     map[int]int32
	mutants   map[int]*mutant
	generated int // 0 without a summary
	pairs     int
}

func readMajor(im *Import) error {
	r := majorReader{Import: im, paths: map[string]string{}, tests: map[int]int32{}, mutants: map[int]*mutant{}}
	if err := r.findFiles(); err != nil {
		return err
	}
	if path := r.paths["summary"]; path != "" {
		if err := withLines(path, r.readSummary); err != nil {
			return err
		}
	}
	for _, file := range []struct {
		kind    string
		columns []string
		row     func(rows *table.Reader, first, second int) error
	}{
		{"testmap", []string{"TestNo", "TestName"}, r.nameTest},
		{"killmap", []string{"TestNo", "MutantNo"}, r.addKill},
		{"covmap", []string{"TestNo", "MutantNo"}, r.addReach},
		{"kill", []string{"MutantNo"}, r.setStatus},
		{"details", []string{"MutantNo"}, r.setStatus},
	} {
		if err := eachRow(r.paths[file.kind], file.columns, file.row); err != nil {
			return err
		}
	}
	r.addMutants()
	return nil
}

func (r *majorReader) findFiles() error {
	paths, err := filesUnder(r.request.Paths, "*.csv")
	if err != nil {
		return err
	}
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil {
			return input.FileError(path, err)
		}
		at := slices.IndexFunc(majorFiles, func(kind string) bool { return strings.Contains(table.Key(plainName(path)), kind) })
		switch {
		case at < 0 && slices.Contains(r.request.Paths, path):
			return input.Errorf(path, 0, "Major's files are known by their names, such as killMap.csv, testMap.csv and covMap.csv: rename this one")
		case at < 0:
		case r.paths[majorFiles[at]] != "":
			return input.Errorf(path, 0, "%s is the same kind of file: give one run's files only", r.paths[majorFiles[at]])
		default:
			r.paths[majorFiles[at]] = path
		}
	}
	if r.paths["killmap"] == "" {
		return input.Errorf(r.request.Paths[0], 0, "there is no killMap.csv, and no other file says which tests kill a mutant: run Major again with exportKillMap=true")
	}
	return nil
}

// readSummary does not use the table reader, because Major writes a locale's
// decimal comma into later cells without quotes.
func (r *majorReader) readSummary(lines *input.Lines) error {
	for line := nextWords(lines); line != nil; line = nextWords(lines) {
		if !strings.HasPrefix(table.Key(string(bytes.TrimLeft(line, `"`))), "mutantsgenerated") {
			continue
		}
		cells := bytes.FieldsFunc(nextWords(lines), func(c rune) bool { return strings.ContainsRune(",;\t\" ", c) })
		if len(cells) > 0 {
			r.generated, _ = strconv.Atoi(string(cells[0])) // 0 or the largest int if it fails
		}
		break
	}
	if r.generated < 1 || r.generated > datasets.MaxFaults {
		return lines.Errorf("expected MutantsGenerated in the first column, from 1 to the limit of %d", datasets.MaxFaults)
	}
	return nil
}

// eachRow calls row with the indexes of the first and last of the columns.
func eachRow(path string, columns []string, row func(rows *table.Reader, first, last int) error) error {
	if path == "" {
		return nil
	}
	rows, err := table.Open(path, columns...)
	if err != nil {
		return err
	}
	defer rows.Close()
	first, last := rows.Column(columns[0]), rows.Column(columns[len(columns)-1])
	for rows.Next() {
		if err := row(rows, first, last); err != nil {
			return err
		}
	}
	return rows.Err()
}

func majorNumber(rows *table.Reader, column, most int) (int, error) {
	n, err := rows.Number(column)
	if err != nil || n < 1 || n > float64(most) || n != float64(int(n)) {
		return 0, rows.Errorf("%s %.40q is not a number from 1 to %d", rows.Header[column], rows.Cell(column), most)
	}
	return int(n), nil
}

func (r *majorReader) nameTest(rows *table.Reader, numbers, names int) error {
	n, err := majorNumber(rows, numbers, datasets.MaxTests)
	if err != nil {
		return err
	}
	if _, twice := r.tests[n]; twice {
		return rows.Errorf("test %d is listed twice", n)
	}
	r.tests[n] = r.newTest(rows.Text(names), strconv.Itoa(n))
	return r.withinLimits(rows.File(), rows.Line())
}

func (r *majorReader) addKill(rows *table.Reader, tests, mutants int) error {
	test, m, err := r.pair(rows, tests, mutants)
	if err != nil {
		return err
	}
	status, err := majorStatus(rows)
	if err == nil && !survives(status) {
		m.killers = append(m.killers, test)
	}
	return err
}

func (r *majorReader) addReach(rows *table.Reader, tests, mutants int) error {
	test, m, err := r.pair(rows, tests, mutants)
	if err == nil {
		m.reaches = append(m.reaches, test)
	}
	return err
}

func (r *majorReader) setStatus(rows *table.Reader, mutants, _ int) error {
	m, err := r.mutantAt(rows, mutants)
	if err != nil {
		return err
	}
	if m.status, err = majorStatus(rows); m.status == "" {
		return err
	}
	if m.survived = survives(m.status); m.survived && len(m.killers) > 0 {
		return rows.Errorf("mutant %s is %s here but killed in %s: the files are not of one run", rows.Cell(mutants), m.status, r.paths["killmap"])
	}
	return nil
}

// majorStatus returns the cell in a column such as [FAIL | TIME | EXC], if any.
func majorStatus(rows *table.Reader) (string, error) {
	column := slices.IndexFunc(rows.Header, func(name string) bool { return strings.HasPrefix(name, "[") })
	if column < 0 {
		return "", nil
	}
	for _, status := range []string{"FAIL", "TIME", "EXC", "LIVE", "UNCOV"} {
		if bytes.EqualFold(rows.Cell(column), []byte(status)) {
			return status, nil
		}
	}
	return "", rows.Errorf("%.40q is not one of FAIL, TIME, EXC, LIVE and UNCOV", rows.Cell(column))
}

func survives(status string) bool { return status == "LIVE" || status == "UNCOV" }

func (r *majorReader) pair(rows *table.Reader, tests, mutants int) (int32, *mutant, error) {
	n, err := majorNumber(rows, tests, datasets.MaxTests)
	if err != nil {
		return 0, nil, err
	}
	r.pairs++
	if limit := datasets.TooManyRows(r.pairs, len(r.tests), len(r.mutants)); limit != "" {
		return 0, nil, rows.Errorf("%s", limit)
	}
	test, known := r.tests[n]
	if !known {
		if path := r.paths["testmap"]; path != "" {
			return 0, nil, rows.Errorf("test %d is not in %s", n, path)
		}
		test = r.Test("t" + strconv.Itoa(n))
		r.tests[n] = test
	}
	m, err := r.mutantAt(rows, mutants)
	return test, m, err
}

func (r *majorReader) mutantAt(rows *table.Reader, column int) (*mutant, error) {
	most := datasets.MaxFaults
	if r.generated > 0 {
		most = r.generated
	}
	n, err := majorNumber(rows, column, most)
	if err != nil {
		return nil, err
	}
	return r.mutant(n), nil
}

func (r *majorReader) mutant(n int) *mutant {
	if r.mutants[n] == nil {
		r.mutants[n] = &mutant{name: "m" + strconv.Itoa(n), survived: true}
	}
	return r.mutants[n]
}

func (r *majorReader) addMutants() {
	for n := range r.generated {
		r.mutant(n + 1)
	}
	left := leftOut{}
	for _, n := range slices.Sorted(maps.Keys(r.mutants)) {
		r.addMutant(*r.mutants[n], left)
	}
	r.noteLeftOut(left)
	if r.paths["testmap"] == "" {
		r.notef("with no testMap.csv, tests that kill nothing are missing, so faults will seem easier to find")
	}
	if r.generated == 0 {
		r.notef("with no summary.csv, mutants that no file lists are missing")
	}
}

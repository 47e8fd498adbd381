package partition

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"onoff/internal/input"
	"onoff/internal/table"
)

// OutputColumn holds what each test of a suite is expected to give.
const OutputColumn = "output"

// A Suite is tests, one a row, from one file or from two that were joined.
type Suite struct {
	Columns []*Column
	Output  *Column
	IDs     *Column // nil if the tests have no names
	idUses  map[string]int
	silent  map[int]bool // the rows whose output is written ""
	parts   []part
	lines   []int32
}

// A part is the rows that came from one file.
type part struct {
	file       string
	headerLine int
	end        int
	absent     []*Column
}

// A Column holds each cell as written and, where it is one, as a number.
type Column struct {
	Name    string
	Numbers []float64 // NaN where the cell is no number
	text    []byte
	ends    []uint32
}

// Cell returns a cell's text, which the caller must not change.
func (c *Column) Cell(row int) []byte {
	if row == 0 {
		return c.text[:c.ends[0]]
	}
	return c.text[c.ends[row-1]:c.ends[row]]
}

func (c *Column) add(cell []byte, number float64) {
	c.text = append(c.text, cell...)
	c.ends = append(c.ends, uint32(len(c.text)))
	c.Numbers = append(c.Numbers, number)
}

// NewSuite returns a suite without tests, which messages call name.
func NewSuite(name string, header []string) *Suite {
	s := &Suite{parts: []part{{file: name}}, idUses: map[string]int{}, silent: map[int]bool{}}
	for _, name := range header {
		s.Columns = append(s.Columns, &Column{Name: name})
	}
	s.Output, s.IDs = s.Find(OutputColumn), cmp.Or(s.Find("test"), s.Find("id"))
	return s
}

// Append adds a test that is in no file, with a cell for each column.
func (s *Suite) Append(cells []string) {
	for i, column := range s.Columns {
		if column.add([]byte(cells[i]), Number(cells[i])); column == s.IDs {
			s.idUses[cells[i]]++
		}
	}
	s.lines = append(s.lines, int32(s.Len()+2)) // as CSV writes it
	s.parts[len(s.parts)-1].end++
}

// Number returns a cell that a program wrote as a number, or NaN.
func Number(cell string) float64 {
	number, err := strconv.ParseFloat(cell, 64)
	if err != nil || strings.Trim(cell, "+-.0123456789eE") != "" {
		return math.NaN()
	}
	return number
}

// Len returns the number of tests.
func (s *Suite) Len() int { return len(s.lines) }

// HasOutput reports whether a test that was read states its output. An empty cell
// does not, but "" does: the program prints nothing.
func (s *Suite) HasOutput(row int) bool {
	return s.Output != nil && (len(s.Output.Cell(row)) > 0 || s.silent[row])
}

// Find returns the column of that name, or else the first whose name differs
// only as headers do, or nil.
func (s *Suite) Find(name string) *Column {
	at := slices.IndexFunc(s.Columns, func(c *Column) bool { return c.Name == name })
	if key := table.Key(name); at < 0 {
		at = slices.IndexFunc(s.Columns, func(c *Column) bool { return table.Key(c.Name) == key })
	}
	if at < 0 {
		return nil
	}
	return s.Columns[at]
}

// Header returns the columns' names.
func (s *Suite) Header() []string {
	names := make([]string, len(s.Columns))
	for i, column := range s.Columns {
		names[i] = column.Name
	}
	return names
}

// File returns the name of the first file.
func (s *Suite) File() string { return s.parts[0].file }

// Join adds the tests of another suite below s's own, in s's columns.
func (s *Suite) Join(other *Suite) {
	added := other.parts[0]
	added.end += s.Len()
	for _, column := range s.Columns {
		from := other.Find(column.Name)
		if column == s.IDs {
			from = other.IDs
		}
		if from == nil {
			added.absent = append(added.absent, column)
		}
		for row := range other.Len() {
			if from == nil {
				column.add(nil, math.NaN())
			} else {
				column.add(from.Cell(row), from.Numbers[row])
			}
		}
	}
	s.parts, s.lines = append(s.parts, added), append(s.lines, other.lines...)
	s.countIDs()
}

// Require returns an error if a file that was joined lacks the column.
func (s *Suite) Require(column *Column) error {
	for _, p := range s.parts {
		if slices.Contains(p.absent, column) {
			return input.Errorf(p.file, p.headerLine, "no column is named %q, which the specification reads", column.Name)
		}
	}
	return nil
}

func (s *Suite) partOf(row int) int {
	return slices.IndexFunc(s.parts, func(p part) bool { return row < p.end })
}

// Errorf returns an *input.Error at a test's line.
func (s *Suite) Errorf(row int, format string, args ...any) error {
	return input.Errorf(s.parts[s.partOf(row)].file, int(s.lines[row]), format, args...)
}

// Name returns a test's id, with its line if it has none or another test has the same.
func (s *Suite) Name(row int) string {
	if s.IDs == nil || len(s.IDs.Cell(row)) == 0 {
		return s.place(row)
	}
	id := string(s.IDs.Cell(row))
	if s.idUses[id] > 1 {
		return id + " (" + s.place(row) + ")"
	}
	return id
}

func (s *Suite) place(row int) string {
	if p := s.partOf(row); p > 0 {
		return fmt.Sprintf("%s line %d", filepath.Base(s.parts[p].file), s.lines[row])
	}
	return "line " + strconv.Itoa(int(s.lines[row]))
}

func (s *Suite) countIDs() {
	if s.IDs == nil {
		return
	}
	s.idUses = make(map[string]int, s.Len())
	for row := range s.Len() {
		s.idUses[string(s.IDs.Cell(row))]++
	}
}

// CSV returns the header and the given rows. These are a program's inputs, so
// the cells are exactly as they were read, even those that look like formulas.
func (s *Suite) CSV(rows []int32) []byte {
	var text []byte
	line := func(cell func(*Column) []byte) {
		for _, column := range s.Columns {
			if column == s.Output && len(cell(column)) == 0 {
				text = append(text, `""`...) // see HasOutput
			}
			text = append(appendCell(text, cell(column)), ',')
		}
		text[len(text)-1] = '\n'
	}
	line(func(c *Column) []byte { return []byte(c.Name) })
	for _, row := range rows {
		line(func(c *Column) []byte { return c.Cell(int(row)) })
	}
	return text
}

// appendCell also quotes a trailing space, which encoding/csv leaves bare and
// a reader would then drop.
func appendCell(text, cell []byte) []byte {
	if !bytes.ContainsAny(cell, ",\"\n") && len(bytes.TrimSpace(cell)) == len(cell) {
		return append(text, cell...)
	}
	return fmt.Appendf(text, `"%s"`, bytes.ReplaceAll(cell, []byte(`"`), []byte(`""`)))
}

// Limits on a suite. The largest in the paper has about a million cells.
const (
	MaxCells      = 50_000_000
	MaxSuiteBytes = 1 << 30
)

// ReadSuite reads the CSV file at path.
func ReadSuite(path string) (*Suite, error) { return ReadTests(path, []string{OutputColumn}) }

// ReadTests is ReadSuite for a file that needs just these columns. Without a
// column of outputs, the suite's Output is nil.
func ReadTests(path string, required []string) (*Suite, error) {
	text, err := input.OpenLimited(path, MaxSuiteBytes)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	return parseSuite(path, text, required)
}

// ParseSuite reads CSV text, which messages call file.
func ParseSuite(file string, text io.Reader) (*Suite, error) {
	return parseSuite(file, text, []string{OutputColumn})
}

func parseSuite(file string, text io.Reader, required []string) (*Suite, error) {
	rows, err := table.New(text, file, required...)
	if err != nil {
		return nil, err
	}
	rows.KeepEmptyText = true // a test may give empty text and print nothing
	s := NewSuite(file, rows.Header)
	for rows.Next() {
		if s.lines = append(s.lines, int32(rows.Line())); s.Len()*len(s.Columns) > MaxCells {
			return nil, rows.Errorf("the suite has more than %d cells", MaxCells)
		}
		for i, column := range s.Columns {
			cell := rows.Verbatim(i)
			if column == s.Output || column == s.IDs {
				cell = rows.Cell(i)
			}
			if column == s.Output && rows.EmptyText(i) {
				s.silent[s.Len()-1] = true
			}
			column.add(cell, cellNumber(rows, i))
		}
	}
	if err := rows.Err(); err != nil {
		return nil, err
	}
	if s.Len() == 0 {
		return nil, input.Errorf(file, rows.HeaderLine, "there is no test below the header")
	}
	s.parts = []part{{file: file, headerLine: rows.HeaderLine, end: s.Len()}}
	s.countIDs()
	return s, nil
}

func cellNumber(rows *table.Reader, column int) float64 {
	if whole, ok := smallWhole(rows.Cell(column)); ok {
		return float64(whole)
	}
	if rows.IsNumber(column) {
		if number, err := rows.Number(column); err == nil {
			return number
		}
	}
	return math.NaN()
}

// smallWhole reads the commonest kind of cell, several times as fast as a float.
func smallWhole(cell []byte) (value int, ok bool) {
	digits := bytes.TrimPrefix(cell, []byte("-"))
	if len(digits) == 0 || len(digits) > 9 {
		return 0, false
	}
	for _, digit := range digits {
		if digit < '0' || digit > '9' {
			return 0, false
		}
		value = 10*value + int(digit-'0')
	}
	if len(digits) < len(cell) {
		return -value, true
	}
	return value, true
}

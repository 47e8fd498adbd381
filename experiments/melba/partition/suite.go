package partition

import (
	"bytes"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"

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

// Len returns the number of tests.
func (s *Suite) Len() int { return len(s.lines) }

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

package partition

import (
	"bytes"
	"cmp"
	"io"
	"math"

	"onoff/internal/input"
	"onoff/internal/table"
)

// Limits on a suite. The largest in the paper has about a million cells.
const (
	MaxCells      = 50_000_000
	MaxSuiteBytes = 1 << 30
)

// ReadSuite reads the CSV file at path.
func ReadSuite(path string) (*Suite, error) {
	text, err := input.OpenLimited(path, MaxSuiteBytes)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	return ParseSuite(path, text)
}

// ParseSuite reads CSV text, which messages call file.
func ParseSuite(file string, text io.Reader) (*Suite, error) {
	rows, err := table.New(text, file, OutputColumn)
	if err != nil {
		return nil, err
	}
	s := &Suite{}
	for _, name := range rows.Header {
		s.Columns = append(s.Columns, &Column{Name: name})
	}
	s.Output, s.IDs = s.Find(OutputColumn), cmp.Or(s.Find("test"), s.Find("id"))
	for rows.Next() {
		if s.lines = append(s.lines, int32(rows.Line())); s.Len()*len(s.Columns) > MaxCells {
			return nil, rows.Errorf("the suite has more than %d cells", MaxCells)
		}
		for i, column := range s.Columns {
			cell := rows.Verbatim(i)
			if column == s.Output || column == s.IDs {
				cell = rows.Cell(i)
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

package results

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/apache/arrow/go/v15/arrow"
)

// A Format is a way to write a table as text.
type Format string

// The formats.
const (
	FormatText Format = "text" // aligned and rounded, for readers
	FormatCSV  Format = "csv"  // undefined is NA, as R and pandas expect
	FormatJSON Format = "json" // an array with an object per row; undefined is null
)

// Formats lists the formats, the default first.
func Formats() []string {
	return []string{string(FormatText), string(FormatCSV), string(FormatJSON)}
}

// Write writes the table in the given format. The notes on a column's values
// are in a further column, NAME_note.
func (t *Table) Write(w io.Writer, format Format) error {
	t = t.withNoteColumns()
	out := bufio.NewWriterSize(w, 64<<10)
	var err error
	switch format {
	case FormatText:
		err = t.writeText(out)
	case FormatCSV:
		err = t.writeCSV(out)
	case FormatJSON:
		err = t.writeJSON(out)
	default:
		err = fmt.Errorf("unknown format %q", format)
	}
	return cmp.Or(err, out.Flush())
}

// writeText aligns text to the left and numbers to the right.
func (t *Table) writeText(out io.Writer) error {
	cells := make([][]string, len(t.Columns))
	widths := make([]int, len(t.Columns))
	for i := range t.Columns {
		cells[i], widths[i] = t.Columns[i].terminalCells()
	}
	var line []byte
	for row := range t.Len() + 1 {
		line = line[:0]
		for i := range t.Columns {
			cell := cells[i][row]
			padding := strings.Repeat(" ", widths[i]-utf8.RuneCountInString(cell))
			if t.Columns[i].Kind == TextKind {
				line = append(append(line, cell...), padding...)
			} else {
				line = append(append(line, padding...), cell...)
			}
			line = append(line, "  "...)
		}
		if _, err := out.Write(append(bytes.TrimRight(line, " "), '\n')); err != nil {
			return err
		}
	}
	return nil
}

// terminalCells returns the heading and the values, and the widest's width.
func (c *Column) terminalCells() (cells []string, width int) {
	cells = append(make([]string, 0, c.Len()+1), c.Name)
	for row := range c.Len() {
		cells = append(cells, c.Display(row))
	}
	for i, cell := range cells {
		if strings.ContainsFunc(cell, unicode.IsControl) {
			cells[i] = strconv.Quote(cell)
		}
		width = max(width, utf8.RuneCountInString(cells[i]))
	}
	return cells, width
}

func (t *Table) writeCSV(out io.Writer) error {
	w := csv.NewWriter(out)
	record, arrays := make([]string, len(t.Columns)), make([]arrow.Array, len(t.Columns))
	for i := range t.Columns {
		record[i], arrays[i] = SpreadsheetText(t.Columns[i].Name), t.Columns[i].Array()
	}
	err := w.Write(record)
	for row := 0; row < t.Len() && err == nil; row++ {
		for i := range t.Columns {
			record[i] = csvCell(t.Columns[i].Kind, arrays[i], row)
		}
		err = w.Write(record)
	}
	w.Flush()
	return cmp.Or(err, w.Error())
}

func csvCell(kind Kind, values arrow.Array, row int) string {
	switch {
	case kind == TextKind:
		return SpreadsheetText(textAt(values, row))
	case values.IsNull(row):
		return "NA"
	default:
		return exact(numberAt(values, row))
	}
}

// SpreadsheetText puts an apostrophe before text that a spreadsheet would run
// as a formula. A signed number and a lone sign are not formulas.
func SpreadsheetText(text string) string {
	s := strings.TrimSpace(text)
	if len(s) < 2 || !strings.ContainsAny(s[:1], "=+-@") {
		return text
	}
	if _, err := strconv.ParseFloat(s, 64); err == nil && strings.Trim(s, "+-.0123456789eE") == "" {
		return text
	}
	return "'" + text
}

func (t *Table) writeJSON(out io.Writer) error {
	keys := make([]string, len(t.Columns))
	for i := range t.Columns {
		keys[i] = ", " + jsonString(t.Columns[i].Name) + ": "
	}
	keys[0] = strings.TrimPrefix(keys[0], ", ")
	line := []byte("[")
	for row := range t.Len() {
		if row > 0 {
			line = append(line, ',')
		}
		line = append(line, "\n  {"...)
		for i := range t.Columns {
			line = append(append(line, keys[i]...), t.Columns[i].jsonValue(row)...)
		}
		if _, err := out.Write(append(line, '}')); err != nil {
			return err
		}
		line = line[:0]
	}
	_, err := out.Write(append(line, "\n]\n"...))
	return err
}

func (c *Column) jsonValue(row int) string {
	if c.Kind == TextKind {
		return jsonString(textAt(c.Array(), row))
	}
	v := numberAt(c.Array(), row)
	if math.IsNaN(v) || math.IsInf(v, 0) { // JSON has neither
		return "null"
	}
	return exact(v)
}

func jsonString(s string) string {
	quoted, _ := json.Marshal(s) // a string always has a JSON form
	return string(quoted)
}

// Package table is the one reader of users' CSV files. It takes them as people
// and spreadsheets save them, streams them, and allocates nothing per cell.
//
//	rows, err := table.Open(path, "test", "outcome")
//	if err != nil { ... }
//	defer rows.Close()
//	outcome := rows.Column("outcome")
//	for rows.Next() {
//		failed, err := rows.Failed(outcome)
//		...
//	}
//	return rows.Err()
//
// Every error is an *input.Error.
package table

import (
	"io"
	"slices"
	"strings"
	"unicode"

	"onoff/internal/input"
)

// MaxColumns is the limit on the cells of one row.
const MaxColumns = 1 << 21

// A Reader yields the rows below a table's header, leaving out empty ones.
// Each has a cell for every column, with no quotes or spaces around it.
type Reader struct {
	// Header holds the columns' names as written, without spaces around them.
	// They are distinct, but for empty ones.
	Header []string
	// HeaderLine is the line that holds the header.
	HeaderLine int

	records
	closer  io.Closer
	decimal byte // the decimal mark that the first rows show, or 0
}

// Open opens the table at path, as input.Open does. The header is the first
// row that has all the required columns; with none required, it is the first
// row below any title.
func Open(path string, required ...string) (*Reader, error) {
	text, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	r, err := New(text, path, required...)
	if err != nil {
		text.Close()
		return nil, err
	}
	r.closer = text
	return r, nil
}

// New is Open for decoded text, which messages call file.
func New(text io.Reader, file string, required ...string) (*Reader, error) {
	r := &Reader{records: records{file: file, rest: input.NewLines(text, file)}}
	if err := r.readHeader(required); err != nil {
		return nil, err
	}
	return r, nil
}

// Close closes the file that Open opened.
func (r *Reader) Close() error {
	if r.closer == nil {
		return nil
	}
	return r.closer.Close()
}

// Column returns the index of the column of that name, or -1. A name as
// written is preferred to one with the same Key.
func (r *Reader) Column(name string) int { return findColumn(r.Header, name) }

func findColumn(header []string, name string) int {
	key, found := Key(name), -1
	for i, written := range header {
		if written == name {
			return i
		}
		if found < 0 && Key(written) == key {
			found = i
		}
	}
	return found
}

// Key returns a name without what people vary in a header: letter case,
// spaces, underscores and hyphens.
func Key(name string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsSpace(c) || c == '_' || c == '-' {
			return -1
		}
		return unicode.ToLower(c)
	}, name)
}

// Index returns the place of name among names or, failing that, of the first
// with the same Key; else -1.
func Index(names []string, name string) int {
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	key := Key(name)
	return slices.IndexFunc(names, func(other string) bool { return Key(other) == key })
}

// Next moves to the next row. It returns false at the end or on an error.
func (r *Reader) Next() bool {
	for r.nextLine() {
		if r.takeRow() {
			return true
		}
	}
	return false
}

// takeRow splits the current line and reports whether it is a row of data.
func (r *Reader) takeRow() bool {
	if !r.split() {
		return false
	}
	used := r.used()
	switch width := len(r.Header); {
	case used == 0:
		return false
	case len(r.cells) == 1 && width > 1:
		r.err = r.Errorf("the row has 1 cell, but the header on line %d has %d", r.HeaderLine, width)
	case used > width || len(r.cells) < width:
		r.err = r.Errorf("the row has %d cells, but the header on line %d has %d", len(r.cells), r.HeaderLine, width)
	case r.repeatsHeader():
		r.err = r.Errorf("the header appears again: remove this row, or give each table a file of its own")
	}
	return r.err == nil
}

func (r *Reader) repeatsHeader() bool {
	for i, name := range r.Header {
		if string(r.Cell(i)) != name {
			return false
		}
	}
	_, numeric := plainNumber(r.Cell(0))
	return !numeric
}

// Err returns the error that stopped Next, if one did.
func (r *Reader) Err() error { return r.err }

// File returns the name by which messages call the table.
func (r *Reader) File() string { return r.file }

// Line returns the line on which the current row starts, from 1.
func (r *Reader) Line() int { return r.first }

// Text returns a copy of the current row's cell in a column.
func (r *Reader) Text(column int) string { return string(r.Cell(column)) }

// HeaderErrorf returns an *input.Error at the header.
func (r *Reader) HeaderErrorf(format string, args ...any) error {
	return input.Errorf(r.file, r.HeaderLine, format, args...)
}

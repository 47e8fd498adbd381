// Package results holds the tables that stages hand on and commands print.
package results

import (
	"cmp"
	"fmt"
	"slices"
)

// Kind is the type of a column's values.
type Kind int

// The kinds of column.
const (
	TextKind   Kind = iota
	IntKind         // whole numbers
	RealKind        // shown to readers with the column's Decimals
	PValueKind      // shown to readers with significant digits
)

// A Column is a named list of values: Texts if its kind is TextKind, else
// Numbers, in which NaN stands for a value that is undefined.
type Column struct {
	Name     string
	Kind     Kind
	Decimals int
	Texts    []string
	Numbers  []float64
}

// Text declares a column of text.
func Text(name string) Column { return Column{Name: name, Kind: TextKind} }

// Int declares a column of whole numbers.
func Int(name string) Column { return Column{Name: name, Kind: IntKind} }

// Real declares a column of numbers that readers see with the given decimals.
func Real(name string, decimals int) Column {
	return Column{Name: name, Kind: RealKind, Decimals: decimals}
}

// PValue declares a column of p-values.
func PValue(name string) Column { return Column{Name: name, Kind: PValueKind} }

// Len returns the number of values.
func (c *Column) Len() int { return len(c.Texts) + len(c.Numbers) }

// A Table is a list of columns of equal length. Its name is its files' name.
type Table struct {
	Name    string
	Columns []Column
}

// New returns a table with no rows.
func New(name string, columns ...Column) *Table {
	return &Table{Name: name, Columns: slices.Clone(columns)}
}

// Len returns the number of rows.
func (t *Table) Len() int { return t.Columns[0].Len() }

// Column returns the named column. Names come from code, not from users, so
// an unknown one is a bug and panics.
func (t *Table) Column(name string) *Column {
	for i := range t.Columns {
		if t.Columns[i].Name == name {
			return &t.Columns[i]
		}
	}
	panic(fmt.Sprintf("table %s has no column %s", t.Name, name))
}

// Texts returns the values of a text column.
func (t *Table) Texts(column string) []string { return t.Column(column).Texts }

// Numbers returns the values of a numeric column.
func (t *Table) Numbers(column string) []float64 { return t.Column(column).Numbers }

// Distinct returns a text column's values, once each, in order of appearance.
func (t *Table) Distinct(column string) []string {
	var values []string
	seen := map[string]bool{}
	for _, v := range t.Texts(column) {
		if !seen[v] {
			seen[v] = true
			values = append(values, v)
		}
	}
	return values
}

// Filter returns a copy of the table with the rows for which keep is true.
func (t *Table) Filter(keep func(row int) bool) *Table {
	var rows []int
	for row := range t.Len() {
		if keep(row) {
			rows = append(rows, row)
		}
	}
	return t.withRows(rows)
}

// SortedBy returns a copy of the table in ascending order of a column of numbers.
func (t *Table) SortedBy(column string) *Table {
	rows, numbers := make([]int, t.Len()), t.Numbers(column)
	for row := range rows {
		rows[row] = row
	}
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(numbers[a], numbers[b]) })
	return t.withRows(rows)
}

func (t *Table) withRows(rows []int) *Table {
	kept := New(t.Name, t.Columns...)
	for i := range kept.Columns {
		c := &kept.Columns[i]
		if c.Kind == TextKind {
			c.Texts = pick(c.Texts, rows)
		} else {
			c.Numbers = pick(c.Numbers, rows)
		}
	}
	return kept
}

func pick[T string | float64](values []T, rows []int) []T {
	picked := make([]T, len(rows))
	for i, row := range rows {
		picked[i] = values[row]
	}
	return picked
}

// Where returns the rows whose text in the column is one of the values.
func (t *Table) Where(column string, values ...string) *Table {
	texts := t.Texts(column)
	return t.Filter(func(row int) bool { return slices.Contains(values, texts[row]) })
}

// Select returns a table of the named columns, which share t's values.
func (t *Table) Select(columns ...string) *Table {
	selected := New(t.Name)
	for _, name := range columns {
		selected.Columns = append(selected.Columns, *t.Column(name))
	}
	return selected
}

// Append adds the rows of a table that has at least t's columns.
func (t *Table) Append(other *Table) {
	for i := range t.Columns {
		c, from := &t.Columns[i], other.Column(t.Columns[i].Name)
		c.Texts = append(c.Texts, from.Texts...)
		c.Numbers = append(c.Numbers, from.Numbers...)
	}
}

// A Row fills a new row from left to right:
//
//	t.Row().Text("space").Int(500).Real(32.1)
type Row struct {
	rest []Column
}

// Row starts a new row. The caller must give a value for every column.
func (t *Table) Row() Row { return Row{t.Columns} }

// Text fills the next column, which holds text.
func (r Row) Text(v string) Row {
	c := r.next(true)
	c.Texts = append(c.Texts, v)
	return Row{r.rest[1:]}
}

// Real fills the next column, which holds numbers of any kind.
func (r Row) Real(v float64) Row {
	c := r.next(false)
	c.Numbers = append(c.Numbers, v)
	return Row{r.rest[1:]}
}

// Int fills the next column, which holds numbers.
func (r Row) Int(v int) Row { return r.Real(float64(v)) }

func (r Row) next(text bool) *Column {
	c := &r.rest[0]
	if (c.Kind == TextKind) != text {
		panic("value of the wrong kind for column " + c.Name)
	}
	return c
}

// A Set is the tables that one stage produced.
type Set []*Table

// Table returns the named table, or nil.
func (s Set) Table(name string) *Table {
	for _, t := range s {
		if t.Name == name {
			return t
		}
	}
	return nil
}

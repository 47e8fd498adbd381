package results

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Select returns a table of the named columns.
func (t *Table) Select(columns ...string) *Table {
	selected := New(t.Name)
	for _, name := range columns {
		selected.Add(*t.Column(name))
	}
	return selected
}

// Take returns a table of the given rows, in the given order.
func (t *Table) Take(rows []int) *Table {
	taken := &Table{Name: t.Name, Columns: make([]Column, len(t.Columns))}
	for i, c := range t.Columns {
		taken.Columns[i] = c.empty(len(rows))
		values := c.Array()
		for to, row := range rows {
			taken.Columns[i].addFrom(values, row)
			taken.Columns[i].annotate(to, c.notes[row])
		}
	}
	return taken
}

// Head returns the first rows, or all if there are fewer.
func (t *Table) Head(rows int) *Table { return t.Take(upTo(min(rows, t.Len()))) }

func upTo(n int) []int {
	rows := make([]int, n)
	for row := range rows {
		rows[row] = row
	}
	return rows
}

// Filter returns the rows for which keep is true.
func (t *Table) Filter(keep func(row int) bool) *Table {
	var rows []int
	for row := range t.Len() {
		if keep(row) {
			rows = append(rows, row)
		}
	}
	return t.Take(rows)
}

// Where returns the rows whose text in the column is one of the values.
func (t *Table) Where(column string, values ...string) *Table {
	texts := t.Texts(column)
	return t.Filter(func(row int) bool { return slices.Contains(values, texts[row]) })
}

// Split returns, for each text in a column, the rows that have it. It reads
// the table once, where a Where for each text would read it each time.
func (t *Table) Split(column string) map[string]*Table {
	rows := map[string][]int{}
	for row, text := range t.Texts(column) {
		rows[text] = append(rows[text], row)
	}
	parts := make(map[string]*Table, len(rows))
	for text, those := range rows {
		parts[text] = t.Take(those)
	}
	return parts
}

// SortedBy returns the table in ascending order of a column of numbers.
func (t *Table) SortedBy(column string) *Table {
	rows, numbers := upTo(t.Len()), t.Numbers(column)
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(numbers[a], numbers[b]) })
	return t.Take(rows)
}

// Pivot returns a table with a row for each combination of the text columns
// in keys, and a column for each text in across, filled from the column value.
func (t *Table) Pivot(across, value string, keys ...string) *Table {
	type cell struct {
		row     int
		heading string
	}
	var firsts []int // the first row with each combination
	rows, sources, labels := map[string]int{}, map[cell]int{}, make([]string, len(keys))
	for i, heading := range t.Texts(across) {
		for k, key := range keys {
			labels[k] = t.Texts(key)[i]
		}
		id := strings.Join(labels, "\n")
		if _, ok := rows[id]; !ok {
			rows[id], firsts = len(firsts), append(firsts, i)
		}
		sources[cell{rows[id], heading}] = i
	}
	wide, from := t.Select(keys...).Take(firsts), t.Column(value)
	values := from.Array()
	for _, heading := range t.Distinct(across) {
		c := from.empty(len(firsts))
		c.Name = heading
		for row := range firsts {
			switch source, ok := sources[cell{row, heading}]; {
			case ok:
				c.addFrom(values, source)
				c.annotate(row, from.notes[source])
			case c.Kind == TextKind:
				c.addText("")
			default:
				c.addNumber(math.NaN())
			}
		}
		wide.Add(c)
	}
	return wide
}

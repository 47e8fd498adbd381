package results

import (
	"math"
	"slices"
	"strings"
)

// Grow makes room for more rows, so that a large table is allocated once.
func (t *Table) Grow(rows int) {
	for i := range t.Columns {
		if c := &t.Columns[i]; c.Kind == TextKind {
			c.Texts = slices.Grow(c.Texts, rows)
		} else {
			c.Numbers = slices.Grow(c.Numbers, rows)
		}
	}
}

// Pivot returns a table with a row for each combination of the text columns
// in keys, and a column for each text in across, filled from the column value.
func (t *Table) Pivot(across, value string, keys ...string) *Table {
	wide, headings, from := New(t.Name), t.Distinct(across), t.Column(value)
	for _, key := range keys {
		wide.Columns = append(wide.Columns, Text(key))
	}
	for _, heading := range headings {
		wide.Columns = append(wide.Columns, Column{Name: heading, Kind: from.Kind, Decimals: from.Decimals})
	}
	rows, labels := map[string]int{}, make([]string, len(keys))
	for i, heading := range t.Texts(across) {
		for k, key := range keys {
			labels[k] = t.Texts(key)[i]
		}
		id := strings.Join(labels, "\n")
		if _, ok := rows[id]; !ok {
			rows[id] = len(rows)
			wide.addBlankRow(labels)
		}
		if to := &wide.Columns[len(keys)+slices.Index(headings, heading)]; to.Kind == TextKind {
			to.Texts[rows[id]] = from.Texts[i]
		} else {
			to.Numbers[rows[id]] = from.Numbers[i]
		}
	}
	return wide
}

func (t *Table) addBlankRow(labels []string) {
	row := t.Row()
	for i, c := range t.Columns {
		switch {
		case i < len(labels):
			row = row.Text(labels[i])
		case c.Kind == TextKind:
			row = row.Text("")
		default:
			row = row.Real(math.NaN())
		}
	}
}

package figures

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"onoff/figures/internal/latex"
	"onoff/figures/results"
)

// noValue stands in a table for a number that is undefined.
const noValue = "–"

// A view is a table as readers see it, in every format.
type view = latex.Table

func (t Table) view(style Style) view {
	shown := cmp.Or(t.View, t.Data)
	v := view{Name: fileName(t.Data.Name), Caption: cmp.Or(t.Caption, heading(t.Data.Name)), Note: t.Note}
	for i := range shown.Columns {
		c := &shown.Columns[i]
		cells := make([]string, c.Len())
		for row := range cells {
			if cells[row] = cellText(c, row); c.Kind == results.TextKind {
				cells[row] = style.label(cells[row])
			}
		}
		numeric := c.Kind != results.TextKind || i > 0 && looksNumeric(cells)
		v.Columns = append(v.Columns, latex.Column{Header: t.header(c.Name, style), Cells: cells, Numeric: numeric})
	}
	v.GroupStarts = groupStarts(v.Columns[0].Cells)
	return v
}

func (t Table) header(column string, style Style) string {
	if text := cmp.Or(style.Labels[column], t.Headers[column]); text != "" {
		return text
	}
	for _, c := range t.Data.Columns {
		if t.View != nil && slices.Contains(c.Texts(), column) {
			return column // a user's name, which the view has made a column
		}
	}
	return heading(column)
}

// heading turns a name such as faults_mean into words.
func heading(name string) string {
	if known, ok := map[string]string{"pd": "PD", "pf": "PF", "p": "p", "p_holm": "p (Holm)", "a12": "A12", "auc": "AUC"}[name]; ok {
		return known
	}
	if name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") != "" {
		return name
	}
	return strings.ToUpper(name[:1]) + strings.ReplaceAll(name[1:], "_", " ")
}

// cellText typesets a value.
func cellText(c *results.Column, row int) string {
	text := c.Display(row)
	switch {
	case c.Kind == results.TextKind:
		return text
	case math.IsNaN(c.Numbers()[row]):
		return noValue
	}
	return trueMinus(text)
}

// trueMinus gives a negative number a minus sign in place of its hyphen.
func trueMinus(text string) string {
	if len(text) > 1 && text[0] == '-' && text[1] >= '0' && text[1] <= '9' {
		return "−" + text[1:]
	}
	return text
}

// looksNumeric reports whether text cells are short and only numbers, such as "32.0 ± 0.1".
func looksNumeric(cells []string) bool {
	const longest = 28
	return len(cells) > 0 && !slices.ContainsFunc(cells, func(cell string) bool {
		return len(cell) > longest || strings.Trim(cell, "0123456789.,+-−–±%()[]/<>e* ") != ""
	})
}

// groupStarts marks the rows where the first column changes, if it comes in runs.
func groupStarts(keys []string) []bool {
	starts, changes := make([]bool, len(keys)), 0
	for row := 1; row < len(keys); row++ {
		if starts[row] = keys[row] != keys[row-1]; starts[row] {
			changes++
		}
	}
	if 2*(changes+1) > len(keys) {
		clear(starts)
	}
	return starts
}

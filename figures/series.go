package figures

import (
	"fmt"
	"maps"
	"slices"

	"onoff/figures/results"
	"onoff/internal/input"
)

// A seriesSet is what a chart could show.
type seriesSet struct {
	all   []string
	only  []string // the chart's own choice; nil for all
	named bool     // a legend names them, so each needs a mark of its own
}

// chooseSeries returns the series that each figure shows.
func chooseSeries(figures []Figure, style Style) ([][]string, error) {
	var names []string
	for _, f := range figures {
		names = append(names, fileName(f.Name))
	}
	for _, name := range slices.Sorted(maps.Keys(style.Show)) {
		if !slices.Contains(names, name) {
			return nil, &StyleError{"show." + name, unknown("figure", name, names)}
		}
	}
	shown := make([][]string, len(figures))
	for i, f := range figures {
		set := f.Chart.series()
		wanted, overridden := style.Show[names[i]]
		for _, name := range wanted {
			if !slices.Contains(set.all, name) {
				return nil, &StyleError{"show." + names[i], unknown("series", name, set.all)}
			}
		}
		if !overridden {
			wanted = set.only
		}
		if wanted == nil {
			wanted = set.all
		}
		for _, name := range wanted {
			if slices.Contains(set.all, name) && !slices.Contains(shown[i], name) {
				shown[i] = append(shown[i], name)
			}
		}
	}
	return shown, nil
}

func unknown(what, name string, known []string) string {
	if len(known) == 0 {
		return fmt.Sprintf("there is no %s to choose", what)
	}
	return fmt.Sprintf("there is no %s %q; did you mean %q?", what, name, input.Nearest(name, known))
}

// assignMarks gives each series one mark for the whole report. Once the
// plainest 16 are taken, series that never share a figure may share a mark.
func assignMarks(first []string, figures []Figure, shown [][]string) map[string]mark {
	groups := [][]string{first}
	for i, f := range figures {
		if f.Chart.series().named {
			groups = append(groups, shown[i])
		}
	}
	marks := map[string]mark{}
	for _, name := range slices.Concat(groups...) {
		if _, done := marks[name]; done {
			continue
		}
		if len(marks) < len(markMarkers) {
			marks[name] = mark(len(marks))
		} else {
			marks[name] = freeMark(name, groups, marks)
		}
	}
	return marks
}

// freeMark returns the first mark that no series shown beside name has.
func freeMark(name string, groups [][]string, marks map[string]mark) mark {
	taken := map[mark]bool{}
	for _, group := range groups {
		if !slices.Contains(group, name) {
			continue
		}
		for _, other := range group {
			if m, ok := marks[other]; ok {
				taken[m] = true
			}
		}
	}
	var free mark
	for taken[free] {
		free++
	}
	return free
}

// allMarked reports whether the series shown have different marks from other
// figures, which a chart that names them in place then repeats.
func (b *board) allMarked() bool {
	seen := map[mark]bool{}
	for _, name := range b.shown {
		if m, ok := b.marks[name]; ok {
			seen[m] = true
		}
	}
	return len(seen) == len(b.shown)
}

// distinct returns the values of an optional text column. Without the column,
// all rows have the one value "".
func distinct(t *results.Table, column string) []string {
	if column == "" {
		return []string{""}
	}
	return t.Distinct(column)
}

// rowsBy returns a table's rows by their values in two optional text columns.
func rowsBy(t *results.Table, first, second string) map[[2]string][]int {
	var texts [2][]string
	for i, column := range []string{first, second} {
		if column != "" {
			texts[i] = t.Texts(column)
		}
	}
	rows := map[[2]string][]int{}
	for row := range t.Len() {
		var key [2]string
		for i, values := range texts {
			if values != nil {
				key[i] = values[row]
			}
		}
		rows[key] = append(rows[key], row)
	}
	return rows
}

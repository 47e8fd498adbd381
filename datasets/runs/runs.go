// Package runs reads the table that "onoff compare" takes: a column for each
// treatment and a row for each run.
package runs

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"onoff/internal/input"
	"onoff/internal/table"
)

// Limits on a table of runs. A thousand treatments make half a million pairs.
const (
	MaxTreatments = 1000
	MaxValues     = 100_000_000
)

// A Treatment has a value for every run, NaN where it is undefined.
type Treatment struct {
	Name   string
	Values []float64
}

// Runs is what a file holds.
type Runs struct {
	Treatments []Treatment
	Labels     []string // the columns that name or number the runs
}

// Read reads the named columns of a CSV file or, with none named, all but
// those that label the runs.
func Read(path string, names []string) (*Runs, error) {
	rows, err := table.Open(path, names...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	if !rows.Next() {
		if rows.Err() != nil {
			return nil, rows.Err()
		}
		return nil, input.Errorf(path, rows.HeaderLine, "there are no runs below the header")
	}
	l, err := chooseLayout(rows, names)
	if err != nil {
		return nil, err
	}
	runs := &Runs{}
	for _, column := range l.treatments {
		runs.Treatments = append(runs.Treatments, Treatment{Name: rows.Header[column]})
	}
	for _, column := range l.labels {
		runs.Labels = append(runs.Labels, rows.Header[column])
	}
	for more := true; more; more = rows.Next() {
		if err := runs.addRow(rows, &l); err != nil {
			return nil, err
		}
	}
	return runs, rows.Err()
}

func (r *Runs) addRow(rows *table.Reader, l *layout) error {
	if len(r.Treatments[0].Values)*len(r.Treatments) >= MaxValues {
		return rows.Errorf("the table has more than %d values", MaxValues)
	}
	if err := cmp.Or(l.checkIsRun(rows, len(r.Treatments[0].Values)), l.checkLabels(rows)); err != nil {
		return err
	}
	for i, column := range l.treatments {
		value := math.NaN()
		if !isUndefined(rows.Cell(column)) {
			var err error
			if value, err = rows.Number(column); err != nil {
				return err
			}
		}
		r.Treatments[i].Values = append(r.Treatments[i].Values, value)
	}
	return nil
}

func isUndefined(cell []byte) bool {
	return len(cell) == 0 || isOneOf(cell, "NA", "N/A", "#N/A", "NaN", "?", "null", "undefined")
}

func isOneOf(cell []byte, words ...string) bool {
	if len(cell) == 0 || cell[0] >= '0' && cell[0] <= '9' { // most cells, and no word
		return false
	}
	return slices.ContainsFunc(words, func(word string) bool { return bytes.EqualFold(cell, []byte(word)) })
}

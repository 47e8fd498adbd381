package runs

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"onoff/internal/input"
	"onoff/internal/table"
)

// A layout says what each column is for.
type layout struct {
	treatments, labels []int
	firstText          map[int]string // the first cell of each column that is a label only for being text
	firstLine          int
	firstLabels        bool // the first column is no treatment
	labelled           int  // the rows so far that have a label there
}

// chooseLayout decides from the header and the first run.
func chooseLayout(rows *table.Reader, names []string) (layout, error) {
	l := layout{firstText: map[int]string{}, firstLine: rows.Line()}
	for _, name := range names {
		if slices.Contains(l.treatments, rows.Column(name)) {
			return l, input.Errorf("", 0, "column %q is asked for twice", name)
		}
		l.treatments = append(l.treatments, rows.Column(name))
	}
	if len(names) == 0 {
		l.sortColumns(rows)
	}
	l.firstLabels = !slices.Contains(l.treatments, 0)
	fault := func(format string, args ...any) error {
		return input.Errorf(rows.File(), rows.HeaderLine, format, args...)
	}
	switch unnamed := slices.IndexFunc(l.treatments, func(c int) bool { return rows.Header[c] == "" }); {
	case len(l.treatments) < 2:
		return l, fault("found %d of the two or more treatments needed: give each its own column of numbers, with a row for each run", len(l.treatments))
	case len(l.treatments) > MaxTreatments:
		return l, fault("there are %d treatments, and the limit is %d: treatments are columns and runs are rows", len(l.treatments), MaxTreatments)
	case unnamed >= 0:
		return l, fault("column %d has no name", l.treatments[unnamed]+1)
	case len(names) == 0 && !slices.ContainsFunc(l.treatments, func(c int) bool { return !couldBeValue(rows.Header[c]) }):
		return l, fault("this row holds numbers: add a header above it or, if they are the treatments' names, list them with --columns")
	}
	return l, nil
}

func (l *layout) sortColumns(rows *table.Reader) {
	for column, name := range rows.Header {
		switch {
		case isLabelName(name), name == "" && (column == 0 || len(rows.Cell(column)) == 0):
			l.labels = append(l.labels, column)
		case name != "" && len(rows.Header) > 2 && startsWithWord(rows.Cell(column)):
			l.labels, l.firstText[column] = append(l.labels, column), rows.Text(column)
		default:
			l.treatments = append(l.treatments, column)
		}
	}
}

// startsWithWord is false of 12% and 1.5s, which are values, wrongly written.
func startsWithWord(cell []byte) bool {
	first, _ := utf8.DecodeRune(cell)
	return unicode.IsLetter(first) && !isUndefined(cell)
}

// labelNames may each be followed by a word for a number, which may also stand alone.
var labelNames = []string{"", "run", "repetition", "rep", "replicate", "replication", "iteration", "trial",
	"seed", "split", "fold", "index", "row", "subject", "program", "project", "dataset", "version", "bug"}

func isLabelName(name string) bool {
	key := strings.TrimSuffix(table.Key(name), ".")
	for _, suffix := range []string{"", "id", "no", "nr", "number", "#"} {
		if stem, found := strings.CutSuffix(key, suffix); found && slices.Contains(labelNames, stem) {
			return name != "" && !strings.EqualFold(name, "no") // unlike "No.", that may be a treatment
		}
	}
	return false
}

func couldBeValue(name string) bool {
	return isUndefined([]byte(name)) || strings.Trim(name, "0123456789+-.,eE") == "" && strings.ContainsAny(name, "0123456789")
}

// checkLabels refuses a row that shows a column to be no label after all, or
// that is labelled as a summary.
func (l *layout) checkLabels(rows *table.Reader) error {
	for _, column := range l.labels {
		switch cell := rows.Cell(column); {
		case column > 0 && rows.Header[column] == "" && len(cell) > 0:
			return rows.Errorf("%.40q is in column %d, which has no name", cell, column+1)
		case l.firstText[column] != "" && rows.IsNumber(column):
			return input.Errorf(rows.File(), l.firstLine, "%.40q in column %q is not a number; if the column labels the runs, list the others with --columns", l.firstText[column], rows.Header[column])
		}
		if err := notSummary(rows, column); err != nil {
			return err
		}
	}
	return nil
}

// checkIsRun refuses a row that sums up the runs above it, as the last rows of
// a spreadsheet often do. A label that spans several rows, as a merged cell
// does, leaves the second row without one.
func (l *layout) checkIsRun(rows *table.Reader, above int) error {
	if !l.firstLabels {
		return nil
	}
	if len(rows.Cell(0)) > 0 {
		l.labelled++
	} else if above > 1 && l.labelled == above && (isLabelName(rows.Header[0]) || slices.Contains(l.labels, 0)) {
		return rows.Errorf("unlike those above, this row has no label, so it may sum them up: remove it, or label it")
	}
	return notSummary(rows, 0)
}

func notSummary(rows *table.Reader, column int) error {
	if cell := rows.Cell(column); startsWithWord(cell) && table.IsSummary(string(cell)) {
		return rows.Errorf("the row %q sums up the runs and is not one of them: remove it or, if it is one, rename it", cell)
	}
	return nil
}

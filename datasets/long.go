package datasets

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"onoff/internal/input"
	"onoff/internal/table"
)

// A longTable has a row for each failure or, given a column of outcomes, for
// each run. A row with only a test or only a fault just declares it.
type longTable struct {
	*Builder
	rows                            *table.Reader
	testColumn, faultColumn, result int // result is -1 if there is none

	count, declared int // rows
	verdicts        []verdict
	placeholder     error // at the first fault whose name may stand for none
}

// A verdict is a row that has an outcome.
type verdict struct {
	test, fault, line int32
	failed            bool
}

func (t *longTable) read() (failuresOnly bool, err error) {
	for t.rows.Next() {
		if t.count++; t.result < 0 {
			if err := t.doubtRow(); err != nil {
				return false, err
			}
		}
		if err := t.addRow(); err != nil {
			return false, err
		}
		if limit := cmp.Or(t.Exceeded(), TooManyRows(t.count, len(t.Tests()), len(t.Faults()))); limit != "" {
			return false, t.rows.Errorf("%s", limit)
		}
	}
	if t.rows.Err() != nil {
		return false, t.rows.Err()
	}
	failuresOnly = t.result < 0 && t.declared == 0
	if failuresOnly && t.count > 0 && t.count == len(t.Tests()) && allOutcomes(t.Faults()) {
		return false, t.rows.HeaderErrorf("column %q may hold one fault's outcomes or the names of faults: rename the column or the faults",
			t.rows.Header[t.faultColumn])
	}
	if failuresOnly && t.placeholder != nil {
		return false, t.placeholder
	}
	return failuresOnly, t.contradiction()
}

// TooManyRows names the limit that a table with a row for each pair of a test
// and a fault has passed, or returns "". Far more rows than pairs can only be
// repeats, of which a small gzip file can hold billions.
func TooManyRows(rows, tests, faults int) string {
	switch {
	case rows > MaxPairRows:
		return beyond(MaxPairRows, "rows")
	case int64(rows) > 1_000_000+4*int64(tests+1)*int64(faults+1):
		return beyond(1_000_000, "repeated rows")
	}
	return ""
}

func (t *longTable) addRow() (err error) {
	test, fault := t.test(), t.fault()
	if test < 0 || fault < 0 {
		t.declared++
		if t.result >= 0 && len(t.rows.Cell(t.result)) > 0 {
			return t.rows.Errorf("the row has an outcome but lacks its test or its fault")
		}
		return nil
	}
	failed := true
	if t.result >= 0 {
		failed, err = t.rows.Failed(t.result)
		t.verdicts = append(t.verdicts, verdict{test, fault, int32(t.rows.Line()), failed})
	}
	if failed {
		t.Reveal(test, fault)
	}
	return err
}

func (t *longTable) test() int32 {
	cell := t.rows.Cell(t.testColumn)
	if len(cell) == 0 {
		return -1
	}
	if test, known := t.tests.index[string(cell)]; known && cell[0] != '\'' {
		return test
	}
	return t.Test(unguarded(string(cell)))
}

func (t *longTable) fault() int32 {
	switch cell := t.rows.Cell(t.faultColumn); {
	case len(cell) == 0:
		return -1
	case cell[0] == '\'':
		return t.Fault(unguarded(string(cell)))
	default:
		return t.faults.addBytes(cell)
	}
}

// doubtRow refuses a row that may not be one test's failure on one fault.
func (t *longTable) doubtRow() error {
	cell, column := t.rows.Cell(t.faultColumn), t.rows.Header[t.faultColumn]
	if t.placeholder == nil && len(cell) <= len("none") && slices.Contains([]string{"na", "n/a", "#n/a", "none", "-"}, strings.ToLower(string(cell))) {
		t.placeholder = t.rows.Errorf("%q may be a fault or mean none: leave the cell empty for a test that reveals none", cell)
	}
	if last := column[len(column)-1]; (last == 's' || last == 'S') && bytes.ContainsAny(cell, ",;| ") {
		return t.rows.Errorf("%.40q may list several faults: give each its own row or, if it is one, name the column fault", cell)
	}
	var digits [20]byte
	above := int64(t.count - 1 - t.declared)
	if above > 1 && bytes.Equal(cell, strconv.AppendInt(digits[:0], above, 10)) && table.IsTotal(t.rows.Text(t.testColumn)) {
		return totalRowError(t.rows.File(), t.rows.Line(), t.rows.Text(t.testColumn))
	}
	return t.noHiddenOutcome()
}

// noHiddenOutcome refuses a further column that may say that a test passed. Below
// the first row only a word counts, since any column of numbers may hold a 1.
func (t *longTable) noHiddenOutcome() error {
	for column, name := range t.rows.Header {
		if column != t.testColumn && column != t.faultColumn && name != "" && t.rows.IsOutcome(column) &&
			(t.count == 1 || !t.rows.IsNumber(column) && !t.rows.IsFlag(column)) {
			return t.rows.Errorf("column %q may hold outcomes: name it outcome if it does, or remove it (in a matrix, no fault may be named %s)",
				name, strings.ToLower(t.rows.Header[t.faultColumn]))
		}
	}
	return nil
}

// contradiction finds a test that both passes and fails on one fault.
func (t *longTable) contradiction() error {
	slices.SortFunc(t.verdicts, func(x, y verdict) int {
		return cmp.Or(cmp.Compare(x.test, y.test), cmp.Compare(x.fault, y.fault), cmp.Compare(x.line, y.line))
	})
	for i := 1; i < len(t.verdicts); i++ {
		if x, y := t.verdicts[i-1], t.verdicts[i]; x.test == y.test && x.fault == y.fault && x.failed != y.failed {
			return input.Errorf(t.rows.File(), int(y.line), "test %q has another outcome for fault %q on line %d",
				t.Tests()[y.test], t.Faults()[y.fault], x.line)
		}
	}
	return nil
}

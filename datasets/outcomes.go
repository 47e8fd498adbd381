package datasets

import (
	"io"
	"slices"

	"onoff/internal/table"
)

// What people call the columns, as table.Key spells them.
var (
	testColumns    = []string{"test", "tests", "testid", "testno", "testname", "testcase", "testcaseid", "testcasename", "testmethod"}
	faultColumns   = []string{"fault", "faults", "faultid", "mutant", "mutants", "mutantid", "mutantno", "version", "faultname", "mutantname", "mutationid", "bugid", "defectid"}
	outcomeColumns = []string{"outcome", "result", "status", "verdict", "fail", "failed", "fails", "killed", "revealed", "reveals", "detected", "value"}
)

// firstColumn returns the column that has the earliest of the names, or -1.
func firstColumn(rows *table.Reader, names []string) int {
	for _, name := range names {
		if column := rows.Column(name); column >= 0 {
			return column
		}
	}
	return -1
}

// ReadOutcomes adds a table of outcomes, either wide (test,<fault>,...) or long
// (test,fault). It reports whether the table can only have named the tests and
// faults that are part of a failure.
func (b *Builder) ReadOutcomes(text io.Reader, path string) (failuresOnly bool, err error) {
	rows, err := table.New(text, path)
	if err != nil {
		return false, err
	}
	tests, faults := firstColumn(rows, testColumns), firstColumn(rows, faultColumns)
	switch {
	case tests >= 0 && faults >= 0:
		long := longTable{Builder: b, rows: rows, testColumn: tests, faultColumn: faults, result: firstColumn(rows, outcomeColumns)}
		failuresOnly, err = long.read()
	case faults == 0:
		err = transposedError(rows)
	default:
		err = b.readWide(rows, max(tests, 0))
	}
	switch {
	case err != nil:
		return false, err
	case len(b.Tests()) == 0:
		return false, rows.HeaderErrorf("no tests are listed below the header")
	case len(b.Faults()) == 0:
		return false, rows.HeaderErrorf("no faults are named: the header must be test,<fault>,... or test,fault")
	}
	return failuresOnly, nil
}

func (b *Builder) readWide(rows *table.Reader, ids int) error {
	if err := needHeader(rows, ids); err != nil {
		return err
	}
	var faults []int32
	for column, name := range rows.Header {
		if !rows.HoldsOutcomes(column, ids) {
			continue
		}
		if name == "" {
			return rows.Errorf("column %d has no name: name its fault, or remove it", column+1)
		}
		faults = append(faults, b.Fault(unguarded(name)))
	}
	listed := &roster{Builder: b, file: rows.File()}
	for failed, ok := rows.NextOutcomes(ids, nil); ok; failed, ok = rows.NextOutcomes(ids, failed) {
		test, err := listed.check(unguarded(rows.Text(ids)), rows.Line())
		if err != nil {
			return err
		}
		for i, column := range failed {
			failed[i] = faults[column]
		}
		b.Reveal(test, failed...)
	}
	if rows.Err() != nil || len(b.Tests()) == 0 || len(faults) == 0 {
		return rows.Err()
	}
	return doubtMatrix(listed, rows, ids)
}

// needHeader refuses a table whose first row is a test's, which would be lost.
func needHeader(rows *table.Reader, ids int) error {
	named := slices.Contains(testColumns, table.Key(rows.Header[ids]))
	if named || len(rows.Header) < 2 || !allOutcomes(rows.Header[1:]) {
		return nil
	}
	return rows.Errorf("the header is missing: the first row must be test and then the columns' names")
}

func allOutcomes(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !table.IsOutcome(word) })
}

package datasets

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"onoff/internal/input"
	"onoff/internal/table"
)

// readMatrix reads a table with a row for each test and a column for each
// fault. One that is the other way round is read likewise, and then turned.
func (t *outcomeTable) readMatrix() error {
	if t.OutcomeColumn != "" || t.FaultColumn != "" && t.Rows != "faults" {
		return t.rows.HeaderErrorf("a list of outcomes needs both --test-column and --fault-column, unless they are named test and fault")
	}
	t.outcome, t.fault = -1, -1
	if t.test < 0 {
		others := t.otherColumns()
		if len(others) == 0 {
			return t.rows.HeaderErrorf("no column is left to name the tests")
		}
		t.test = others[0]
	}
	if err := cmp.Or(needHeader(t.rows, t.test), t.readMatrixRows()); err != nil || len(t.Tests()) == 0 || len(t.Faults()) == 0 {
		return err
	}
	if err := cmp.Or(t.checkOrientation(), t.checkSummaries(), t.checkSpelling(), t.checkLetterCase(), t.checkOddNames()); err != nil {
		return err
	}
	switch {
	case t.Rows == "faults":
		t.noteColumns("faults", "each other column is a test")
		return t.turn()
	case !t.stored:
		t.noteColumns("tests", "each other column is a fault")
	}
	return nil
}

// addFaults returns each column's fault, or -1. Unnamed columns before the ids
// are the row numbers of R and pandas, or a spreadsheet's margin.
func (t *outcomeTable) addFaults() (faults []int32, err error) {
	faults = slices.Repeat([]int32{-1}, len(t.rows.Header))
	for _, column := range t.otherColumns() {
		switch name := t.rows.Header[column]; {
		case name != "":
			faults[column], t.faultLines = t.Fault(unguarded(name)), append(t.faultLines, t.rows.HeaderLine)
		case column > t.test:
			return nil, t.rows.HeaderErrorf("column %d has no name: name its fault, or remove it", column+1)
		}
	}
	return faults, nil
}

func (t *outcomeTable) readMatrixRows() error {
	faults, err := t.addFaults()
	if err != nil {
		return err
	}
	t.inWords = make([]int, len(t.Faults()))
	digitsFrom := max(t.test, t.pool, t.seconds) + 1
	if len(t.Fail)+len(t.Pass) > 0 { // then 1 may be a pass
		digitsFrom = len(faults)
	}
	var repeated []string
	var failed []int32
	for ones, more := t.rows.NextOfMatrix(digitsFrom, nil); more; ones, more = t.rows.NextOfMatrix(digitsFrom, ones[:0]) {
		if t.skip() {
			continue
		}
		if failed, err = t.failures(failed[:0], faults, ones); err != nil {
			return err
		}
		if t.rows.Row()[t.test] == "" {
			return t.rows.Errorf("the test has no id")
		}
		known := len(t.testLines)
		test, err := t.addTest()
		switch {
		case err != nil:
			return err
		case int(test) == known:
			t.Reveal(test, failed...)
		case !slices.Equal(failed, t.reveals[test]):
			return t.rows.Errorf("test %q is listed twice, first on line %d, with other outcomes", t.Tests()[test], t.testLines[test])
		default:
			repeated = append(repeated, t.Tests()[test])
		}
		if limit := TooManyRows(len(repeated)+t.skipped, len(t.Tests()), 0); limit != "" {
			return t.rows.Errorf("%s", limit)
		}
	}
	if len(repeated) > 0 {
		t.notef("left out %s: %s", Counted(len(repeated), "row that repeats an earlier one", "rows that repeat earlier ones"), Abridged(repeated))
	}
	return t.rows.Err()
}

// failures appends the faults of the current row, which are in its cells and in ones.
func (t *outcomeTable) failures(failed, faults []int32, ones []int) ([]int32, error) {
	for column, cell := range t.rows.Row()[:min(len(t.rows.Row()), len(faults))] {
		if faults[column] < 0 {
			continue
		}
		fails, ok := t.readOutcome(cell)
		if !ok {
			return nil, t.notAnOutcome(column)
		}
		if fails {
			failed = append(failed, faults[column])
		}
		if cell != "0" && cell != "1" && !t.rows.IsNumber(column) { // pandas may write one column as 1.0
			t.inWords[faults[column]]++
		}
	}
	for _, column := range ones {
		if faults[column] >= 0 {
			failed = append(failed, faults[column])
		}
	}
	return failed, nil
}

func (t *outcomeTable) notAnOutcome(column int) error {
	cell, name := t.rows.Row()[column], t.rows.Header[column]
	remedy := "give the words with --fail and --pass, or the column's role with --ignore, --pool-column, --test-column or --fault-column, or leave the row out with --skip-row"
	if t.rows.IsNumber(column) {
		remedy = "if the column is a count or a run time, use --ignore or --seconds-column; if the row is a total, --skip-row"
	}
	if column == t.outcome {
		remedy = "give the words with --fail and --pass"
	}
	if cell == "" {
		return t.rows.Errorf("the cell in column %q is empty: it must be pass or fail (0 or 1), unless --pass '' says that empty cells are passes", name)
	}
	return t.rows.Errorf("%.40q in column %q is not pass or fail (0 or 1): %s", cell, name, remedy)
}

// turn swaps the tests and the faults.
func (t *outcomeTable) turn() error {
	if t.pool >= 0 || t.seconds >= 0 {
		return t.rows.HeaderErrorf("the rows are faults, so no column can hold the pools or run times of tests: use --ignore")
	}
	read := *t.Builder
	*t.Builder = Builder{Notes: read.Notes}
	for _, id := range read.Faults() {
		t.Test(id)
	}
	for row, name := range read.Tests() {
		fault := t.Fault(name)
		for _, test := range read.reveals[row] {
			t.Reveal(test, fault)
		}
	}
	return nil
}

// checkOrientation refuses a matrix whose rows are more like faults than tests.
// Tools number their mutants, and people name their tests.
func (t *outcomeTable) checkOrientation() error {
	rows, columns, corner := t.Tests(), t.Faults(), t.rows.Header[t.test]
	rowsAsFaults, columnsAsTests := every(rows, namedAsFault), every(columns, namedAsTest)
	turned := table.Index(faultColumns, corner) >= 0 || rowsAsFaults && columnsAsTests
	if table.Index(testColumns, corner) < 0 && !slices.ContainsFunc(rows, namedAsTest) && !every(columns, namedAsFault) {
		onlyRowsNumbered := numbered(rows) && !numbered(columns) || every(rows, hasDigit) && !slices.ContainsFunc(columns, hasDigit)
		turned = turned || rowsAsFaults || columnsAsTests || len(columns) > 1 && onlyRowsNumbered && !t.stored
	}
	if !turned || t.Rows != "" || t.TestColumn != "" || t.checked {
		return nil
	}
	return t.rows.HeaderErrorf("the rows seem to be faults or mutants, such as %.40q, and the columns tests: turn the table with --rows faults or, if the rows are tests, pass --rows tests", rows[0])
}

func every(names []string, is func(string) bool) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !is(name) })
}

// namedAsTest is true of t1, TC_2 and testAdd.
func namedAsTest(name string) bool {
	return strings.Contains(table.Key(name), "test") || slices.Contains([]string{"t#", "tc#"}, table.Pattern(name))
}

var sourceLine = regexp.MustCompile(`\w:\d+(:|$)`)

// namedAsFault is true of m1, v2, Bug-3 and Calc.java:12:AOR.
func namedAsFault(name string) bool {
	pattern := table.Pattern(name)
	return slices.Contains([]string{"m#", "f#", "v#", "bug#", "fault#"}, pattern) || strings.HasPrefix(pattern, "mut") || sourceLine.MatchString(name)
}

func numbered(names []string) bool {
	return strings.HasSuffix(table.Pattern(names[0]), "#") && isSeries(names)
}

func isSeries(names []string) bool {
	pattern := table.Pattern(names[0])
	return every(names, func(name string) bool { return table.Pattern(name) == pattern })
}

// checkSummaries refuses a row or column that only says whether any other failed.
func (t *outcomeTable) checkSummaries() error {
	failures := func(byRow bool) iter.Seq2[int, int] {
		return func(yield func(line, across int) bool) {
			for row, columns := range t.reveals {
				for _, column := range columns {
					if byRow && !yield(row, int(column)) || !byRow && !yield(int(column), row) {
						return
					}
				}
			}
		}
	}
	if row := t.findSummary(t.Tests(), len(t.Faults()), failures(true), false); row >= 0 {
		return input.Errorf(t.rows.File(), t.testLines[row],
			"the row %q is the sum of the others: leave it out with --skip-row %[1]q or, if it is one of them, pass --keep %[1]q", t.Tests()[row])
	}
	if column := t.findSummary(t.Faults(), len(t.Tests()), failures(false), true); column >= 0 {
		return t.rows.HeaderErrorf("column %q is the sum of the others, or only says whether any of them fails: leave it out with --ignore %[1]q or, if it is one of them, pass --keep %[1]q", t.Faults()[column])
	}
	return nil
}

// checkSpelling refuses the one column that is all in words, such as pass and
// fail, among columns of 0 and 1: it comes from another source than they do.
func (t *outcomeTable) checkSpelling() error {
	odd := slices.IndexFunc(t.inWords, func(cells int) bool { return cells > 0 })
	if odd < 0 || len(t.inWords) < 3 || t.inWords[odd] < max(2, len(t.Tests())) || slices.Max(append(t.inWords[odd+1:], 0)) > 0 || t.kept(t.Faults()[odd]) {
		return nil
	}
	return t.rows.HeaderErrorf("column %q alone is not written as 0 and 1, so it may be no fault: leave it out with --ignore %[1]q or, if it is one, pass --keep %[1]q", t.Faults()[odd])
}

// findSummary returns a line (a row or a column) that fails exactly where some
// other line does, or none, or all; or -1. An easy mutant often does the first,
// so the line's name or place must also stand out. A name that is numbered, as
// others are, never does.
func (t *outcomeTable) findSummary(names []string, length int, failures iter.Seq2[int, int], isColumn bool) int {
	n, odd := len(names), unnumbered(names)
	for _, line := range append(odd, n-3, n-2, n-1, 0) {
		to, isOdd := line, slices.Contains(odd, line) // it may sum up the lines before to
		if line == 0 || isOdd {
			to = n
		}
		if to < 2 || n < 3 || t.kept(names[line]) {
			continue
		}
		pattern, named := table.Pattern(names[line]), table.IsSummary(names[line]) || namedAsOutcome(names[line])
		alike := func(other string) bool {
			return other != names[line] && (hasDigit(names[line]) && hasDigit(other) || table.Pattern(other) == pattern)
		}
		if !named && !isOdd && slices.ContainsFunc(names[:to], alike) {
			continue
		}
		var summed []string
		isSummed := make([]bool, n)
		for at := range to {
			if isSummed[at] = at != line && !slices.Contains(odd, at); isSummed[at] {
				summed = append(summed, names[at])
			}
		}
		own, others, counts := make([]bool, length), make([]int, length), make([]int, n)
		for at, across := range failures {
			counts[at]++
			own[across] = own[across] || at == line
			if isSummed[at] {
				others[across]++
			}
		}
		says := func(rule func(failures int) bool) bool {
			return slices.EqualFunc(own, others, func(fails bool, failures int) bool { return fails == rule(failures) })
		}
		count := counts[line]
		varies := count < length && (isColumn || isOdd || named)
		none := varies && says(func(k int) bool { return k == 0 })
		all := varies && isColumn && len(summed) > 2 && says(func(k int) bool { return k == len(summed) })
		if count == 0 || len(summed) < 2 || length < 2 && !named || !none && !all && !says(func(k int) bool { return k > 0 }) {
			continue
		}
		if named || isOdd || isSeries(summed) {
			return line
		}
		// Among free names, only a line at the very edge that equals no other is evidence.
		// It is too weak against a subject's own file, or a fault that every test reveals.
		counts[line] = -1
		if len(summed) == n-1 && n > 3 && (none || !slices.Contains(counts, count)) && !t.stored && (varies || !isColumn) {
			return line
		}
	}
	return -1
}

func namedAsOutcome(name string) bool {
	_, isVerdict := table.Verdict(name)
	return isVerdict || table.Index(outcomeColumns, name) >= 0
}

func hasDigit(name string) bool { return strings.ContainsFunc(name, unicode.IsDigit) }

// unnumbered returns the few names that have no digit, if the rest all have one.
func unnumbered(names []string) (odd []int) {
	const few = 3
	for i, name := range names {
		if hasDigit(name) {
			continue
		}
		if odd = append(odd, i); len(odd) > few || 2*len(odd) >= len(names) {
			return nil
		}
	}
	return odd
}

// checkOddNames looks at the few columns without a number among numbered faults.
// Their values cannot show whether they are faults or flags of the tests.
func (t *outcomeTable) checkOddNames() error {
	var odd []string
	for _, column := range unnumbered(t.Faults()) {
		switch name := t.Faults()[column]; {
		case t.kept(name) || t.stored:
		case namedAsOutcome(name):
			return t.rows.HeaderErrorf("column %q is named as an outcome, and not numbered like the others: leave it out with --ignore %[1]q or, if it is one of them, pass --keep %[1]q", name)
		default:
			odd = append(odd, name)
		}
	}
	if len(odd) > 0 {
		t.notef("%s not numbered like the others (see --ignore and --keep): %s", Counted(len(odd), "column is read but is", "columns are read but are"), Abridged(odd))
	}
	return nil
}

package datasets

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"onoff/internal/input"
	"onoff/internal/table"
)

// An outcomeList has a row for each failure or, given a column of outcomes, for
// each run. A row with only a test or only a fault just declares it.
type outcomeList struct {
	*outcomeTable
	count, declared int // rows
	runs            []listedRun
	flags           bool // an outcome is written as yes or no, not as pass or fail
	others          []*otherColumn
	outcomes        otherColumn // the column of outcomes, if there are others
	placeholder     error       // at the first fault whose name may stand for none
}

// A listedRun is a row that has an outcome.
type listedRun struct {
	test, fault, line int32
	failed            bool
}

func (t *outcomeTable) readList() error {
	if t.Rows != "" {
		return t.rows.HeaderErrorf("--rows is for a matrix, but this table has a column of tests and a column of faults")
	}
	l := &outcomeList{outcomeTable: t, outcomes: otherColumn{ofFault: map[int32]int{}}}
	for _, column := range t.otherColumns() {
		if t.rows.Header[column] != "" || column > min(t.test, t.fault) { // unlike the row numbers of R and pandas
			l.others = append(l.others, &otherColumn{column: column, ofFault: map[int32]int{}, ofTest: map[int32]int{}})
		}
	}
	for t.rows.Next() {
		if l.count++; !t.skip() {
			if err := l.addRow(); err != nil {
				return err
			}
		}
		if limit := cmp.Or(t.Exceeded(), TooManyRows(l.count, len(t.Tests()), len(t.Faults()))); limit != "" {
			return t.rows.Errorf("%s", limit)
		}
	}
	if err := cmp.Or(t.rows.Err(), l.checkOthers(), l.contradiction(), l.checkJoinedFaults(), t.checkLetterCase()); err != nil {
		return err
	}
	return l.finish()
}

func (l *outcomeList) finish() error {
	failuresOnly := l.outcome < 0 && l.declared == 0
	if failuresOnly && l.count > 0 && l.count == len(l.Tests()) && allOutcomes(l.Faults()) && l.FaultColumn == "" {
		return l.rows.HeaderErrorf("column %q may hold one fault's outcomes or the names of faults: rename it, or name it with --fault-column", l.rows.Header[l.fault])
	}
	if failuresOnly && l.placeholder != nil {
		return l.placeholder
	}
	for _, other := range l.others {
		l.ignored = append(l.ignored, other.column)
	}
	switch {
	case l.stored && len(l.ignored) == 0:
	case l.outcome < 0:
		l.noteColumns("tests", "each row with both is a failure")
	default:
		l.noteColumns("tests", "a pair that is not listed is a pass")
		if l.flags {
			l.notef("in column %q, 1, true and yes are failures (see --fail and --pass)", l.rows.Header[l.outcome])
		}
	}
	if failuresOnly && !l.stored {
		l.notef("every test listed reveals a fault, so faults will seem easier to find if others were run: list each of those with an empty fault")
	}
	return nil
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

func (l *outcomeList) addRow() (err error) {
	row, test, fault := l.rows.Row(), int32(-1), int32(-1)
	if l.outcome < 0 {
		if err := l.checkTotal(row[l.test], row[l.fault]); err != nil {
			return err
		}
	}
	if row[l.test] != "" {
		if test, err = l.addTest(); err != nil {
			return err
		}
	}
	if row[l.fault] != "" {
		if fault = l.Fault(unguarded(row[l.fault])); int(fault) == len(l.faultLines) {
			l.faultLines = append(l.faultLines, l.rows.Line())
			if err := l.checkNewFault(row[l.fault]); err != nil {
				return err
			}
		}
	}
	if test < 0 || fault < 0 {
		if l.declared++; l.outcome >= 0 && row[l.outcome] != "" {
			return l.rows.Errorf("the row has an outcome but lacks its test or its fault")
		}
		return nil
	}
	for _, other := range l.others {
		other.add(row[other.column], test, fault)
	}
	failed := true
	if l.outcome >= 0 {
		var known bool
		if failed, known = l.readOutcome(row[l.outcome]); !known {
			return l.notAnOutcome(l.outcome)
		}
		if len(l.runs) == 0 {
			if err := l.checkFirstOutcome(row[l.outcome]); err != nil {
				return err
			}
		}
		if len(l.others) > 0 {
			l.outcomes.add(row[l.outcome], test, fault)
		}
		l.runs = append(l.runs, listedRun{test, fault, int32(l.rows.Line()), failed})
	}
	if failed {
		l.Reveal(test, fault)
	}
	return nil
}

// checkFirstOutcome refuses 1 and true where the column's name makes them a pass.
func (l *outcomeList) checkFirstOutcome(cell string) error {
	_, isFlag := table.Flag(cell)
	l.flags = isFlag && len(l.Fail)+len(l.Pass) == 0
	name := l.rows.Header[l.outcome]
	if failed, isVerdict := table.Verdict(name); l.flags && isVerdict && !failed {
		return l.rows.Errorf("%q in column %q may be a pass or a failure: say which with --fail and --pass, as in --fail 0 --pass 1", cell, name)
	}
	return nil
}

// checkJoinedFaults refuses a fault such as "a;b" that seems to be several.
func (l *outcomeList) checkJoinedFaults() error {
	for fault, name := range l.Faults() {
		if !l.stored && l.faults.listed(name) != nil && !l.kept(name) {
			return input.Errorf(l.rows.File(), l.faultLines[fault], "%q may list several faults: give each its own row or, if it is one, pass --keep %[1]q", name)
		}
	}
	return nil
}

// checkNewFault refuses a cell, in a list of failures, that may not be one fault.
func (l *outcomeList) checkNewFault(fault string) error {
	if l.outcome >= 0 {
		return nil
	}
	if l.placeholder == nil && (table.IsMissing(fault) || fault == "-" || strings.EqualFold(fault, "none")) && !l.kept(fault) {
		l.placeholder = l.rows.Errorf("%q may be a fault or mean none: leave the cell empty for a test that reveals none", fault)
	}
	column := l.rows.Header[l.fault]
	if last := column[len(column)-1]; (last == 's' || last == 'S') && strings.ContainsAny(fault, ",;| ") {
		return l.rows.Errorf("%.40q may list several faults: give each its own row or, if it is one, name the column fault", fault)
	}
	return nil
}

// checkTotal refuses a row that counts the failures above it.
func (l *outcomeList) checkTotal(test, fault string) error {
	if above := l.count - 1 - l.declared - l.skipped; above > 1 && fault != "" && fault[0] <= '9' && fault == strconv.Itoa(above) && !l.kept(test) {
		if table.IsSummary(test) || table.Pattern(l.Faults()[0]) != "#" && table.Pattern(test) != table.Pattern(l.Tests()[0]) {
			return l.rows.Errorf("the row %q is the sum of the others: leave it out with --skip-row %[1]q or, if it is a test, pass --keep %[1]q", test)
		}
	}
	return nil
}

// contradiction finds a test that both passes and fails on one fault.
func (l *outcomeList) contradiction() error {
	slices.SortFunc(l.runs, func(x, y listedRun) int {
		return cmp.Or(cmp.Compare(x.test, y.test), cmp.Compare(x.fault, y.fault), cmp.Compare(x.line, y.line))
	})
	for i := 1; i < len(l.runs); i++ {
		if x, y := l.runs[i-1], l.runs[i]; x.test == y.test && x.fault == y.fault && x.failed != y.failed {
			return input.Errorf(l.rows.File(), int(y.line), "test %q has another outcome for fault %q on line %d",
				l.Tests()[y.test], l.Faults()[y.fault], x.line)
		}
	}
	return nil
}

// maxOutcomes is the most values that a column of outcomes is expected to have.
const maxOutcomes = 8

// An otherColumn is a column of a list that has no role, as far as it was read.
type otherColumn struct {
	column, rows    int
	values          []string      // distinct, up to one more than maxOutcomes
	ofTest, ofFault map[int32]int // the value of each; nil once one has two
	zero, words     bool          // whether a cell is 0, and whether one is no whole number
}

func (c *otherColumn) add(cell string, test, fault int32) {
	c.rows++
	c.zero, c.words = c.zero || cell == "0", c.words || strings.Trim(cell, "-0123456789") != ""
	if len(c.values) > maxOutcomes {
		return
	}
	value := slices.Index(c.values, cell)
	if value < 0 {
		value, c.values = len(c.values), append(c.values, cell)
	}
	record := func(of map[int32]int, key int32) map[int32]int {
		if old, seen := of[key]; of == nil || seen && old != value {
			return nil
		}
		of[key] = value
		return of
	}
	c.ofTest, c.ofFault = record(c.ofTest, test), record(c.ofFault, fault)
}

// mayHoldOutcomes is true of a column with a few values, unless it is seen to
// describe the test or the fault, as a mutant's operator does. It is also true
// of whole numbers of which some are 0, such as counts of failed assertions.
func (c *otherColumn) mayHoldOutcomes() bool {
	const evidence = 4 // rows that repeat a test or fault, and its value
	describes := func(of map[int32]int) bool { return of != nil && c.rows-len(of) >= evidence }
	switch n := len(c.values); {
	case c.hasPass():
		return true
	case n > maxOutcomes:
		return c.zero && !c.words && c.ofTest == nil
	case n > 2:
		short := !slices.ContainsFunc(c.values, func(value string) bool { return len(value) > 2 })
		return (n < c.rows || c.zero || c.words && short) && !describes(c.ofTest) && !describes(c.ofFault)
	default:
		return n == 2 || n == 1 && c.zero
	}
}

func (c *otherColumn) hasPass() bool {
	return slices.ContainsFunc(c.values, func(value string) bool { failed, ok := table.Verdict(value); return ok && !failed })
}

// checkOthers refuses a column without a role that may say that a test passed.
func (l *outcomeList) checkOthers() error {
	if l.OutcomeColumn != "" || l.outcome >= 0 && table.Key(l.rows.Header[l.outcome]) == outcomeColumns[0] {
		return nil
	}
	// A list of every pair is one of runs, not of failures. A status that is the same
	// in all of a mutant's rows may be the mutant's, not the test's.
	tests, faults := len(l.Tests()), len(l.Faults())
	lacksOutcomes := l.outcome < 0 || l.outcomes.ofFault != nil && l.outcomes.rows > faults
	for _, other := range l.others {
		everyPair := l.outcome < 0 && min(tests, faults) > 1 && other.rows >= tests*faults
		if everyPair || other.hasPass() || lacksOutcomes && other.mayHoldOutcomes() && (l.outcome < 0 || other.ofFault == nil) {
			return l.rows.HeaderErrorf("column %q may hold outcomes (%.60s): if it does, pass --outcome-column %[1]q, and any unusual words with --fail and --pass; if not, pass --ignore %[1]q",
				l.rows.Header[other.column], strings.Join(other.values, ", "))
		}
	}
	return nil
}

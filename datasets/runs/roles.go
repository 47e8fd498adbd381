package runs

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"onoff/internal/table"
)

// treatments returns a column of values for each treatment.
func (s *sheet) treatments() ([]*column, error) {
	labels, measures, err := s.sortColumns()
	if err != nil {
		return nil, err
	}
	groups := slices.DeleteFunc(slices.Clone(labels), func(c *column) bool { return !c.groups() })
	identified := slices.ContainsFunc(labels, func(c *column) bool { return c.isText() && c.distinct() == len(s.lines) })
	withoutCounters := slices.DeleteFunc(slices.Clone(measures), func(c *column) bool { return table.Counts(c.numbers) > 1 && c != measures[len(measures)-1] })
	switch {
	case s.By != "" || s.Value != "" || len(s.PairBy) > 0 || len(groups) > 0 && len(withoutCounters) == 1:
		return s.longTreatments(groups, withoutCounters)
	case len(s.Columns) > 0:
		chosen, err := s.find(s.columns, s.Columns...)
		others := slices.DeleteFunc(slices.Clone(s.columns), func(c *column) bool { return slices.Contains(chosen, c) || c.isMeasure() })
		return chosen, cmp.Or(err, s.checkLabels(others), s.checkNumbers(chosen...))
	case len(groups) > 0 && !identified && len(measures) > 1:
		return nil, s.errorf("column %q has values that repeat, so each row may be one observation: if so, choose what to compare with --value (%s); if the rows are runs, list the treatments with --columns",
			groups[0].name, listed(withoutCounters))
	}
	return s.wideTreatments(labels, measures)
}

// sortColumns parts the columns that name things from those that hold numbers.
func (s *sheet) sortColumns() (labels, measures []*column, err error) {
	for i, c := range s.columns {
		switch {
		case c.label || c.isText():
			labels = append(labels, c)
		case c.name != "":
			measures = append(measures, c)
		case c.distinct() > 0 && len(s.Columns) == 0:
			return nil, nil, s.errorf("column %d has no name", i+1)
		}
	}
	return labels, measures, nil
}

// isText is true of a column that is nearly all words. It is false of 12% and
// 1.5s, which are values, wrongly written.
func (c *column) isText() bool {
	if c.firstWord() < 0 {
		return false
	}
	names, values := 0, 0
	for row := range c.numbers {
		switch text := c.text(row); {
		case text == "":
		case strings.IndexByte("0123456789+-.<>", text[0]) >= 0:
			values++
		default:
			names++
		}
	}
	return names > 3*values
}

// codes numbers a column's values as they first occur; an undefined one is NaN.
func (c *column) codes() (codes []float64, distinct int) {
	seen := map[string]float64{"": math.NaN()}
	for row := range c.numbers {
		text := c.text(row)
		if _, known := seen[text]; !known {
			seen[text] = float64(len(seen) - 1)
		}
		codes = append(codes, seen[text])
	}
	return codes, len(seen) - 1
}

func (c *column) distinct() int {
	_, n := c.codes()
	return n
}

// groups reports whether a column of words may name the treatments of a long table.
func (c *column) groups() bool {
	if c.label {
		return false
	}
	codes, n := c.codes()
	return n > 1 && n < len(slices.DeleteFunc(codes, math.IsNaN))
}

// labelNames may each be followed by a word for a number, which may also stand
// alone. They cover what values cannot show, such as a column of random seeds.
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

// wideTreatments takes each column of numbers for a treatment, but for those
// that count the runs or sum up the others.
func (s *sheet) wideTreatments(labels, measures []*column) (_ []*column, err error) {
	const enoughToCount = 4
	for len(measures) > 2 && table.Counts(measures[0].numbers) >= enoughToCount && step(measures[len(measures)-1].numbers) != 1 {
		labels, measures = append(labels, measures[0]), measures[1:]
	}
	if err := cmp.Or(s.checkLabels(labels), s.checkNumbers(measures...), s.checkHeader(measures)); err != nil {
		return nil, err
	}
	for _, c := range labels {
		if c.name != "" {
			s.notef("Column %q labels the runs, and is left out.", c.name)
		}
	}
	if measures, err = s.dropSummaryColumns(measures); err != nil {
		return nil, err
	}
	for i, c := range measures {
		if what := c.otherRole(measures, i == 0, len(labels) > 0); what != "" {
			return nil, s.errorf("column %q %s, so it may be no treatment: leave it out with --ignore %[1]q, or list the treatments with --columns", c.name, what)
		}
	}
	s.notef("The treatments are the columns %s.", listed(measures))
	return measures, nil
}

func (s *sheet) checkHeader(measures []*column) error {
	all := func(is func(name string) bool) bool {
		return len(measures) > 1 && !slices.ContainsFunc(measures, func(c *column) bool { return !is(c.name) })
	}
	isValue := func(name string) bool {
		return table.IsMissing(name) || strings.Trim(name, "0123456789+-.,eE") == "" && strings.ContainsAny(name, "0123456789")
	}
	isRun := func(name string) bool {
		stem := strings.TrimRight(name, "0123456789")
		return stem != name && slices.Contains([]string{"run", "seed", "fold", "split", "trial", "rep", "repetition"}, table.Key(stem))
	}
	switch {
	case all(isValue):
		return s.errorf("this row holds numbers: add a header above it or, if they are the treatments' names, list them with --columns")
	case all(isRun):
		return s.errorf("the columns seem to be runs: give each treatment a column and each run a row or, if they are the treatments, list them with --columns")
	}
	return nil
}

// otherRole says how a column's values are unlike a measure's, or returns "".
func (c *column) otherRole(all []*column, first, labelled bool) string {
	const enough = 6 // rows, below which any pattern may be chance
	n := len(c.numbers)
	if step(all[len(all)-1].numbers) != 0 && step(all[0].numbers) == step(all[len(all)-1].numbers) {
		return "" // all rise alike, as in a made-up example
	}
	if len(all) > 2 && table.Counts(c.numbers) > 2 {
		return "only counts upwards"
	}
	const ownNumbers = "gives each row its own whole number, like a counter or a seed"
	numbered := c.numbersRuns(all, first && !labelled)
	if n < enough {
		if numbered {
			return ownNumbers
		}
		return ""
	}
	isFlag := func(v float64) bool { return v == 0 || v == 1 }
	if table.Counts(c.numbers) > 2 || table.NumbersRows(c.numbers) || first && step(c.numbers) >= 1 && step(all[len(all)-1].numbers) == 0 {
		return "only counts upwards"
	}
	if numbered {
		return ownNumbers
	}
	if first && n < 100_000 {
		if codes, k := c.codes(); k > 0 && n >= 3*k && n%k == 0 && table.Counts(codes) == k && (n >= 5*k || labelled) {
			return "puts the rows in equal groups (for a row for each observation, use --by)"
		}
	}
	if !slices.ContainsFunc(c.numbers, func(v float64) bool { return !isFlag(v) }) && slices.Contains(c.numbers, 0) && slices.Contains(c.numbers, 1) &&
		!slices.ContainsFunc(all, func(other *column) bool { return other != c && slices.ContainsFunc(other.numbers, isFlag) }) {
		return "alone holds only 0 and 1, like an outcome"
	}
	return ""
}

// numbersRuns is true of distinct whole numbers that go in equal steps or are 1
// to n in any order. Where a label is expected, it is enough that they alone are
// in order, or alone are whole and are spread far wider than the other columns.
func (c *column) numbersRuns(all []*column, labelExpected bool) bool {
	n := len(c.numbers)
	alone := func(is func([]float64) bool) bool {
		return is(c.numbers) && !slices.ContainsFunc(all, func(other *column) bool { return other != c && is(other.numbers) })
	}
	if n < 4 || n < 6 && !labelExpected || !table.Whole(c.numbers) {
		return false
	}
	if alone(table.Ordered) && (step(c.numbers) != 0 && (n > 4 || alone(table.Whole)) || labelExpected && n > 7) {
		return true
	}
	oneToN := n > 6 && slices.Min(c.numbers) <= 1 && slices.Max(c.numbers)-slices.Min(c.numbers) == float64(n-1)
	spread := func(of *column) float64 { return floats.Max(of.numbers) - floats.Min(of.numbers) }
	seeds := labelExpected && n > 4 && alone(table.Whole) &&
		!slices.ContainsFunc(all, func(other *column) bool { return other != c && 20*spread(other) > spread(c) })
	return (oneToN || seeds) && c.distinct() == n
}

// step returns the difference between each value and the next, or 0 if it varies.
func step(values []float64) float64 {
	for i := 2; i < len(values); i++ {
		if values[i]-values[i-1] != values[1]-values[0] {
			return 0
		}
	}
	if len(values) < 3 {
		return 0
	}
	return values[1] - values[0]
}

// dropSummaryColumns finds the first column that sums up all those before it.
// It leaves that out if it is their mean and only further summaries follow.
// Anything less plain is for the user to settle.
func (s *sheet) dropSummaryColumns(columns []*column) ([]*column, error) {
	for k := 2; k < len(columns); k++ {
		first, found := summaryOf(columns[k], columns[:k])
		if !found || !first.Certain() && !table.IsSummary(columns[k].name) {
			continue
		}
		for _, c := range columns[k:] {
			summary, found := summaryOf(c, columns[:k])
			if !found || first.Name != table.Mean {
				return nil, s.summaryError(columns[k], first)
			}
			s.notef("Column %q is the %s of the treatments, and is left out. To compare it too, list it with --columns.", c.name, summary.Name)
		}
		return columns[:k], nil
	}
	for i, c := range columns { // amid the others, a mean may be chance, as of evenly spaced settings
		if len(columns) > 2 && (i == 0 || table.IsSummary(c.name)) {
			summary, found := summaryOf(c, slices.Delete(slices.Clone(columns), i, i+1))
			if found && summary.Certain() && !strings.HasSuffix(summary.Name, "difference") && summary.Name != "ratio" {
				return nil, s.summaryError(c, summary)
			}
		}
	}
	return columns, s.checkLastColumn(columns)
}

// checkLastColumn refuses a last column that is made from two of the others,
// as the gain of one treatment over a baseline is.
func (s *sheet) checkLastColumn(columns []*column) error {
	const mostColumns, enoughRows = 30, 100
	k := len(columns) - 1
	if k < 3 || k > mostColumns {
		return nil
	}
	last := &column{name: columns[k].name, numbers: columns[k].numbers[:min(len(columns[k].numbers), enoughRows)]}
	if last.distinct() < 3 {
		return nil
	}
	for i, a := range columns[:k] {
		for _, b := range columns[:i] {
			summary, found := table.Summarises(last.numbers, func(row int) []float64 { return []float64{a.numbers[row], b.numbers[row]} })
			if found && !summary.Selects && !strings.HasSuffix(summary.Name, table.Mean) && summary.Chance*float64(k*k) < 1e-4 {
				return s.summaryError(last, summary)
			}
		}
	}
	return nil
}

func (s *sheet) summaryError(c *column, summary table.Summary) error {
	return s.errorf("column %q is the %s of other columns: leave it out with --ignore %[1]q, or list the treatments with --columns", c.name, summary.Name)
}

// summaryOf does not take a treatment that equals another for their maximum or mean.
func summaryOf(c *column, others []*column) (table.Summary, bool) {
	var row []float64
	summary, found := table.Summarises(c.numbers, func(i int) []float64 {
		row = row[:0]
		for _, other := range others {
			row = append(row, other.numbers[i])
		}
		return row
	})
	same := func(a, b float64) bool { return a == b || math.IsNaN(a) || math.IsNaN(b) }
	twin := func(other *column) bool { return slices.EqualFunc(c.numbers, other.numbers, same) }
	return summary, found && (table.IsSummary(c.name) || !summary.Selects && !slices.ContainsFunc(others, twin) || summary.Selects && selectsFromAll(c, others))
}

// selectsFromAll reports whether a column takes its values from different
// others, and they vary too much for those to be ties by chance.
func selectsFromAll(c *column, others []*column) bool {
	return len(c.numbers) >= 6 && 2*c.distinct() > len(c.numbers) &&
		!slices.ContainsFunc(others, func(other *column) bool { return slices.Equal(c.numbers, other.numbers) })
}

// dropSummaryRows leaves out the last rows if each is a statistic of those above.
// It refuses such a row amid the runs, and a last one that may be so by accident.
func (s *sheet) dropSummaryRows() error {
	const most = 10 // summary rows
	n := len(s.lines)
	for start := max(2, n-most); start < n && !s.AllRows; start++ {
		var summaries []table.Summary
		chance := 1.0 // that the rows are runs
		for row := start; row < n; row++ {
			summary, odd, found := s.summaryRow(row, start)
			if !found {
				break
			}
			if summaries = append(summaries, summary); odd {
				chance = 0
			} else if start > 2 && !summary.Selects {
				chance = min(chance, summary.Chance)
			} else if start > 4 && summary.Chance < 1e-4 && s.fewTies(start) {
				chance = min(chance, 1e-4) // a run may repeat another's values, so this is never proof
			}
		}
		last, proven := start+len(summaries) == n, chance < 1e-5
		if !proven && !(last && chance < 1e-3) {
			continue
		}
		if !proven || !last {
			return s.rowErrorf(start, "the row seems to be the %s of those above it: remove it or, if it is a run, pass --all-rows", summaries[0].Name)
		}
		for i, summary := range summaries {
			s.notef("Line %d is the %s of the runs, and is left out. To count it as a run, pass --all-rows.", s.lines[start+i], summary.Name)
		}
		for _, c := range s.columns {
			c.numbers = c.numbers[:start]
		}
		s.lines = s.lines[:start]
		break
	}
	return s.checkFirstRow()
}

// fewTies reports whether, in each column, nearly all of the first rows differ.
func (s *sheet) fewTies(rows int) bool {
	rows = min(rows, 100)
	return !slices.ContainsFunc(s.columns, func(c *column) bool {
		return c.isMeasure() && 5*(&column{numbers: c.numbers[:rows]}).distinct() < 4*rows
	})
}

// checkFirstRow refuses a first row that is the mean or the sum of those below.
func (s *sheet) checkFirstRow() error {
	if len(s.lines) < 5 || s.AllRows {
		return nil
	}
	var values []float64
	measures := slices.DeleteFunc(slices.Clone(s.columns), func(c *column) bool { return !c.isMeasure() })
	for _, c := range measures {
		values = append(values, c.numbers[0])
	}
	summary, found := table.Summarises(values, func(i int) []float64 { return slices.Clone(measures[i].numbers[1:]) })
	if found && summary.Chance < 1e-4 && (summary.Name == table.Mean || summary.Name == table.Sum) && s.fewTies(len(s.lines)) {
		return s.rowErrorf(0, "the row seems to be the %s of those below it: remove it or, if it is a run, pass --all-rows", summary.Name)
	}
	return nil
}

// summaryRow compares a row with the first runs rows. It also reports whether
// the row's label stands out from theirs. One that goes on with their series
// shows that it is a run.
func (s *sheet) summaryRow(row, runs int) (summary table.Summary, odd, found bool) {
	var values []float64
	var measures []*column
	for i, c := range s.columns {
		counts := i == 0 && table.Counts(c.numbers[:runs]) == runs && (runs > 3 || c.isWord(row))
		if c.isMeasure() && !(counts && math.IsNaN(c.numbers[row])) {
			values, measures = append(values, c.numbers[row]), append(measures, c)
			continue
		}
		pattern, own := table.Pattern(c.text(0)), c.text(row)
		series := pattern != "" && table.Pattern(c.text(runs/2)) == pattern && table.Pattern(c.text(runs-1)) == pattern && c.text(0) != c.text(runs-1)
		switch {
		case table.IsSummary(own), own == "" && c.text(runs-1) != "" && c.text(1) != "", series && table.Pattern(own) != pattern:
			odd = true
		case series && !strings.Contains(own, "."):
			return summary, false, false
		}
	}
	summary, found = table.Summarises(values, func(i int) []float64 { return slices.Clone(measures[i].numbers[:runs]) })
	return summary, odd, found
}

// checkLabels refuses a row that is labelled as a summary, although its values
// are no statistic of the rows above. A label that spans several rows, as a
// merged cell does, leaves the second row without one.
func (s *sheet) checkLabels(labels []*column) error {
	for _, c := range labels {
		for row := 0; row < len(s.lines) && !s.AllRows; row++ {
			if c.isWord(row) && table.IsSummary(c.text(row)) {
				return s.rowErrorf(row, "the row %q sums up the runs and is not one of them: remove it or, if it is one, pass --all-rows", c.text(row))
			}
		}
	}
	if len(labels) == 0 || labels[0] != s.columns[0] || s.AllRows {
		return nil
	}
	first, n := labels[0], len(s.lines)
	row := 0
	for row < n && first.text(row) != "" {
		row++
	}
	if row > 1 && row < n {
		return s.rowErrorf(row, "unlike those above, this row has no label, so it may sum them up: remove it, or label it")
	}
	if row = first.firstWord(); row >= 0 && table.Counts(slices.DeleteFunc(slices.Clone(first.numbers), math.IsNaN)) > 2 {
		return s.rowErrorf(row, "the row %q is not numbered like the others, so it may sum them up: remove it or, if it is a run, pass --all-rows", first.text(row))
	}
	return nil
}

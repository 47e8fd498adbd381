package runs

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"onoff/internal/table"
)

// longTreatments reads a table with a row for each observation. Unless flags
// name them, the treatments are in one of groups and the values in measures.
func (s *sheet) longTreatments(groups, measures []*column) ([]*column, error) {
	by, value, err := s.longRoles(groups, measures)
	if err != nil {
		return nil, err
	}
	keys, err := s.runKeys(by, value, measures)
	if err = cmp.Or(err, s.checkNumbers(value)); err != nil {
		return nil, err
	}
	treatments, treatmentOf, err := s.splitBy(by)
	if err != nil {
		return nil, err
	}
	s.notef("Each row is an observation: column %q names its treatment, and %q is compared.", by.name, value.name)
	if others := slices.DeleteFunc(slices.Clone(s.columns), func(c *column) bool {
		return c == by || c == value || c.name == "" || slices.Contains(keys, c)
	}); len(others) > 0 {
		s.notef("Columns that are left out: %s.", listed(others))
	}
	wide, err := s.pivot(treatments, treatmentOf, keys, value)
	switch {
	case err == nil:
		s.notef("Rows with the same %s are one run.", listed(keys))
		return s.fromPivot(wide, len(keys))
	case s.Paired:
		return nil, err
	}
	for _, c := range treatments {
		c.numbers = nil
	}
	for row, t := range treatmentOf {
		treatments[t].numbers = append(treatments[t].numbers, value.numbers[row])
	}
	if len(keys) > 0 {
		s.notef("The test is not paired, so %s plays no part.", listed(keys))
	}
	if len(s.Columns) > 0 {
		treatments, err = s.find(treatments, s.Columns...)
		return treatments, cmp.Or(err, s.checkLabels(keys))
	}
	return treatments, s.checkLabels(keys)
}

// fromPivot treats the summaries of a long table as those of a wide one.
func (s *sheet) fromPivot(wide *sheet, keys int) (treatments []*column, err error) {
	if err := cmp.Or(wide.dropSummaryRows(), wide.checkLabels(wide.columns[:keys])); err != nil {
		return nil, err
	}
	if len(s.Columns) > 0 {
		treatments, err = s.find(wide.columns[keys:], s.Columns...)
	} else {
		treatments, err = wide.dropSummaryColumns(wide.columns[keys:])
	}
	s.notes = append(s.notes, wide.notes...)
	return treatments, err
}

// longRoles takes, of several groupings, the first if it also has the fewest
// values: a study mostly has fewer treatments than subjects.
func (s *sheet) longRoles(groups, measures []*column) (by, value *column, err error) {
	if s.By != "" {
		groups, err = s.find(s.columns, s.By)
	}
	if s.Value != "" && err == nil {
		measures, err = s.find(s.columns, s.Value)
	}
	switch {
	case err != nil:
		return nil, nil, err
	case len(groups) == 0:
		return nil, nil, s.errorf("name the column of treatments with --by")
	case slices.ContainsFunc(groups[1:], func(c *column) bool { return c.distinct() <= groups[0].distinct() }):
		return nil, nil, s.errorf("any of the columns %s may name the treatments: choose one with --by", listed(groups))
	case len(measures) == 0 || measures[0] == groups[0]:
		return nil, nil, s.errorf("name the column of numbers to compare with --value")
	case len(measures) > 1:
		return nil, nil, s.errorf("any of the columns %s may be compared: choose one with --value", listed(measures))
	}
	return groups[0], measures[0], nil
}

// runKeys returns the columns that say which run a row is: the labels and
// counters, but for those that number the rows or only describe the treatment.
func (s *sheet) runKeys(by, value *column, measures []*column) (keys []*column, err error) {
	if len(s.PairBy) > 0 {
		return s.find(s.columns, s.PairBy...)
	}
	treatmentOf, _ := by.codes()
	for _, c := range s.columns {
		if c == by || c == value || !c.label && !c.isText() && (slices.Contains(measures, c) || table.Counts(c.numbers) == 0) {
			continue
		}
		ofTreatment, varies := map[float64]string{}, false
		for row, t := range treatmentOf {
			if old, seen := ofTreatment[t]; seen && old != c.text(row) {
				varies = true
				break
			}
			ofTreatment[t] = c.text(row)
		}
		if varies && c.distinct() < len(s.lines) {
			keys = append(keys, c)
		}
	}
	return keys, nil
}

// splitBy returns an empty column for each treatment, and each row's.
func (s *sheet) splitBy(by *column) (treatments []*column, treatmentOf []int, err error) {
	index := map[string]int{}
	for row := range s.lines {
		name := by.text(row)
		key := strings.ToLower(norm.NFKC.String(name))
		t, known := index[key]
		switch {
		case name == "":
			return nil, nil, s.rowErrorf(row, "the cell in column %q is empty: name the treatment in every row", by.name)
		case known && treatments[t].name != name:
			return nil, nil, s.rowErrorf(row, "%q differs only in letter case or encoding from %q: write them alike or, if they are two, rename one", name, treatments[t].name)
		case !known && len(treatments) == MaxTreatments:
			return nil, nil, s.rowErrorf(row, "column %q names more than the limit of %d treatments", by.name, MaxTreatments)
		case !known:
			t = len(treatments)
			index[key], treatments = t, append(treatments, &column{name: name})
		}
		treatmentOf = append(treatmentOf, t)
	}
	return treatments, treatmentOf, nil
}

// pivot returns the wide form of the table: the keys, then the treatments.
// Unless the test is paired, it fails if a treatment lacks a run.
func (s *sheet) pivot(treatments []*column, treatmentOf []int, keys []*column, value *column) (*sheet, error) {
	if len(keys) == 0 {
		return nil, s.errorf("no column says which rows are one run, and their order is no proof: name such a column with --pair-by")
	}
	wide := &sheet{Options: s.Options, path: s.path, headerLine: s.headerLine}
	for _, key := range keys {
		wide.columns = append(wide.columns, &column{name: key.name, label: true})
	}
	runs, rowOf := map[string]int{}, make([][]int32, len(treatments)) // by treatment and run, from 1
	for row, t := range treatmentOf {
		id := ""
		for _, key := range keys {
			id += key.text(row) + "\x00"
		}
		run, known := runs[id]
		if !known {
			run = len(runs)
			runs[id], wide.lines = run, append(wide.lines, s.lines[row])
			if len(runs)*len(treatments) > MaxValues {
				return nil, s.rowErrorf(row, "the runs times the treatments are more than %d values", MaxValues)
			}
			for i, c := range wide.columns {
				c.numbers, c.texts = append(c.numbers, keys[i].numbers[row]), append(c.texts, keys[i].text(row))
			}
			for t, c := range treatments {
				c.numbers, rowOf[t] = append(c.numbers, math.NaN()), append(rowOf[t], 0)
			}
		}
		if first := rowOf[t][run]; first > 0 {
			return nil, s.rowErrorf(row, "the row has the same treatment and %s as line %d: name the columns that tell runs apart with --pair-by", listed(keys), s.lines[first-1])
		}
		rowOf[t][run], treatments[t].numbers[run] = int32(row+1), value.numbers[row]
	}
	if complete := len(s.lines) == len(runs)*len(treatments); !complete && (!s.Paired || len(runs) == len(s.lines)) {
		return nil, s.errorf("no two rows have the same %s: name the columns that pair them with --pair-by", listed(keys))
	}
	wide.columns = append(wide.columns, treatments...)
	return wide, nil
}

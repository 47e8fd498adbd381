package datasets

import (
	"slices"
	"strings"

	"onoff/internal/input"
	"onoff/internal/table"
)

// doubtMatrix refuses a matrix that reads well but more likely means something
// else. A test or fault may well be named sum, so a total must also add up.
func doubtMatrix(m *roster, rows *table.Reader, ids int) error {
	lastTest, lastFault := len(m.Tests())-1, len(m.Faults())-1
	switch {
	case firstColumn(rows, testColumns) != ids && m.seemsTransposed():
		return transposedError(rows)
	case lastTest > 1 && table.IsTotal(m.Tests()[lastTest]) && m.lastRowAddsUp():
		return totalRowError(m.file, m.lines[lastTest], m.Tests()[lastTest])
	case lastFault > 1 && table.IsTotal(m.Faults()[lastFault]) && m.lastColumnAddsUp():
		return rows.HeaderErrorf("column %q is the sum of the others: remove it or, if it is a fault, rename it", m.Faults()[lastFault])
	}
	return nil
}

func transposedError(rows *table.Reader) error {
	return rows.HeaderErrorf("the rows seem to be faults: a matrix has a row for each test, and a first column named test")
}

func totalRowError(file string, line int, label string) error {
	return input.Errorf(file, line, "the row %q is the sum of the others: remove it or, if it is a test, rename it", label)
}

func (b *Builder) seemsTransposed() bool {
	return !slices.ContainsFunc(b.Faults(), func(name string) bool { return !namedAsTest(name) }) &&
		!slices.ContainsFunc(b.Tests(), namedAsTest)
}

// namedAsTest is true of t1, TC_2 and testAdd.
func namedAsTest(name string) bool {
	key := table.Key(name)
	stem := strings.TrimRight(key, "0123456789")
	return strings.Contains(key, "test") || stem != key && (stem == "t" || stem == "tc")
}

func (b *Builder) lastRowAddsUp() bool {
	last := len(b.Tests()) - 1
	others := slices.Concat(b.reveals[:last]...)
	slices.Sort(others)
	return slices.Equal(others, b.reveals[last])
}

func (b *Builder) lastColumnAddsUp() bool {
	last := int32(len(b.Faults()) - 1)
	return !slices.ContainsFunc(b.reveals, func(faults []int32) bool {
		return len(faults) > 0 && (len(faults) != 2 || faults[1] != last)
	})
}

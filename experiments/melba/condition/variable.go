package condition

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/types"

	"onoff/experiments/melba/partition"
)

type kind int

const (
	unknown kind = iota
	number
	text
	boolean
)

// exactLimit is the size below which a float64 holds every whole number.
const exactLimit = 1 << 53

// A variable is a column, or a value computed from columns.
type variable struct {
	column   *partition.Column // nil for a value
	sources  []*partition.Column
	computed []any // Expr's own representation of a value

	kind     kind
	guessed  bool      // from the cells, since the conditions do not show the kind
	optional bool      // a cell may be empty
	empty    any       // what Expr gets for such a cell: nil or ""
	whole    bool      // all numbers are integers
	largest  float64   // magnitude, or length of text
	numbers  []float64 // of a number, or 0 and 1 of a boolean
}

func (v *variable) exprType() types.Type {
	switch {
	case v.optional || v.kind == unknown:
		return types.Any
	case v.kind == text:
		return types.String
	case v.kind == boolean:
		return types.Bool
	case v.whole:
		return types.Int
	}
	return types.Float64
}

// at returns a test's value as Expr takes it.
func (v *variable) at(row int) any {
	if v.column == nil {
		return v.computed[row]
	}
	cell := v.column.Cell(row)
	switch {
	case v.optional && len(cell) == 0:
		return v.empty
	case v.kind == text:
		return string(cell)
	case v.kind == boolean:
		return v.numbers[row] != 0
	case !v.whole:
		return v.numbers[row]
	case math.Abs(v.numbers[row]) >= exactLimit:
		whole, _ := strconv.Atoi(string(cell)) // checked by fits
		return whole
	}
	return int(v.numbers[row])
}

// load checks that every cell of a column is of the variable's kind.
func (s *Scope) load(v *variable, needsWhole bool) error {
	if v.kind == text {
		for row := range s.suite.Len() {
			v.largest = max(v.largest, float64(len(v.column.Cell(row))))
		}
		return nil
	}
	v.numbers, v.whole = v.column.Numbers, true
	wanted := "a number"
	if v.kind == boolean {
		v.numbers, wanted = truths(v.column), "true or false"
	} else if needsWhole {
		wanted = "a whole number"
	}
	for row, value := range v.numbers {
		cell := v.column.Cell(row)
		if v.optional && len(cell) == 0 {
			continue
		}
		whole := fits(value, cell)
		if math.IsNaN(value) || needsWhole && !whole {
			return s.suite.Errorf(row, "%.40q in column %q is not %s, which the conditions of %s need%s",
				cell, v.column.Name, wanted, s.spec.File, v.advice(cell))
		}
		v.whole, v.largest = v.whole && whole, max(v.largest, math.Abs(value))
	}
	return nil
}

func (v *variable) advice(cell []byte) string {
	switch {
	case len(cell) == 0:
		return `: fill it in, or give empty cells a choice that compares the column with ""`
	case v.guessed:
		return fmt.Sprintf(`: mend it or, if the column is text, put %q = "text" under [columns]`, v.column.Name)
	case v.kind == number && bytes.ContainsAny(cell, ",."):
		return ": write numbers as 1234.5"
	}
	return ""
}

// guess returns the kind of columns that are only compared with each other.
func (s *Scope) guess(names []string) kind {
	var numbers, booleans, others int
	for _, name := range names {
		column := s.variables[name].column
		for row, value := range column.Numbers {
			switch cell := column.Cell(row); {
			case !math.IsNaN(value):
				numbers++
			case bytes.EqualFold(cell, []byte("true")) || bytes.EqualFold(cell, []byte("false")):
				booleans++
			case len(cell) > 0:
				others++
			}
		}
	}
	switch {
	case numbers >= booleans+others:
		return number
	case numbers+others == 0:
		return boolean
	}
	return text
}

// fits reports whether a cell is an integer that Expr can hold.
func fits(value float64, cell []byte) bool {
	if math.Abs(value) < exactLimit {
		return value == math.Trunc(value)
	}
	_, err := strconv.Atoi(string(cell))
	return err == nil
}

func truths(column *partition.Column) []float64 {
	values := make([]float64, len(column.Numbers))
	for row := range values {
		switch strings.ToLower(strings.TrimSpace(string(column.Cell(row)))) {
		case "true", "yes", "1":
			values[row] = 1
		case "false", "no", "0":
		default:
			values[row] = math.NaN()
		}
	}
	return values
}

// compute evaluates a named value for every test.
func (s *Scope) compute(value partition.Choice) error {
	e := s.parsed[value.When]
	run, err := s.program(e, false)
	if err != nil {
		return s.specError(e, err)
	}
	v := s.variables[value.Name]
	*v = variable{sources: s.appendColumns(nil, e), whole: true}
	v.computed, v.numbers = make([]any, s.suite.Len()), make([]float64, s.suite.Len())
	kinds := map[kind]bool{}
	for row := range v.computed {
		if v.computed[row], err = run(row); err != nil {
			return s.testError(row, e, err)
		}
		kinds[v.record(row)] = true
	}
	if v.kind = v.record(0); len(kinds) > 1 {
		v.kind = unknown
	}
	return nil
}

// record notes a computed value in numbers, and returns its kind.
func (v *variable) record(row int) kind {
	switch value := v.computed[row].(type) {
	case string:
		return text
	case bool:
		if value {
			v.numbers[row] = 1
		}
		return boolean
	case int:
		v.numbers[row] = float64(value)
	case float64:
		v.numbers[row], v.whole = value, false
	default:
		return unknown
	}
	v.largest = max(v.largest, math.Abs(v.numbers[row]))
	return number
}

func (s *Scope) testError(row int, e *expression, err error) error {
	return s.suite.Errorf(row, "%.200q (%s) fails on this test: %s", e.source, s.place(e), cause(err))
}

func (s *Scope) place(e *expression) string { return fmt.Sprintf("%s:%d", s.spec.File, e.line) }

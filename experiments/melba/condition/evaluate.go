package condition

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/types"
	"github.com/expr-lang/expr/vm"

	"onoff/experiments/melba/partition"
)

// An Evaluator evaluates expressions on one test at a time. It must not be
// shared between goroutines.
type Evaluator struct {
	scope   *Scope
	row     int
	env     map[string]any
	machine vm.VM
}

// Evaluator returns an evaluator that is at the suite's first test.
func (s *Scope) Evaluator() *Evaluator { return &Evaluator{scope: s, env: map[string]any{}} }

// At moves the evaluator to a test of the suite, and returns it.
func (ev *Evaluator) At(row int) *Evaluator {
	ev.row = row
	return ev
}

func (ev *Evaluator) run(e *expression) (any, error) {
	for _, v := range e.reads {
		ev.env[v.name] = v.at(ev.row)
	}
	return ev.machine.Run(e.program, ev.env)
}

// choose returns the index of the condition that the test meets, or their
// number if it meets none. Messages call the choices "of" something.
func (ev *Evaluator) choose(choices []partition.Choice, conditions []*expression, of string) (int32, error) {
	chosen := len(conditions)
	for i, e := range conditions {
		result, err := ev.run(e)
		met, isTruth := result.(bool)
		switch {
		case err != nil:
			return 0, ev.failure(e, err)
		case !isTruth:
			return 0, ev.failure(e, fmt.Errorf("it gives %v, not true or false", result))
		case met && chosen < i:
			return 0, ev.overlap(choices[chosen], choices[i], of)
		case met:
			chosen = i
		}
	}
	return int32(chosen), nil
}

func (ev *Evaluator) failure(e *expression, err error) error {
	s := ev.scope
	return s.suite.Errorf(ev.row, "%.200q (%s:%d) fails on this test: %s", e.source, s.spec.File, e.line, cause(err))
}

func (ev *Evaluator) overlap(first, second partition.Choice, of string) error {
	s, test := ev.scope, "this test"
	if s.suite.IDs != nil {
		test = fmt.Sprintf("test %q", s.suite.Name(ev.row))
	}
	return s.suite.Errorf(ev.row, "%s meets both %q (%s:%d) and %q (line %d) of %s; they must exclude each other",
		test, first.Name, s.spec.File, first.Line, second.Name, second.Line, of)
}

// Choose returns, for each test, the index of the choice that it meets, or
// len(choices) if it meets none. Messages call the choices "of" something.
func (s *Scope) Choose(choices []partition.Choice, of string) ([]int32, error) {
	return s.chooseAll(choices, s.conditions(choices), of)
}

// chooseAll evaluates each distinct content of the columns once. On a suite of
// the paper's largest size, that is some ten times as fast.
func (s *Scope) chooseAll(choices []partition.Choice, conditions []*expression, of string) ([]int32, error) {
	ev, columns := s.Evaluator(), s.Columns(choices)
	chosen, known := make([]int32, s.suite.Len()), map[string]int32{}
	var key []byte
	for row := range chosen {
		key = key[:0]
		for _, column := range columns {
			cell := column.Cell(row)
			key = append(binary.AppendUvarint(key, uint64(len(cell))), cell...)
		}
		choice, seen := known[string(key)]
		if !seen {
			var err error
			if choice, err = ev.At(row).choose(choices, conditions, of); err != nil {
				return nil, err
			}
			known[string(key)] = choice
		}
		chosen[row] = choice
	}
	return chosen, nil
}

// compute evaluates a named value for every test. Its type is the one that
// all results have or, in an empty suite, the one that Expr can tell from the formula.
func (s *Scope) compute(value partition.Choice) (err error) {
	v, ev := s.variables[value.Name], s.Evaluator()
	if err := s.compile(v.formula, false); err != nil {
		return s.specError(v.formula, err)
	}
	v.computed = make([]any, s.suite.Len())
	seen := map[reflect.Type]bool{}
	for row := range v.computed {
		if v.computed[row], err = ev.At(row).run(v.formula); err != nil {
			return ev.failure(v.formula, err)
		}
		seen[reflect.TypeOf(v.computed[row])] = true
	}
	result := v.formula.program.Node().Type()
	if len(seen) == 1 {
		result = reflect.TypeOf(v.computed[0])
	}
	if result != nil && len(seen) <= 1 {
		v.kind = map[reflect.Kind]kind{reflect.Int: number, reflect.Float64: number, reflect.String: text, reflect.Bool: boolean}[result.Kind()]
		v.whole = result.Kind() == reflect.Int
	}
	return nil
}

// compile prepares an expression for Expr's virtual machine.
func (s *Scope) compile(e *expression, isCondition bool) (err error) {
	env := types.Map{}
	e.reads, e.isCondition = make([]*variable, len(e.names)), isCondition
	for i, name := range e.names {
		if e.reads[i] = s.variables[name]; e.reads[i] == nil {
			return fmt.Errorf("unknown name %s", name)
		}
		env[name] = e.reads[i].exprType()
	}
	options := slices.Concat([]expr.Option{expr.Env(env)}, checked("+", add), checked("-", subtract), checked("*", multiply))
	// These read the clock or the time zone files; nothing else in Expr reaches outside.
	for _, name := range []string{"now", "date", "timezone"} {
		options = append(options, expr.DisableBuiltin(name))
	}
	if isCondition {
		options = append(options, expr.AsBool())
	}
	e.program, err = expr.Compile(e.source, options...)
	return err
}

// part compiles a part of a condition. It returns nil if that means nothing
// alone, as where it reads the variable of a let.
func (s *Scope) part(source string) *expression {
	e, err := parse(source, 0)
	if err != nil || s.compile(e, false) != nil {
		return nil
	}
	return e
}

// checked replaces an operator on integers, which Expr lets wrap around.
// Suites test extreme values, and a wrapped sum would pick the wrong choice.
func checked(operator string, apply func(a, b int) (result int, exact bool)) []expr.Option {
	name := "checked" + operator
	function := func(operands ...any) (any, error) {
		result, exact := apply(operands[0].(int), operands[1].(int))
		if !exact {
			return nil, errors.New("the integer overflows 64 bits; compute with float(x)")
		}
		return result, nil
	}
	return []expr.Option{expr.Function(name, function, new(func(int, int) int)), expr.Operator(operator, name)}
}

func add(a, b int) (int, bool) { return a + b, (a+b > a) == (b > 0) }

func subtract(a, b int) (int, bool) { return a - b, (a-b < a) == (b > 0) }

func multiply(a, b int) (int, bool) {
	return a * b, a == 0 || a*b/a == b && (a != -1 || b != math.MinInt)
}

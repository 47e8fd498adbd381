package condition

import (
	"fmt"
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"

	"onoff/experiments/melba/partition"
)

// A Boundary is where two numbers that a category's conditions compare are equal.
type Boundary struct {
	Left, Right string
	// Gap returns Left - Right for a test, or NaN where that is undefined.
	// It must not be shared between goroutines.
	Gap func(row int) float64
}

func (b Boundary) String() string { return b.Left + " == " + b.Right }

func (b Boundary) joins(left, right ast.Node) bool {
	l, r := left.String(), right.String()
	return l == b.Left && r == b.Right || l == b.Right && r == b.Left
}

// Boundaries returns the boundaries in the conditions of a category's choices.
func (s *Scope) Boundaries(choices []partition.Choice) []Boundary {
	var found []Boundary
	consider := func(left, right ast.Node) {
		if slices.ContainsFunc(found, func(b Boundary) bool { return b.joins(left, right) }) {
			return
		}
		if gap := s.gap(left, right); gap != nil {
			found = append(found, Boundary{left.String(), right.String(), gap})
		}
	}
	for _, choice := range choices {
		walk(s.parsed[choice.When].root, func(node ast.Node) {
			n, ok := node.(*ast.BinaryNode)
			if !ok {
				return
			}
			if span, ok := n.Right.(*ast.BinaryNode); ok && n.Operator == "in" && span.Operator == ".." {
				consider(n.Left, span.Left)
				consider(n.Left, span.Right)
			} else if toggled(n.Operator) != "" || n.Operator == "==" || n.Operator == "!=" {
				consider(n.Left, n.Right)
			}
		})
	}
	return found
}

// gap returns nil unless the nodes are numbers that depend on the test alone.
func (s *Scope) gap(left, right ast.Node) func(row int) float64 {
	if direct := arithmetic("-", s.directTerm(left), s.directTerm(right)); direct.at != nil {
		return direct.at
	}
	run := s.standalone(fmt.Sprintf("(%s) - (%s)", left, right))
	if run == nil {
		return nil
	}
	return func(row int) float64 {
		switch gap := run(row).(type) {
		case int:
			return float64(gap)
		case float64:
			return gap
		}
		return math.NaN()
	}
}

// standalone compiles a part of a condition, or returns nil if it means nothing
// alone. The result is nil for the tests that the condition guards it against.
func (s *Scope) standalone(source string) func(row int) any {
	e, err := parse(source, 0)
	if err != nil || slices.ContainsFunc(e.names, func(name string) bool { return s.variables[name] == nil }) {
		return nil
	}
	run, err := s.program(e, false)
	if err != nil {
		return nil
	}
	return func(row int) any {
		result, _ := run(row)
		return result
	}
}

// toggled returns the comparison that differs only on its boundary, or "".
func toggled(operator string) string {
	switch operator {
	case "<", ">":
		return operator + "="
	case "<=", ">=":
		return operator[:1]
	}
	return ""
}

// Shift is Choose with the boundary on its other side: < for <=, >= for >,
// and the reverse. It returns nil if the choices would then overlap.
func (s *Scope) Shift(choices []partition.Choice, boundary Boundary) []int32 {
	conditions := make([]*expression, len(choices))
	for i, choice := range choices {
		e, _ := parse(choice.When, choice.Line) // a copy of what Bind parsed
		walk(e.root, func(node ast.Node) {
			if n, ok := node.(*ast.BinaryNode); ok && toggled(n.Operator) != "" && boundary.joins(n.Left, n.Right) {
				n.Operator = toggled(n.Operator)
			}
		})
		e.source, conditions[i] = e.root.String(), e
	}
	shifted, _ := s.choose(choices, conditions, "")
	return shifted
}

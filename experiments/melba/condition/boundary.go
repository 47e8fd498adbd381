package condition

import (
	"fmt"
	"math"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"github.com/expr-lang/expr/ast"

	"onoff/experiments/melba/partition"
)

// A Boundary is where two numbers that a category's conditions compare are equal.
type Boundary struct {
	Left, Right string
	difference  *expression
}

// Gap returns Left - Right for the evaluator's test, or NaN where that is
// undefined, as it is for a test that the condition guards it against.
func (b Boundary) Gap(ev *Evaluator) float64 {
	result, _ := ev.run(b.difference)
	switch gap := result.(type) {
	case int:
		return float64(gap)
	case float64:
		return gap
	}
	return math.NaN()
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
		if boundary, ok := s.boundary(left, right); ok {
			found = append(found, boundary)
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

// boundary is not ok unless the nodes may be numbers that depend on the test alone.
func (s *Scope) boundary(left, right ast.Node) (b Boundary, ok bool) {
	b = Boundary{left.String(), right.String(), s.part(fmt.Sprintf("(%s) - (%s)", left, right))}
	return b, b.difference != nil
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
		if conditions[i] = s.part(e.root.String()); conditions[i] == nil {
			return nil
		}
	}
	shifted, _ := s.chooseAll(choices, conditions, "")
	return shifted
}

// An Edge finds the boundary values that a test has, out of Count.
type Edge struct {
	Count int
	Find  func(ev *Evaluator, found func(value int))
}

// Edges returns the boundary values of the choices' conditions. Where two
// numbers are compared, these are a difference of -1, 0 and 1. Where text is
// matched, they are the characters at and next to the ends of each range.
func (s *Scope) Edges(choices []partition.Choice) []Edge {
	var edges []Edge
	for _, boundary := range s.Boundaries(choices) {
		edges = append(edges, Edge{3, func(ev *Evaluator, found func(int)) {
			if gap := boundary.Gap(ev); math.Abs(gap) == 1 || gap == 0 {
				found(int(gap) + 1)
			}
		}})
	}
	var texts []string
	ends := map[string][]rune{} // by the source of the text
	for _, choice := range choices {
		walk(s.parsed[choice.When].root, func(node ast.Node) {
			if n, ok := node.(*ast.BinaryNode); ok && n.Operator == "matches" {
				text := n.Left.String()
				if _, seen := ends[text]; !seen {
					texts = append(texts, text)
				}
				ends[text] = append(ends[text], patternEnds(n.Right)...)
			}
		})
	}
	for _, text := range texts {
		if e := s.part(text); e != nil {
			edges = append(edges, characterEdge(e, slices.Compact(slices.Sorted(slices.Values(ends[text])))))
		}
	}
	return edges
}

func characterEdge(text *expression, characters []rune) Edge {
	return Edge{len(characters), func(ev *Evaluator, found func(int)) {
		result, _ := ev.run(text)
		value, _ := result.(string)
		for i, character := range characters {
			if strings.ContainsRune(value, character) {
				found(i)
			}
		}
	}}
}

func patternEnds(pattern ast.Node) []rune {
	if literal, ok := pattern.(*ast.StringNode); ok {
		if parsed, err := syntax.Parse(literal.Value, syntax.Perl); err == nil {
			return rangeEnds(parsed)
		}
	}
	return nil
}

func rangeEnds(pattern *syntax.Regexp) (ends []rune) {
	if pattern.Op == syntax.OpCharClass {
		for span := range slices.Chunk(pattern.Rune, 2) {
			ends = append(ends, span[0]-1, span[0], span[1], span[1]+1)
		}
	}
	for _, part := range pattern.Sub {
		ends = append(ends, rangeEnds(part)...)
	}
	// Beyond ASCII, a class such as \pL has hundreds of ranges that nobody wrote.
	return slices.DeleteFunc(ends, func(end rune) bool { return end < 0 || end > unicode.MaxASCII })
}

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

// An Edge finds the boundary values that a test has, out of Count. It must not
// be shared between goroutines.
type Edge struct {
	Count int
	Find  func(row int, found func(value int))
}

// Edges returns the boundary values of the choices' conditions. Where two
// numbers are compared, these are a difference of -1, 0 and 1. Where text is
// matched, they are the characters at and next to the ends of each range.
func (s *Scope) Edges(choices []partition.Choice) []Edge {
	var edges []Edge
	for _, boundary := range s.Boundaries(choices) {
		edges = append(edges, Edge{3, func(row int, found func(int)) {
			if gap := boundary.Gap(row); math.Abs(gap) == 1 || gap == 0 {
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
		if run := s.standalone(text); run != nil {
			edges = append(edges, characterEdge(run, slices.Compact(slices.Sorted(slices.Values(ends[text])))))
		}
	}
	return edges
}

func characterEdge(text func(row int) any, characters []rune) Edge {
	return Edge{len(characters), func(row int, found func(int)) {
		value := fmt.Sprint(text(row))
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

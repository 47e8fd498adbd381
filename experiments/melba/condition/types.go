package condition

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"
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

var kindNames = []string{"", "number", "text", "boolean"}

// exactLimit is the size below which a float64 holds every whole number.
const exactLimit = 1 << 53

// A variable is a column, or a value computed from columns.
type variable struct {
	name     string
	column   *partition.Column // nil for a value
	index    int               // of the column in the suite
	formula  *Expression       // nil for a column
	computed []any             // Expr's own representation of a value

	kind     kind
	guessed  bool      // from the cells, since the conditions do not show the kind
	optional bool      // a cell may be empty
	empty    any       // what Expr gets for such a cell: nil or ""
	whole    bool      // all numbers are integers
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
		return nil
	}
	v.numbers, v.whole = v.column.Numbers, true
	if s.suite.Len() == 0 { // the cells are still to come
		in := s.spec.FindInput(v.name)
		v.whole = needsWhole || in != nil && in.Pattern == "" && in.Decimals == 0 &&
			!slices.ContainsFunc(in.Values, func(cell string) bool { return strings.Contains(cell, ".") })
	}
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
				cell, v.column.Name, wanted, s.spec.File, v.advice(cell, value))
		}
		v.whole = v.whole && whole
	}
	return nil
}

// ambiguous reports whether a cell such as 1,250 has no value only because its file does not show which.
func ambiguous(cell []byte, value float64) bool {
	return math.IsNaN(value) && !math.IsNaN(partition.Number(strings.Replace(string(cell), ",", ".", 1)))
}

func (v *variable) advice(cell []byte, value float64) string {
	switch {
	case v.kind == number && ambiguous(cell, value):
		return ": it may have a decimal mark or a thousands separator, so save the numbers without thousands separators"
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
		if in := s.spec.FindInput(name); in != nil {
			return kind(slices.Index(kindNames, in.Type))
		}
		column := s.variables[name].column
		for row, value := range column.Numbers {
			switch cell := column.Cell(row); {
			case !math.IsNaN(value), ambiguous(cell, value):
				numbers++
			case bytes.EqualFold(cell, []byte("true")) || bytes.EqualFold(cell, []byte("false")):
				booleans++
			case len(cell) > 0:
				others++
			}
		}
	}
	switch {
	case s.suite.Len() == 0:
		return text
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
		values[row] = truth(string(column.Cell(row)))
	}
	return values
}

// truth returns 1, 0 or NaN.
func truth(cell string) float64 {
	switch strings.ToLower(strings.TrimSpace(cell)) {
	case "true", "yes", "1":
		return 1
	case "false", "no", "0":
		return 0
	}
	return math.NaN()
}

// parse returns a cell that is in no suite as Expr takes it.
func (v *variable) parse(cell string) (value any, ok bool) {
	switch {
	case v.optional && cell == "":
		return v.empty, true
	case v.kind == text:
		return cell, true
	case v.kind == boolean:
		return truth(cell) == 1, !math.IsNaN(truth(cell))
	case v.whole:
		whole, err := strconv.Atoi(cell)
		return whole, err == nil
	}
	number := partition.Number(cell)
	return number, !math.IsNaN(number)
}

// A usage is what the conditions show of a name's kind. Names that are
// compared or added share one. Use decides before the cells do, because "0034"
// is text to a condition that takes its length and 34 to one that adds to it.
type usage struct {
	kind kind
	same *usage
}

func (u *usage) root() *usage {
	for u.same != nil {
		u = u.same
	}
	return u
}

// join makes two usages one. Where they disagree the first stands, and
// compiling the condition reports the mismatch.
func (u *usage) join(other *usage) {
	a, b := u.root(), other.root()
	switch {
	case a == b:
	case a.kind == unknown:
		a.same = b
	case b.kind == unknown:
		b.same = a
	}
}

type inference struct {
	names           map[string]*usage
	nodes           map[ast.Node]*usage
	whole           map[string]bool
	optional, blank map[string]bool // compared with nil, and with ""
}

// typeColumns gives each column that is read a kind, and checks its cells.
func (s *Scope) typeColumns(values, conditions []partition.Choice) error {
	in := inference{map[string]*usage{}, map[ast.Node]*usage{}, map[string]bool{}, map[string]bool{}, map[string]bool{}}
	names := slices.Sorted(maps.Keys(s.variables))
	for _, name := range names {
		in.names[name] = &usage{}
	}
	for name, declared := range s.spec.Columns {
		for other, v := range s.variables {
			if v.column != nil && v.column == s.suite.Find(name) {
				in.names[other].kind = kind(slices.Index(kindNames, declared))
			}
		}
	}
	for _, value := range values {
		in.names[value.Name].join(in.read(s.parsed[value.When]))
	}
	for _, condition := range conditions {
		in.read(s.parsed[condition.When]).join(&usage{kind: boolean})
	}
	names = slices.DeleteFunc(names, func(name string) bool { return s.variables[name].column == nil })
	untyped := map[*usage][]string{} // where use says nothing
	for _, name := range names {
		if u := in.names[name].root(); u.kind == unknown {
			untyped[u] = append(untyped[u], name)
		}
	}
	for u, group := range untyped {
		if u.kind = text; !slices.ContainsFunc(group, func(name string) bool { return in.blank[name] }) {
			u.kind = s.guess(group)
		}
	}
	for _, name := range names {
		v, u := s.variables[name], in.names[name].root()
		v.kind, v.guessed, v.optional = u.kind, untyped[u] != nil, in.optional[name]
		if in.blank[name] && !v.optional && v.kind != text {
			v.optional, v.empty = true, ""
		}
		if err := s.load(v, in.whole[name]); err != nil {
			return err
		}
	}
	return nil
}

// read learns from an expression, and returns the usage of its result.
func (in *inference) read(e *Expression) *usage {
	walk(e.root, func(node ast.Node) { in.nodes[node] = in.visit(node) })
	return in.nodes[e.root]
}

// need says that nodes are of a kind, and returns a usage of that kind.
func (in *inference) need(k kind, nodes ...ast.Node) *usage {
	for _, node := range nodes {
		if node != nil {
			in.nodes[node].join(&usage{kind: k})
		}
	}
	return &usage{kind: k}
}

func (in *inference) needWhole(nodes ...ast.Node) *usage {
	note(in.whole, nodes...)
	return in.need(number, nodes...)
}

// note adds the nodes that are plain names to a set.
func note(set map[string]bool, nodes ...ast.Node) {
	for _, node := range nodes {
		if name, ok := nameOf(node); ok {
			set[name] = true
		}
	}
}

func (in *inference) visit(node ast.Node) *usage {
	if name, ok := nameOf(node); ok && in.names[name] != nil {
		return in.names[name]
	}
	switch n := node.(type) {
	case *ast.IntegerNode, *ast.FloatNode:
		return in.need(number)
	case *ast.StringNode:
		return in.need(text)
	case *ast.BoolNode:
		return in.need(boolean)
	case *ast.ArrayNode: // stands for its elements
		if len(n.Nodes) > 0 {
			return in.nodes[n.Nodes[0]]
		}
	case *ast.UnaryNode:
		if n.Operator == "!" || n.Operator == "not" {
			return in.need(boolean, n.Node)
		}
		return in.need(number, n.Node)
	case *ast.BinaryNode:
		return in.binary(n)
	case *ast.SliceNode:
		in.needWhole(n.From, n.To)
		return in.need(text, n.Node)
	case *ast.MemberNode:
		in.need(text, n.Node)
	case *ast.ConditionalNode:
		in.need(boolean, n.Cond)
		in.nodes[n.Exp1].join(in.nodes[n.Exp2])
		return in.nodes[n.Exp1]
	case *ast.BuiltinNode:
		return in.builtin(n)
	}
	return &usage{}
}

func (in *inference) binary(n *ast.BinaryNode) *usage {
	switch n.Operator {
	case "&&", "||", "and", "or":
		return in.need(boolean, n.Left, n.Right)
	case "-", "*", "/", "**", "^":
		return in.need(number, n.Left, n.Right)
	case "%", "..":
		return in.needWhole(n.Left, n.Right)
	case "matches", "contains", "startsWith", "endsWith":
		in.need(text, n.Left, n.Right)
		return in.need(boolean)
	}
	if (n.Operator == "==" || n.Operator == "!=") && (nameAndBlank(n.Left, n.Right) || nameAndBlank(n.Right, n.Left)) {
		note(in.blank, n.Left, n.Right) // a cell of any kind can be empty
		return in.need(boolean)
	}
	_, leftNil := n.Left.(*ast.NilNode)
	_, rightNil := n.Right.(*ast.NilNode)
	if leftNil || rightNil || n.Operator == "??" {
		note(in.optional, n.Left, n.Right)
	}
	in.nodes[n.Left].join(in.nodes[n.Right])
	if n.Operator == "+" || n.Operator == "??" {
		return in.nodes[n.Left]
	}
	return in.need(boolean)
}

func nameAndBlank(a, b ast.Node) bool {
	_, isName := nameOf(a)
	literal, isText := b.(*ast.StringNode)
	return isName && isText && literal.Value == ""
}

func (in *inference) builtin(n *ast.BuiltinNode) *usage {
	first := n.Arguments[:min(1, len(n.Arguments))]
	switch n.Name {
	case "abs", "ceil", "floor", "round", "min", "max":
		return in.need(number, n.Arguments...)
	case "upper", "lower", "trim", "trimPrefix", "trimSuffix", "replace", "repeat", "split", "splitAfter":
		return in.need(text, first...)
	case "len", "indexOf", "lastIndexOf":
		in.need(text, first...)
		return in.need(number)
	case "hasPrefix", "hasSuffix":
		in.need(text, n.Arguments...)
		return in.need(boolean)
	case "int", "float", "count":
		return in.need(number)
	case "string":
		return in.need(text)
	}
	return &usage{}
}

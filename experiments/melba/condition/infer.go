package condition

import (
	"maps"
	"slices"

	"github.com/expr-lang/expr/ast"

	"onoff/experiments/melba/partition"
)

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
				in.names[other].kind = map[string]kind{"number": number, "text": text, "boolean": boolean}[declared]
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
func (in *inference) read(e *expression) *usage {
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

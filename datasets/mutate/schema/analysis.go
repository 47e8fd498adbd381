package schema

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// is reports whether t, or every type that a type parameter allows, is a basic
// type with one of the properties.
func is(t types.Type, properties types.BasicInfo) bool {
	if t == nil {
		return false
	}
	if !isTypeParameter(t) {
		basic, ok := t.Underlying().(*types.Basic)
		return ok && basic.Info()&properties != 0
	}
	var terms []*types.Term
	for _, basic := range types.Typ {
		if basic.Info()&properties != 0 && basic.Info()&types.IsUntyped == 0 {
			terms = append(terms, types.NewTerm(true, basic))
		}
	}
	return types.Implements(t, types.NewInterfaceType(nil, []types.Type{types.NewUnion(terms)}).Complete())
}

func isTypeParameter(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

func isPlainBool(t types.Type) bool { return types.Identical(types.Default(t), types.Typ[types.Bool]) }

// isUntyped reports whether e takes its type from its place, as 1 and 1<<n do.
// The type checker records only the type that it took.
func (f *finder) isUntyped(e ast.Expr) bool {
	switch n := ast.Unparen(e).(type) {
	case *ast.BasicLit:
		return true
	case *ast.Ident:
		named, ok := f.info.Uses[n].(*types.Const)
		return ok && is(named.Type(), types.IsUntyped)
	case *ast.SelectorExpr:
		return f.isUntyped(n.Sel)
	case *ast.UnaryExpr:
		return f.isUntyped(n.X)
	case *ast.BinaryExpr:
		return isComparison(n.Op) || f.isUntyped(n.X) && (isShift(n.Op) || f.isUntyped(n.Y))
	case *ast.CallExpr:
		keepsType := slices.Contains([]string{"min", "max", "complex", "real", "imag"}, builtinName(f.info, n))
		return keepsType && !slices.ContainsFunc(n.Args, func(arg ast.Expr) bool { return !f.isUntyped(arg) })
	}
	return false
}

// typeName returns a name for a type, if the code at a place can name it.
func (f *finder) typeName(t types.Type, at token.Pos) (string, bool) {
	name := types.TypeString(t, func(p *types.Package) string {
		if p == f.pkg.Types {
			return ""
		}
		return p.Name()
	})
	named, err := types.Eval(f.pkg.Fset, f.pkg.Types, at, name)
	return name, err == nil && named.IsType() && types.Identical(named.Type, t)
}

// builtinName returns the name of the built-in function that e calls, or "".
func builtinName(info *types.Info, e ast.Expr) string {
	call, ok := e.(*ast.CallExpr)
	if !ok || !info.Types[call.Fun].IsBuiltin() {
		return ""
	}
	return types.ExprString(ast.Unparen(call.Fun))
}

// isCall reports whether a node may have an effect: it calls a function, or receives.
func isCall(info *types.Info, node ast.Node) bool {
	switch n := node.(type) {
	case *ast.CallExpr:
		pure := []string{"len", "cap", "min", "max", "complex", "real", "imag", "make", "new"}
		return !info.Types[n.Fun].IsType() && info.Types[n].Value == nil && !slices.Contains(pure, builtinName(info, n))
	case *ast.UnaryExpr:
		return n.Op == token.ARROW
	}
	return false
}

// hasCall reports whether evaluating a node may have an effect.
func hasCall(info *types.Info, root ast.Node) (found bool) {
	ast.Inspect(root, func(node ast.Node) bool {
		_, isFunction := node.(*ast.FuncLit)
		found = found || isCall(info, node)
		return !found && !isFunction
	})
	return found
}

// canBecomeCall reports whether the program is the same if a function computes
// e from its operands.
//
// In "return p.n + 1, p.next()" the compiler reads p.n after the call, and
// programs depend on that, although the specification leaves it open. As an
// argument of a switch, p.n would be read before the call.
func (f *finder) canBecomeCall(e ast.Expr) bool {
	child, ordered := ast.Node(e), f.isStable(e)
	for _, node := range slices.Backward(f.stack) {
		if call, ok := node.(*ast.CallExpr); ok && types.Identical(f.info.TypeOf(call), types.Typ[types.UnsafePointer]) {
			return false // during a call, the stack may move under a uintptr
		}
		if binary, ok := node.(*ast.BinaryExpr); ok && isLogical(binary.Op) {
			ordered = true
		}
		if !ordered && slices.ContainsFunc(evaluatedTogether(node), func(sibling ast.Expr) bool {
			return sibling != nil && sibling.Pos() >= child.End() && hasCall(f.info, sibling)
		}) {
			return false
		}
		if _, ok := node.(ast.Stmt); ok {
			break
		}
		child, ordered = node, ordered || isCall(f.info, node)
	}
	return true
}

// evaluatedTogether returns the children of a node among which only the calls
// have a fixed order.
func evaluatedTogether(node ast.Node) []ast.Expr {
	switch n := node.(type) {
	case *ast.BinaryExpr:
		return []ast.Expr{n.Y}
	case *ast.CallExpr:
		return n.Args
	case *ast.CompositeLit:
		return n.Elts
	case *ast.KeyValueExpr:
		return []ast.Expr{n.Value}
	case *ast.IndexExpr:
		return []ast.Expr{n.Index}
	case *ast.SliceExpr:
		return []ast.Expr{n.Low, n.High, n.Max}
	case *ast.AssignStmt:
		return slices.Concat(n.Lhs, n.Rhs)
	case *ast.ReturnStmt:
		return n.Results
	case *ast.SendStmt:
		return []ast.Expr{n.Value}
	case *ast.ValueSpec:
		return n.Values
	}
	return nil
}

// isStable reports whether no later call can change the value of e.
func (f *finder) isStable(e ast.Expr) bool {
	if f.info.Types[e].Value != nil || isCall(f.info, e) {
		return true
	}
	switch n := e.(type) {
	case *ast.Ident:
		variable, ok := f.info.Uses[n].(*types.Var)
		return ok && variable.Parent() != variable.Pkg().Scope() && !f.shared[variable]
	case *ast.ParenExpr:
		return f.isStable(n.X)
	case *ast.UnaryExpr:
		return f.isStable(n.X)
	case *ast.BinaryExpr:
		return f.isStable(n.X) && f.isStable(n.Y)
	case *ast.CallExpr:
		// The compiler orders built-in functions as it does calls.
		return builtinName(f.info, n) != "" || f.isStable(n.Args[0])
	}
	return false
}

// sharedVariables returns the variables that another function may change: those
// whose address is taken, and those that a function literal captures.
func sharedVariables(info *types.Info, file *ast.File) map[types.Object]bool {
	shared := map[types.Object]bool{}
	ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
		name, _ := node.(*ast.Ident)
		variable, ok := info.Uses[name].(*types.Var)
		if !ok {
			return true
		}
		switch p, _ := parent(name, stack); p := p.(type) {
		case *ast.UnaryExpr:
			shared[variable] = shared[variable] || p.Op == token.AND
		case *ast.SelectorExpr: // a method may have a pointer as its receiver
			shared[variable] = true
		}
		for _, ancestor := range stack {
			if literal, ok := ancestor.(*ast.FuncLit); ok && variable.Pos() < literal.Pos() {
				shared[variable] = true
			}
		}
		return true
	})
	return shared
}

package schema

import (
	"go/ast"
	"go/token"
	"slices"

	"onoff/datasets/mutate/switches"
)

func (f *finder) statement(statement ast.Stmt) {
	if f.canDelete(statement) {
		// The statement stays in the text, so that all it names is still used.
		s := f.site(statement, "if !"+call("On")+") {", "}")
		text := "if " + f.boolean(false, statement.Pos()) + " { " + f.text(statement) + " }"
		f.add(s, switches.Toggle, Statement, statement, statement.Pos(), text)
	}
	switch n := statement.(type) {
	case *ast.BranchStmt:
		if n.Tok == token.GOTO {
			f.steps = append(f.steps, f.step(n.Pos()))
		}
	case *ast.IncDecStmt:
		f.increment(n)
	case *ast.AssignStmt:
		if n.Tok != token.ASSIGN && n.Tok != token.DEFINE {
			f.update(n)
		}
	}
}

func (f *finder) canDelete(statement ast.Stmt) bool {
	switch p := f.stack[len(f.stack)-1].(type) {
	case *ast.BlockStmt, *ast.CaseClause:
	case *ast.CommClause:
		if p.Comm == statement {
			return false
		}
	default:
		return false // it is a part of another's header, or has a label
	}
	switch n := statement.(type) {
	case *ast.AssignStmt:
		onlyBlanks := !slices.ContainsFunc(n.Lhs, func(e ast.Expr) bool { return f.text(e) != "_" })
		return n.Tok != token.DEFINE && (!onlyBlanks || hasCall(f.info, n))
	case *ast.BranchStmt:
		return n.Tok != token.FALLTHROUGH && !f.terminates[n]
	case *ast.ExprStmt, *ast.ReturnStmt, *ast.IncDecStmt, *ast.SendStmt, *ast.GoStmt, *ast.DeferStmt:
		return !f.terminates[n]
	}
	return false
}

// function notes the statements without which a function would miss a return.
func (f *finder) function(signature *ast.FuncType, body *ast.BlockStmt) {
	f.copyBody(body)
	if body != nil && signature.Results.NumFields() > 0 {
		f.markTerminating(body)
	}
}

// markTerminating follows the Go specification's "Terminating statements".
func (f *finder) markTerminating(statement ast.Stmt) {
	var list []ast.Stmt
	switch n := statement.(type) {
	case *ast.BlockStmt:
		list = n.List
	case *ast.CaseClause:
		list = n.Body
	case *ast.CommClause:
		list = n.Body
	case *ast.LabeledStmt:
		f.markTerminating(n.Stmt)
	case *ast.IfStmt:
		f.markAll(n.Body, n.Else)
	case *ast.SwitchStmt:
		f.markAll(n.Body.List...)
	case *ast.TypeSwitchStmt:
		f.markAll(n.Body.List...)
	case *ast.SelectStmt:
		f.markAll(n.Body.List...)
	default:
		f.terminates[n] = true
	}
	for _, last := range slices.Backward(list) {
		if _, empty := last.(*ast.EmptyStmt); !empty {
			f.markTerminating(last)
			return
		}
	}
}

func (f *finder) markAll(statements ...ast.Stmt) {
	for _, statement := range statements {
		f.markTerminating(statement)
	}
}

func (f *finder) increment(n *ast.IncDecStmt) {
	op, other, text := token.ADD, token.SUB, "--"
	if n.Tok == token.DEC {
		op, other, text = token.SUB, token.ADD, "++"
	}
	s := f.updated(n, n.X, n.TokPos, n.Tok, op, "1")
	f.add(s, binaryOperators[other].change, Increment, n, n.TokPos, f.between(n.Pos(), n.TokPos)+text)
}

// update adds the mutants of x op= y.
func (f *finder) update(n *ast.AssignStmt) {
	const assigning = token.ADD_ASSIGN - token.ADD // go/token lists both kinds in one order
	x, op, y := n.Lhs[0], n.Tok-assigning, n.Rhs[0]
	if switchFor(op, f.info.TypeOf(x)) == "" {
		return
	}
	s := f.updated(n, x, n.TokPos, n.Tok, op, "")
	for _, swap := range f.swaps(op, x, y) {
		text := f.text(x) + f.spaced(x, n.TokPos, n.Tok, swap.to+assigning, y) + f.text(y)
		f.add(s, binaryOperators[swap.to].change, swap.operator, n, n.TokPos, text)
	}
	f.fold(s, n, y, switches.RightUp)
}

// updated returns a site that turns x op= y into x = F(op, x, y), or nil if x
// cannot be written twice. The text of y is given if the source has none.
func (f *finder) updated(n ast.Stmt, x ast.Expr, at token.Pos, written, op token.Token, y string) *site {
	if hasCall(f.info, x) || f.line(x.Pos()) != f.line(x.End()) {
		return nil
	}
	s := f.site(n, "", ")")
	function := opening(switchFor(op, f.info.TypeOf(x)), binaryOperators[op].change)
	e := f.edit(at, len(written.String()), " = "+function+repeatMark+", "+y)
	e.repeat = [2]int{f.offset(x.Pos()), f.offset(x.End())}
	s.edits = append(s.edits, e)
	return s
}

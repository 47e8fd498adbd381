package gometrics

import (
	"go/ast"
	"go/token"
	"slices"

	"onoff/datasets/metrics"
)

// A body builds the flow graph of one function. It does not enter function literals.
type body struct {
	metrics.Graph
	flow, returned metrics.Flow
	enclosing      []*breakable // innermost last
	labels         map[string]*label
}

// A breakable is a loop, switch or select, with the flows that jump within it.
type breakable struct {
	label                    string
	isLoop                   bool
	breaks, continues, falls metrics.Flow
}

type label struct {
	node    metrics.Place
	reached bool    // a goto from here on jumps backwards
	paths   float64 // that jump forwards to it
}

// measureFlow returns a function's essential complexity, and its paths with no loop repeated.
func measureFlow(block *ast.BlockStmt) (essential int, paths float64) {
	b := body{flow: metrics.Flow{From: metrics.Entry, Paths: 1}, labels: map[string]*label{}}
	b.Reset()
	b.statements(block.List)
	b.Join(&b.returned, b.flow)
	b.Link(b.returned.From, metrics.Exit)
	return b.Essential(), b.returned.Paths
}

func (b *body) statements(list []ast.Stmt) {
	for _, statement := range list {
		b.statement(statement, "")
	}
}

// statement follows a statement, which has that label or none.
func (b *body) statement(statement ast.Stmt, name string) {
	switch n := statement.(type) {
	case nil, *ast.EmptyStmt:
	case *ast.BlockStmt:
		b.statements(n.List)
	case *ast.LabeledStmt:
		target := b.label(n.Label.Name)
		target.reached = true
		b.Join(&b.flow, metrics.Flow{Paths: target.paths})
		b.flow = b.Enter(b.flow, target.node)
		b.statement(n.Stmt, n.Label.Name)
	case *ast.IfStmt:
		condition := b.step()
		b.statements(n.Body.List)
		then := b.flow
		b.flow = condition
		b.statement(n.Else, "")
		b.Join(&b.flow, then)
	case *ast.ForStmt:
		b.loop(n.Body, name, n.Cond != nil)
	case *ast.RangeStmt:
		b.loop(n.Body, name, true)
	case *ast.SwitchStmt:
		b.choice(n.Body, name, true)
	case *ast.TypeSwitchStmt:
		b.choice(n.Body, name, true)
	case *ast.SelectStmt:
		b.choice(n.Body, name, false)
	case *ast.BranchStmt:
		b.branch(n)
	case *ast.ReturnStmt:
		b.jump(&b.returned)
	default:
		b.step()
	}
}

// step leads the flow through a node of its own.
func (b *body) step() metrics.Flow {
	b.flow = b.Enter(b.flow, b.Node())
	return b.flow
}

func (b *body) jump(to *metrics.Flow) {
	b.Join(to, b.step())
	b.flow = metrics.Flow{}
}

func (b *body) enter(name string, isLoop bool) (inner *breakable, leave func()) {
	inner = &breakable{label: name, isLoop: isLoop}
	b.enclosing = append(b.enclosing, inner)
	return inner, func() { b.enclosing, b.flow = b.enclosing[:len(b.enclosing)-1], inner.breaks }
}

func (b *body) loop(block *ast.BlockStmt, name string, hasCondition bool) {
	top := b.step()
	loop, leave := b.enter(name, true)
	defer leave()
	b.statements(block.List)
	b.Join(&b.flow, loop.continues)
	b.Link(b.flow.From, top.From)
	if hasCondition {
		b.Join(&loop.breaks, metrics.Flow{From: top.From, Paths: top.Paths + b.flow.Paths})
	}
}

// choice follows a switch, which may take no case unless it has a default, or a select.
func (b *body) choice(block *ast.BlockStmt, name string, mayTakeNone bool) {
	entry := b.step()
	choice, leave := b.enter(name, false)
	defer leave()
	for _, clause := range block.List {
		b.flow, choice.falls = choice.falls, metrics.Flow{}
		b.Join(&b.flow, entry)
		switch n := clause.(type) {
		case *ast.CaseClause:
			mayTakeNone = mayTakeNone && n.List != nil
			b.statements(n.Body)
		case *ast.CommClause:
			b.statements(n.Body)
		}
		b.Join(&choice.breaks, b.flow)
	}
	if mayTakeNone {
		b.Join(&choice.breaks, entry)
	}
}

func (b *body) branch(n *ast.BranchStmt) {
	if n.Tok == token.GOTO {
		b.goTo(b.label(n.Label.Name))
		return
	}
	for _, target := range slices.Backward(b.enclosing) {
		switch {
		case n.Label != nil && n.Label.Name != target.label, n.Tok == token.CONTINUE && !target.isLoop:
			continue
		case n.Tok == token.CONTINUE:
			b.jump(&target.continues)
		case n.Tok == token.BREAK:
			b.jump(&target.breaks)
		default:
			b.jump(&target.falls)
		}
		return
	}
}

// goTo ends the paths that reach a jump backwards.
func (b *body) goTo(target *label) {
	var jumped metrics.Flow
	b.jump(&jumped)
	b.Link(jumped.From, target.node)
	if target.reached {
		b.Join(&b.returned, metrics.Flow{Paths: jumped.Paths})
	} else {
		target.paths += jumped.Paths
	}
}

func (b *body) label(name string) *label {
	if b.labels[name] == nil {
		b.labels[name] = &label{node: b.Node()}
	}
	return b.labels[name]
}

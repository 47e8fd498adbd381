package cmetrics

import "onoff/internal/input"

// maxDepth bounds the nesting of statements and of macros.
const maxDepth = 10_000

// A body reads the statements of one function, and builds its flow graph.
type body struct {
	*parser
	graph
	at, end    int // the next token, and the closing brace of the present block
	flow       flow
	returned   flow
	breaks     jumps // of the innermost loop or switch
	continues  jumps
	choice     switchState
	labels     map[symbol]*label
	depth      int // of statements of any kind
	nesting    int // of control statements
	maxNesting int
	tooDeep    bool
}

// jumps gathers the flow out of the break or continue statements of one loop
// or switch.
type jumps struct {
	flow
	enclosed bool // false outside any, or where a macro hides the loop
}

type switchState struct {
	entry      flow
	hasDefault bool
}

type label struct {
	node    place
	reached bool    // a goto from here on jumps backwards
	paths   float64 // that jump forwards to it
}

// read measures the flow of the function whose body is at the brace.
func (b *body) read(p *parser, brace int, f *Function) error {
	*b = body{parser: p, graph: b.graph, at: brace, end: p.after(brace), flow: flow{entryNode, 1}}
	b.graph.reset()
	b.statement()
	if b.tooDeep {
		return input.Errorf(f.File, f.Line, "statements are nested more than %d deep", maxDepth)
	}
	b.join(&b.returned, b.flow)
	b.link(b.returned.from, exitNode)
	f.Essential, f.Nesting, f.Paths = b.essential(), b.maxNesting, b.returned.paths
	return nil
}

func (b *body) statement() {
	if b.depth++; b.depth > maxDepth {
		b.tooDeep, b.at = true, b.end
	}
	defer func() { b.depth-- }()
	for labelled := true; labelled; {
		labelled = b.at < b.end && b.labelled()
	}
	if b.at >= b.end {
		return
	}
	switch b.symbol(b.at) {
	case '{':
		b.block()
	case ';':
		b.at++
	case ifWord:
		b.ifChain()
	case whileWord, forWord:
		b.loop()
	case doWord:
		b.doLoop()
	case switchWord:
		b.switchStatement()
	case breakWord:
		b.jump(&b.breaks.flow, b.breaks.enclosed)
	case continueWord:
		b.jump(&b.continues.flow, b.continues.enclosed)
	case returnWord:
		b.jump(&b.returned, true)
	case gotoWord:
		b.goTo()
	default:
		b.simple()
	}
}

func (b *body) block() {
	outer := b.end
	b.at, b.end = b.at+1, b.partner(b.at)
	for b.at < b.end {
		b.statement()
	}
	b.at, b.end = b.end+1, outer
}

// nested reads the statement that a control statement governs.
func (b *body) nested() {
	b.nesting++
	b.maxNesting = max(b.maxNesting, b.nesting)
	b.statement()
	b.nesting--
}

// decide reads a keyword with its condition, and returns the flow out of it.
func (b *body) decide() flow {
	start := b.at
	if b.at++; b.at < b.end {
		// A macro may stand for the parenthesised condition.
		if b.isName(b.at) && b.symbol(b.at+1) == '(' {
			b.at++
		}
		b.at = b.after(b.at)
	}
	b.flow = b.enter(b.flow, b.node())
	b.execute(start)
	return b.flow
}

// execute counts the executable statement from start to here. Only where
// flows meet does it matter to the shape of the graph.
func (b *body) execute(start int) {
	b.program.executables++
	b.mark(start, b.at, executableLine)
	if b.flow.from.isMeeting() {
		b.flow = b.enter(b.flow, b.node())
	}
}

// ifChain reads an if with its else-ifs, which all nest at one level.
func (b *body) ifChain() {
	var out flow
	for {
		condition := b.decide()
		b.nested()
		b.join(&out, b.flow)
		b.flow = condition
		if b.at >= b.end || b.symbol(b.at) != elseWord {
			break
		}
		b.mark(b.at, b.at+1, executableLine)
		if b.at++; b.symbol(b.at) != ifWord {
			b.nested()
			break
		}
	}
	b.join(&out, b.flow)
	b.flow = out
}

// loopBody reads a loop's body, and returns the flow that breaks out of it.
func (b *body) loopBody() flow {
	outerBreaks, outerContinues := b.breaks, b.continues
	b.breaks, b.continues = jumps{enclosed: true}, jumps{enclosed: true}
	b.nested()
	breaks := b.breaks.flow
	b.join(&b.flow, b.continues.flow)
	b.breaks, b.continues = outerBreaks, outerContinues
	return breaks
}

func (b *body) loop() {
	condition := b.decide()
	out := b.loopBody()
	b.link(b.flow.from, condition.from)
	b.join(&out, flow{condition.from, condition.paths + b.flow.paths})
	b.flow = out
}

func (b *body) doLoop() {
	b.mark(b.at, b.at+1, executableLine)
	b.at++
	top := b.node()
	b.flow = b.enter(b.flow, top)
	out := b.loopBody()
	if b.at < b.end && b.symbol(b.at) == whileWord {
		b.link(b.decide().from, top)
		if b.symbol(b.at) == ';' {
			b.at++
		}
	}
	b.join(&b.flow, out)
}

func (b *body) switchStatement() {
	outerBreaks, outerChoice := b.breaks, b.choice
	b.choice = switchState{entry: b.decide()}
	b.breaks, b.flow = jumps{enclosed: true}, flow{}
	b.nested()
	b.join(&b.flow, b.breaks.flow)
	if !b.choice.hasDefault {
		b.join(&b.flow, b.choice.entry)
	}
	b.breaks, b.choice = outerBreaks, outerChoice
}

// labelled reads a label, case or default, if one comes next.
func (b *body) labelled() bool {
	start := b.at
	switch word := b.symbol(start); {
	case word == caseWord || word == defaultWord:
		for b.at < b.end && b.symbol(b.at) != ':' {
			b.at = b.after(b.at)
		}
		b.at = min(b.at+1, b.end)
		b.mark(start, b.at, executableLine)
		b.choice.hasDefault = b.choice.hasDefault || word == defaultWord
		b.join(&b.flow, b.choice.entry)
	case b.isName(start) && b.symbol(start+1) == ':':
		b.at += 2
		target := b.label(word)
		target.reached = true
		b.join(&b.flow, flow{paths: target.paths})
		b.flow = b.enter(b.flow, target.node)
	}
	return b.at > start
}

func (b *body) label(name symbol) *label {
	if b.labels == nil {
		b.labels = map[symbol]*label{}
	}
	if b.labels[name] == nil {
		b.labels[name] = &label{node: b.node()}
	}
	return b.labels[name]
}

// jump reads a statement that sends the flow to a target, if that is known.
func (b *body) jump(target *flow, known bool) {
	start := b.at
	b.skipStatement()
	b.execute(start)
	if known {
		b.join(target, b.flow)
		b.flow = flow{}
	}
}

// goTo reads a goto. One that jumps backwards, or to a computed place, ends
// the paths that reach it.
func (b *body) goTo() {
	if !b.isName(b.at + 1) {
		b.jump(&b.returned, true)
		return
	}
	target := b.label(b.symbol(b.at + 1))
	var jumped flow
	b.jump(&jumped, true)
	b.link(jumped.from, target.node)
	if target.reached {
		b.join(&b.returned, flow{paths: jumped.paths})
	} else {
		target.paths += jumped.paths
	}
}

// simple reads a declaration or an expression.
func (b *body) simple() {
	start := b.at
	b.skipStatement()
	if b.isDeclaration(start) {
		b.declare(start, b.at)
		return
	}
	b.execute(start)
}

// skipStatement passes the next semicolon. A macro may need none, so it also
// stops before a statement's keyword, and before the block in "EACH(x) {".
func (b *body) skipStatement() {
	start := b.at
	for b.at < b.end {
		last := b.symbol(b.at)
		b.at = b.after(b.at)
		macro := b.isName(start) && (b.at == start+1 || last == '(' && b.at == b.after(start+1))
		if next := b.symbol(b.at); last == ';' || startsStatement(next) || macro && next == '{' {
			return
		}
	}
}

// isDeclaration recognises a type's keyword, "T x", "T *x" and "T (*x)(".
func (b *body) isDeclaration(i int) bool {
	if !b.isName(i) {
		return startsDeclaration(b.symbol(i))
	}
	if b.symbol(i+1) == '(' {
		return b.symbol(i+2) == '*' && b.symbol(b.after(i+1)) == '('
	}
	for i++; b.symbol(i) == '*'; {
		i++
	}
	return i < b.at && (b.isName(i) || startsDeclaration(b.symbol(i)))
}

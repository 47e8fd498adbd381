package cmetrics

import (
	"math"
	"slices"

	"onoff/internal/input"
)

type token struct {
	symbol  symbol
	line    int32 // from 1
	partner int32 // for a bracket that opens, the one that closes it
	kind    tokenKind
	called  bool // "(" follows directly
}

// A bracket is one that is not closed yet.
type bracket struct {
	symbol symbol
	line   int32
	at     int
}

// A parser finds the functions and counts the statements of one file's active
// code. It knows no types and expands no macros, so it goes by shape.
type parser struct {
	path    string
	symbols *symbolTable
	lines   *lineWindow
	program *Program

	tokens      []token // of the present declaration or function
	seen        int     // how many of them have been looked at
	open        []bracket
	linkages    int      // how many of open are of extern "C" {, which holds more of the top level
	initialised bool     // whether the declaration has an initialiser
	oldStyle    Function // named by the latest header of the form "f(a, b) int a;"

	body       body
	vocabulary tally
}

// reset starts a file, with the buffers of the last one.
func (p *parser) reset(path string, symbols *symbolTable, lines *lineWindow, program *Program) {
	*p = parser{
		path: path, symbols: symbols, lines: lines, program: program,
		tokens: p.tokens[:0], open: p.open[:0], body: p.body, vocabulary: p.vocabulary,
	}
}

// take is given the file's tokens in turn.
func (p *parser) take(tokens []token) (err error) {
	p.tokens = append(p.tokens, tokens...)
	for p.seen < len(p.tokens) && err == nil {
		at := p.seen
		p.seen++
		switch step := bracketSteps[min(p.tokens[at].symbol, math.MaxUint8)]; {
		case step > 0:
			p.openBracket(at)
		case step < 0:
			err = p.closeBracket(at)
		case p.atTopLevel():
			err = p.topLevel(at)
		}
	}
	return err
}

func (p *parser) atTopLevel() bool { return len(p.open) == p.linkages }

func (p *parser) openBracket(at int) {
	t := p.tokens[at]
	if p.atTopLevel() && t.symbol == '{' && p.symbol(at-2) == externWord && p.tokens[at-1].kind == literal {
		p.linkages++
		p.forget()
	}
	p.open = append(p.open, bracket{t.symbol, t.line, at})
}

func (p *parser) closeBracket(at int) error {
	t := p.tokens[at]
	if len(p.open) == 0 {
		return input.Errorf(p.path, int(t.line), "this %c closes nothing", t.symbol)
	}
	opening := p.open[len(p.open)-1]
	if closers[opening.symbol] != t.symbol {
		return input.Errorf(p.path, int(t.line), "this %c meets the %c of line %d", t.symbol, opening.symbol, opening.line)
	}
	if p.open = p.open[:len(p.open)-1]; len(p.open) < p.linkages {
		p.linkages--
		p.forget()
		return nil
	}
	p.tokens[opening.at].partner = int32(at)
	if !p.atTopLevel() {
		return nil
	}
	return p.topLevel(opening.at)
}

// bracketSteps is 1 for a bracket that opens, -1 for one that closes, else 0.
var bracketSteps = [256]int8{'(': 1, '[': 1, '{': 1, ')': -1, ']': -1, '}': -1}

var closers = [...]symbol{'(': ')', '[': ']', '{': '}'}

func (p *parser) end() error {
	if len(p.open) > 0 {
		unclosed := p.open[len(p.open)-1]
		return input.Errorf(p.path, int(unclosed.line), "this %c is never closed", unclosed.symbol)
	}
	return nil
}

// forget drops the tokens seen, once all that they count for has been counted.
func (p *parser) forget() { p.tokens, p.seen = slices.Delete(p.tokens, 0, p.seen), 0 }

// firstLine returns the earliest line that the parser may yet mark.
func (p *parser) firstLine() int {
	if len(p.tokens) == 0 {
		return math.MaxInt
	}
	return int(p.tokens[0].line)
}

// symbol returns that of token i, or 0 past either end.
func (p *parser) symbol(i int) symbol {
	if i < 0 || i >= len(p.tokens) {
		return 0
	}
	return p.tokens[i].symbol
}

func (p *parser) isName(i int) bool { return i < len(p.tokens) && p.tokens[i].kind == identifier }

func (p *parser) partner(i int) int { return int(p.tokens[i].partner) }

// after returns the position after token i or the bracketed group that it opens.
func (p *parser) after(i int) int { return max(i, p.partner(i)) + 1 }

func (p *parser) mark(from, to int, use lineUse) {
	tokens := p.tokens[from:to]
	if len(tokens) > 0 && tokens[0].line == tokens[len(tokens)-1].line {
		tokens = tokens[:1]
	}
	for _, t := range tokens {
		p.lines.mark(int(t.line), use)
	}
}

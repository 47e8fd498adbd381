package cmetrics

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"sync"

	"onoff/internal/input"
)

// A directive is one preprocessor line with its continuations.
type directive struct {
	name       string
	operands   []lexeme
	parameters bool // a #define whose name is followed directly by "("
	line       int
}

// A lexeme is a token of a directive. It outlives the symbol table.
type lexeme struct {
	text string
	kind tokenKind
}

// A decider obeys a file's directives, given in order.
type decider interface {
	decide(*directive) (activity, error)
	end() error
}

// A scanner splits text, in any encoding that extends ASCII, into directives
// for a decider and active tokens for a parser.
type scanner struct {
	chunker chunker
	symbols symbolTable
	lines   lineWindow
	parser  parser
	batch   [64]token

	path    string
	decider decider
	active  bool
	comment int // the line of a "/*" that is not closed yet, or 0

	// Of the logical line, which ends at a newline that is neither escaped nor
	// in a comment.
	start     int
	hasTokens bool
	directive *directive
	lexemes   []lexeme // after the "#"
}

// scanners keeps buffers and symbols from one file to the next.
var scanners = sync.Pool{New: func() any { return new(scanner) }}

// scan adds a file's active code to a program. Code before the first directive
// is active if told.
func scan(path string, text io.Reader, active bool, decider decider, program *Program) error {
	s := scanners.Get().(*scanner)
	defer scanners.Put(s)
	s.path, s.decider, s.active, s.comment = path, decider, active, 0
	s.lines = lineWindow{1, append(s.lines.uses[:0], 0)}
	s.parser.reset(path, &s.symbols, &s.lines, program)
	s.startLine()
	if err := s.chunker.each(text, s.chunk); err != nil {
		return err
	}
	if s.comment > 0 {
		return input.Errorf(path, s.comment, "this comment is never closed")
	}
	end := s.lines.present()
	if err := s.endLine(); err != nil { // the last line may end in a backslash
		return err
	}
	s.lines.settle(end, program)
	return cmp.Or(decider.end(), s.parser.end())
}

// A collector keeps a file's directives, and takes no code to be active.
type collector []*directive

func (c *collector) decide(d *directive) (activity, error) {
	*c = append(*c, d)
	return activity{}, nil
}

func (*collector) end() error { return nil }

func scanDirectives(path string, text io.Reader) ([]*directive, error) {
	var directives collector
	err := scan(path, text, false, &directives, &Program{})
	return directives, err
}

func (s *scanner) chunk(text []byte) error {
	if at := bytes.IndexByte(text, 0); at >= 0 {
		return input.Errorf(s.path, s.lines.present()+bytes.Count(text[:at], []byte("\n")), "a zero byte: this is not C source")
	}
	s.lines.settle(min(s.start, s.parser.firstLine()), s.parser.program)
	at := 0
	if s.comment > 0 {
		at = s.blockComment(text, 0)
	}
	for at < len(text) {
		var err error
		length := s.skip(text[at:])
		switch {
		case length > 0:
		case text[at] == '\n':
			length, err = 1, s.endLine()
		default:
			var tokens []token
			tokens, length = s.tokenise(text[at:])
			err = s.deliver(tokens)
		}
		if err != nil {
			return err
		}
		at += length
	}
	return nil
}

// skip passes over the white space, comment or continuation that text starts
// with, and returns its length.
func (s *scanner) skip(text []byte) int {
	if n := spaceLength(text); n > 0 || text[0] == '\n' {
		return n
	}
	switch string(text[:2]) {
	case "\\\n":
		return s.pass(text[:2], codeLine)
	case "//":
		return s.pass(text[:lengthUntil(text, '\n')], commentLine)
	case "/*":
		s.comment = s.lines.present()
		return s.blockComment(text, 2)
	}
	return 0
}

// blockComment passes over text up to the first "*/" after from, or over all.
func (s *scanner) blockComment(text []byte, from int) int {
	if length := bytes.Index(text[from:], []byte("*/")); length >= 0 {
		text, s.comment = text[:from+length+2], 0
	}
	return s.pass(text, commentLine)
}

// pass marks the lines on which some of text is not white space, and returns
// its length.
func (s *scanner) pass(text []byte, use lineUse) int {
	for rest, more := text, true; more; {
		var line []byte
		line, rest, more = bytes.Cut(rest, []byte("\n"))
		if slices.ContainsFunc(line, func(c byte) bool { return byteClasses[c] != spaceByte }) {
			s.lines.markPresent(use)
		}
		if more {
			s.lines.next()
		}
	}
	return len(text)
}

// tokenise reads the token that text starts with, and more up to anything that
// may start a comment or another line. It also returns their length.
func (s *scanner) tokenise(text []byte) ([]token, int) {
	s.lines.markPresent(codeLine)
	line := int32(s.lines.present())
	for count, at := 0, 0; ; {
		t := &s.batch[count]
		*t = token{symbol: symbol(text[at]), line: line}
		length := 1
		if byteClasses[text[at]] != loneByte {
			if length, t.kind = nextToken(text[at:]); length > 1 {
				t.symbol = s.symbols.intern(text[at : at+length])
			}
			if isKeyword(t.symbol) {
				t.kind = keyword
			} else if t.kind == literal && bytes.IndexByte(text[at:at+length], '\n') >= 0 {
				return s.batch[:count+1], at + s.pass(text[at:at+length], codeLine)
			}
		}
		at += length
		t.called = text[at] == '('
		at += spaceLength(text[at:])
		if count++; count == len(s.batch) || byteClasses[text[at]] == breakByte {
			return s.batch[:count], at
		}
	}
}

// deliver sends on the next tokens of the logical line.
func (s *scanner) deliver(tokens []token) error {
	if !s.hasTokens && tokens[0].symbol == '#' {
		s.directive, tokens = &directive{line: int(tokens[0].line)}, tokens[1:]
	}
	s.hasTokens = true
	if s.directive != nil {
		for _, t := range tokens {
			if s.lexemes = append(s.lexemes, lexeme{s.symbols.texts[t.symbol], t.kind}); len(s.lexemes) == 2 {
				s.directive.parameters = t.called
			}
		}
	} else if s.active {
		return s.parser.take(tokens)
	}
	return nil
}

func (s *scanner) startLine() {
	s.start, s.hasTokens, s.directive, s.lexemes = s.lines.present(), false, nil, s.lexemes[:0]
	if len(s.parser.tokens) == 0 {
		s.symbols.trim()
	}
}

func (s *scanner) endLine() (err error) {
	last := s.lines.present()
	decided := activity{s.active, s.active}
	if d := s.directive; d != nil {
		if len(s.lexemes) > 0 {
			d.name, d.operands = s.lexemes[0].text, slices.Clone(s.lexemes[1:])
		}
		if decided, err = s.decider.decide(d); decided.itself {
			last = d.line - 1
		}
	}
	if !s.active {
		s.lines.markInactive(s.start, last)
	}
	s.active = decided.after
	s.lines.next()
	s.startLine()
	return err
}

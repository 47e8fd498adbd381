package table

import (
	"bytes"

	"onoff/internal/input"
)

// records splits lines into cells, by RFC 4180 with any separator.
type records struct {
	file      string
	separator byte
	ahead     [][]byte     // lines already taken from rest
	rest      *input.Lines // nil when only the lines ahead are to be read

	line        []byte
	first, last int // the lines on which the record starts and ends
	text        []byte
	cells       []span // of text
	unquoted    []byte // what text refers to when the record has quotes
	inQuotes    []span // by cell, what stood in quotes; empty when the record has none
	err         error
}

type span struct{ start, end int32 }

// Cell returns the current row's cell in a column. It is valid until the next
// row is read.
func (r *records) Cell(column int) []byte {
	at := r.cells[column]
	cell := r.text[at.start:at.end]
	if n := len(cell); n == 0 || visible(cell[0]) && visible(cell[n-1]) {
		return cell
	}
	return bytes.TrimSpace(cell)
}

// Verbatim is Cell for text in which spaces matter: it keeps those inside quotes.
func (r *records) Verbatim(column int) []byte {
	if column < len(r.inQuotes) {
		if at := r.inQuotes[column]; at.start < at.end {
			return r.text[at.start:at.end]
		}
	}
	return r.Cell(column)
}

func visible(c byte) bool { return ' ' < c && c < 0x7f }

// Errorf returns an *input.Error at the current row.
func (r *records) Errorf(format string, args ...any) error {
	return input.Errorf(r.file, r.first, format, args...)
}

// used returns the number of cells up to the last that is not empty.
func (r *records) used() int {
	n := len(r.cells)
	for n > 0 && len(r.Cell(n-1)) == 0 {
		n--
	}
	return n
}

func (r *records) nextLine() bool {
	switch {
	case r.err != nil:
		return false
	case len(r.ahead) > 0:
		r.line, r.ahead = r.ahead[0], r.ahead[1:]
	case r.rest == nil:
		return false
	case r.rest.Next():
		r.line = r.rest.Bytes()
	default:
		r.err = r.rest.Err()
		return false
	}
	r.last++
	return true
}

// split finds the cells of the record that starts on the current line.
func (r *records) split() bool {
	r.first, r.cells, r.inQuotes = r.last, r.cells[:0], r.inQuotes[:0]
	switch {
	case len(r.line) > MaxColumns && bytes.Count(r.line, []byte{r.separator}) >= MaxColumns:
		r.err = r.Errorf("the row has more than the limit of %d cells", MaxColumns)
	case bytes.IndexByte(r.line, '"') >= 0:
		r.splitQuoted()
	default:
		r.splitPlain()
	}
	return r.err == nil
}

func (r *records) splitPlain() {
	cells, separator, start := r.cells, r.separator, 0
	for i, c := range r.line {
		if c == separator {
			cells = append(cells, span{int32(start), int32(i)})
			start = i + 1
		}
	}
	cells = append(cells, span{int32(start), int32(len(r.line))})
	r.text, r.cells = r.line, cells
}

func (r *records) splitQuoted() {
	r.unquoted = r.unquoted[:0]
	for rest, more := r.line, true; more && r.err == nil; {
		start := len(r.unquoted)
		inside, quoted := bytes.CutPrefix(bytes.TrimLeft(rest, " "), []byte{'"'})
		if quoted {
			rest = r.unquote(inside)
		}
		r.inQuotes = append(r.inQuotes, span{int32(start), int32(len(r.unquoted))})
		var bare []byte
		bare, rest, more = bytes.Cut(rest, []byte{r.separator})
		if quoted && len(bytes.TrimSpace(bare)) > 0 {
			r.err = r.Errorf(`text follows a closing quote: inside quotes, write a quote as ""`)
		}
		r.unquoted = append(r.unquoted, bare...)
		r.cells = append(r.cells, span{int32(start), int32(len(r.unquoted))})
	}
	r.text = r.unquoted
}

// unquote copies a cell up to its closing quote, which may be on a later line,
// and returns what follows that.
func (r *records) unquote(rest []byte) []byte {
	for {
		inside, after, closed := bytes.Cut(rest, []byte{'"'})
		r.unquoted = append(r.unquoted, inside...)
		switch {
		case closed && bytes.HasPrefix(after, []byte{'"'}):
			r.unquoted, rest = append(r.unquoted, '"'), after[1:]
		case closed:
			return after
		case len(r.unquoted) < input.MaxLine && r.nextLine():
			r.unquoted, rest = append(r.unquoted, '\n'), r.line
		default:
			if r.err == nil {
				r.err = r.Errorf("a quote is opened and never closed")
			}
			return nil
		}
	}
}

package samples

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A wordKind is what a word of ARFF text turned out to be.
type wordKind uint8

const (
	endOfLine wordKind = iota // or a comment, or an error
	bareWord
	quotedWord
	openBrace
	closeBrace
)

var endsWord = func() (ends [256]bool) {
	for c := range ' ' + 1 {
		ends[c] = true
	}
	ends[','], ends['%'], ends['{'], ends['}'] = true, true, true, true
	return ends
}()

// words splits one line of ARFF at commas and white space.
type words struct {
	line     []byte
	at       int
	unquoted []byte
	err      error
}

func (w *words) reset(line []byte) { w.line, w.at, w.err = line, 0, nil }

// next returns a word that is valid until the next call.
func (w *words) next() ([]byte, wordKind) {
	line, start, commas := w.line, w.at, 0
	if start == 0 {
		commas = 1
	}
	for ; start < len(line) && (line[start] <= ' ' || line[start] == ','); start++ {
		if line[start] == ',' {
			commas++
		}
	}
	if start == len(line) || line[start] == '%' {
		return nil, endOfLine
	}
	if commas > 1 {
		return w.fail("a value is empty: write a missing one as ?")
	}
	switch w.at = start + 1; line[start] {
	case '{':
		return line[start:w.at], openBrace
	case '}':
		return line[start:w.at], closeBrace
	case '\'', '"':
		return w.quoted(line[start])
	}
	end := start + 1
	for end < len(line) && !endsWord[line[end]] {
		end++
	}
	w.at = end
	return line[start:end], bareWord
}

func (w *words) quoted(mark byte) ([]byte, wordKind) {
	line, start := w.line, w.at
	for end, escaped := start, false; end < len(line); end++ {
		switch line[end] {
		case '\\':
			end, escaped = end+1, true
		case mark:
			if w.at = end + 1; escaped {
				return w.unescape(line[start:end]), quotedWord
			}
			return line[start:end], quotedWord
		}
	}
	return w.fail("a quote is opened and never closed")
}

func (w *words) unescape(text []byte) []byte {
	w.unquoted = w.unquoted[:0]
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '\\' {
			i++
			c = text[i]
			if control := bytes.IndexByte([]byte("nrt"), c); control >= 0 {
				c = "\n\r\t"[control]
			}
		}
		w.unquoted = append(w.unquoted, c)
	}
	return w.unquoted
}

func (w *words) fail(cause string) ([]byte, wordKind) {
	w.at, w.err = len(w.line), errors.New(cause)
	return nil, endOfLine
}

func (k wordKind) isWord() bool { return k == bareWord || k == quotedWord }

// WriteARFF writes the set in WEKA's format, with the class last and every
// number exact.
func WriteARFF(w io.Writer, s *Set) error {
	text := fmt.Appendf(nil, "@relation %s\n\n", quote(cmp.Or(s.Name, "data")))
	columns := slices.Concat(s.Attributes, []Column{s.Class})
	levels := make([][]string, len(columns))
	for i, column := range columns {
		kind := "numeric"
		if column.Nominal() {
			for _, level := range column.Levels {
				levels[i] = append(levels[i], quote(level))
			}
			kind = "{" + strings.Join(levels[i], ",") + "}"
		}
		text = fmt.Appendf(text, "@attribute %s %s\n", quote(column.Name), kind)
	}
	text = append(text, "\n@data\n"...)
	for r := range s.Len() {
		for i := range columns {
			switch value := columns[i].Value(r); {
			case math.IsNaN(value):
				text = append(text, '?')
			case columns[i].Nominal():
				text = append(text, levels[i][int(value)]...)
			default:
				text = strconv.AppendFloat(text, value, 'g', -1, 64)
			}
			text = append(text, ',')
		}
		text[len(text)-1] = '\n'
	}
	_, err := w.Write(text)
	return err
}

func quote(word string) string {
	special := func(r rune) bool { return r <= ' ' || strings.ContainsRune(`,'"%{}\`, r) }
	if word != "" && word != "?" && !strings.ContainsFunc(word, special) {
		return word
	}
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`, "\r", `\r`, "\t", `\t`).Replace(word) + "'"
}

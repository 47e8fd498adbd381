package input

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"unicode/utf8"
)

// Limits on a text file's lines.
const (
	MaxLine       = 64 << 20 // bytes
	maxEmptyLines = 1 << 21  // in a row: twice the rows of a spreadsheet
	maxEmptyBytes = 256 << 20
)

// Lines reads text a line at a time. A line ends with LF, CRLF or CR.
type Lines struct {
	// OnlyUTF8 makes a line in another encoding an error.
	OnlyUTF8 bool

	file    string
	scanner *bufio.Scanner
	number  int
	empty   struct{ lines, bytes int } // since the last line that held anything
	clear   int                        // bytes of the next line that are known to hold no line end
	err     error
}

// NewLines reads lines from text, which messages call file.
func NewLines(text io.Reader, file string) *Lines {
	l := &Lines{file: file, scanner: bufio.NewScanner(text)}
	l.scanner.Buffer(make([]byte, 32<<10), MaxLine)
	l.scanner.Split(l.split)
	return l
}

// Next moves to the next line. It returns false at the end or on an error.
func (l *Lines) Next() bool {
	if l.err != nil {
		return false
	}
	l.number++
	more := l.scanner.Scan()
	l.empty.lines, l.empty.bytes = l.empty.lines+1, l.empty.bytes+len(l.Bytes())
	if slices.ContainsFunc(l.Bytes(), func(c byte) bool { return c > ' ' && c != ',' && c != ';' }) {
		l.empty.lines, l.empty.bytes = 0, 0
	}
	switch err := l.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		l.err = l.Errorf("the line is longer than the limit of %d MiB", MaxLine>>20)
	case err != nil:
		l.err = FileError(l.file, err)
	case l.empty.lines > maxEmptyLines || l.empty.bytes > maxEmptyBytes:
		l.err = l.Errorf("more empty lines in a row than the limit of %d, or %d MiB", maxEmptyLines, maxEmptyBytes>>20)
	case bytes.IndexByte(l.Bytes(), 0) >= 0:
		l.err = l.Errorf("this is not text: save the file as plain text or CSV, in UTF-8")
	case l.OnlyUTF8 && !utf8.Valid(l.Bytes()):
		l.err = NotUTF8(l.file, l.number, "CSV UTF-8")
	}
	return more && l.err == nil
}

// NotUTF8 returns the *Error for a line in another encoding, whose names would be corrupted.
func NotUTF8(file string, line int, saveAs string) error {
	return Errorf(file, line, "the file is not in UTF-8: save it as %s", saveAs)
}

// Bytes returns the line without its end. It is valid until Next is called.
func (l *Lines) Bytes() []byte { return l.scanner.Bytes() }

// Number returns the line's number, from 1.
func (l *Lines) Number() int { return l.number }

// Err returns the *Error that stopped Next, if one did.
func (l *Lines) Err() error { return l.err }

// Errorf returns an *Error at the current line.
func (l *Lines) Errorf(format string, args ...any) error {
	return Errorf(l.file, l.number, format, args...)
}

func (l *Lines) split(data []byte, atEOF bool) (int, []byte, error) {
	end := l.clear + lineLength(data[l.clear:])
	rest := data[end:]
	// A last CR may be the first half of a CRLF.
	if len(data) == 0 || !atEOF && (len(rest) == 0 || string(rest) == "\r") {
		l.clear = end
		return 0, nil, nil
	}
	l.clear = 0
	if bytes.HasPrefix(rest, []byte("\r\n")) {
		return end + 2, data[:end], nil
	}
	return min(end+1, len(data)), data[:end], nil
}

// lineLength looks for LF and CR a window at a time, so that a file with only
// one of them is not searched to its end at every line.
func lineLength(data []byte) int {
	const window = 1024
	for start := 0; start < len(data); start += window {
		part := data[start:min(start+window, len(data))]
		end := bytes.IndexByte(part, '\n')
		if end >= 0 {
			part = part[:end]
		}
		if cr := bytes.IndexByte(part, '\r'); cr >= 0 {
			end = cr
		}
		if end >= 0 {
			return start + end
		}
	}
	return len(data)
}

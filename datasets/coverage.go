package datasets

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"strconv"
	"strings"
	"sync"

	"onoff/internal/input"
)

// noBreakSpace parts the words of text that was pasted from a page.
const noBreakSpace = "\u00a0"

// sizeLine starts a line "#onoff:size ELEMENT N", which says that an element
// stands for N. To readers that know no sizes it is a comment.
const sizeLine = "#onoff:size"

// A coverageReader reads coverage.txt: on each line a test's id, then the
// elements that it covers.
type coverageReader struct {
	*roster
	lines  *input.Lines
	spaced int // the length of the longest id that holds a space
	words  wordReader
}

// readCoverage inflates, splits and merges the lines side by side: unmerged
// coverage is by far a subject's largest file.
func readCoverage(text io.Reader, listed *roster) (*merger, error) {
	ahead, stop := readAhead(text)
	defer stop()
	m := startMerger()
	defer m.finish()
	r := coverageReader{roster: listed, lines: input.NewLines(ahead, listed.file), words: newWordReader(&listed.elements)}
	return m, r.read(m)
}

// readAhead reads text in a goroutine of its own, which stop ends.
func readAhead(text io.Reader) (ahead io.Reader, stop func()) {
	const size = 256 << 10
	out, in := io.Pipe()
	var reading sync.WaitGroup
	reading.Go(func() {
		buffered := bufio.NewWriterSize(in, size)
		_, err := buffered.ReadFrom(text)
		in.CloseWithError(cmp.Or(buffered.Flush(), err))
	})
	return bufio.NewReaderSize(out, size), func() {
		out.Close()
		reading.Wait()
	}
}

func (r *coverageReader) read(m *merger) error {
	for _, id := range r.Tests() {
		if strings.Contains(id, " ") {
			r.spaced = max(r.spaced, len(id))
		}
	}
	const maxComments = MaxTests // any more are taken for unknown tests
	var elements []int32
	comments := 0
	for r.lines.Next() {
		line := bytes.TrimSpace(r.lines.Bytes())
		if len(line) == 0 {
			continue
		}
		id, rest, err := r.cutID(line)
		if err != nil {
			return err
		}
		if id == sizeLine && !r.isTest(id) {
			if err := r.readSize(rest); err != nil {
				return err
			}
			continue
		}
		if line[0] == '#' && comments < maxComments && !r.isTest(id) {
			comments++
			continue
		}
		test, err := r.check(id, r.lines.Number())
		if err != nil {
			return err
		}
		if test >= 0 {
			if bytes.Contains(rest, []byte(noBreakSpace)) {
				rest = bytes.ReplaceAll(rest, []byte(noBreakSpace), []byte(" "))
			}
			elements = r.words.appendAll(elements[:0], rest)
			r.pairs += len(elements)
			m.add(test, elements, len(r.elements.list))
		}
	}
	return r.lines.Err()
}

func (r *coverageReader) readSize(rest []byte) error {
	words := bytes.FieldsFunc(rest, func(c rune) bool { return c <= ' ' })
	if len(words) != 2 {
		return r.lines.Errorf("the line must be %s ELEMENT N", sizeLine)
	}
	size, err := strconv.Atoi(string(words[1]))
	if err != nil || size < 1 || size > MaxElements {
		return r.lines.Errorf("%.40q is not a size from 1 to %d", words[1], MaxElements)
	}
	r.SetElementSize(r.elements.addBytes(words[0]), int32(size))
	if limit := r.Exceeded(); limit != "" {
		return r.lines.Errorf("%s", limit)
	}
	return nil
}

// cutID takes the id from the start of a line. One that holds spaces is in
// double quotes, or else must be the only known id that the line starts with.
func (r *coverageReader) cutID(line []byte) (id string, rest []byte, err error) {
	if line[0] == '"' {
		if quoted, err := strconv.QuotedPrefix(string(line)); err == nil {
			id, err = strconv.Unquote(quoted)
			return id, line[len(quoted):], err
		}
	}
	end := wordEnd(line, 0)
	id, rest = string(line[:end]), line[end:]
	found := r.spaced > 0 && r.isTest(id)
	for end < min(len(line), r.spaced) {
		end = wordEnd(line, end+1)
		if r.isTest(string(line[:end])) {
			if found {
				return "", nil, r.lines.Errorf("the test may be %q or %q: put its id in double quotes", id, line[:end])
			}
			id, rest, found = string(line[:end]), line[end:], true
		}
	}
	return id, rest, nil
}

func (r *coverageReader) isTest(id string) bool {
	_, known := r.tests.index[id]
	return known
}

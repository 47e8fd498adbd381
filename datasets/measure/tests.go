package measure

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"onoff/datasets"
	"onoff/internal/input"
)

// A test is one line of the list of tests.
type test struct {
	number int
	line   string
}

func (t test) id() string { return "t" + strconv.Itoa(t.number) }

func (h *harness) readTests() error {
	path := h.path(h.Tests)
	file, err := input.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := input.NewLines(file, path)
	for lines.Next() {
		line := string(lines.Bytes())
		switch trimmed := strings.TrimSpace(line); {
		case trimmed == "" || trimmed[0] == '#':
			continue
		case strings.ContainsRune(line, 0):
			return lines.Errorf("a zero byte, which no command line can hold")
		case strings.HasPrefix(trimmed, "-P[") && strings.HasSuffix(trimmed, "]"):
			return lines.Errorf("this is a line for SIR's mts: write what is inside -P[...], and -I[FILE] as < FILE")
		case len(h.tests) == datasets.MaxTests:
			return lines.Errorf("more than %d tests", datasets.MaxTests)
		}
		h.tests = append(h.tests, test{lines.Number(), line})
	}
	switch {
	case lines.Err() != nil:
		return lines.Err()
	case len(h.tests) == 0:
		return input.Errorf(path, 0, "lists no test")
	case h.Program != "" && !slices.ContainsFunc(h.tests, h.startsWithArgument):
		return input.Errorf(path, h.tests[0].number, "every test starts with the program's name, which it would get as an argument: "+
			"list only the arguments or, if that is meant, put the name in quotes")
	}
	return nil
}

func (h *harness) startsWithArgument(t test) bool {
	first := filepath.Clean(strings.Fields(t.line)[0])
	return first != filepath.Clean(h.Program) && first != filepath.Base(h.Program)
}

// splitPlain splits a line as the shell would, if it has only words, quotes
// and one "< file". Such a test needs no shell, which would double its cost.
func splitPlain(line string) (words []string, stdin string, plain bool) {
	redirecting := false
	for line = strings.TrimLeft(line, " \t"); line != ""; line = strings.TrimLeft(line, " \t") {
		if line[0] == '<' && !redirecting && stdin == "" {
			redirecting, line = true, line[1:]
			continue
		}
		var word string
		if word, line, plain = plainWord(line); !plain {
			return nil, "", false
		}
		switch {
		case !redirecting:
			words = append(words, word)
		case word == "":
			return nil, "", false
		default:
			stdin, redirecting = word, false
		}
	}
	return words, stdin, !redirecting
}

func plainWord(line string) (word, rest string, plain bool) {
	var text strings.Builder
	for line != "" && line[0] != ' ' && line[0] != '\t' {
		switch c := line[0]; {
		case c == '\'' || c == '"':
			quoted, after, closed := strings.Cut(line[1:], line[:1])
			if !closed || c == '"' && strings.ContainsAny(quoted, "$`\\") {
				return "", "", false
			}
			text.WriteString(quoted)
			line = after
		case c < ' ' || strings.IndexByte("|&;<>()$`\\*?[]#~{}!", c) >= 0:
			return "", "", false
		default:
			text.WriteByte(c)
			line = line[1:]
		}
	}
	return text.String(), line, true
}

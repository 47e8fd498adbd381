package measure

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"onoff/datasets"
	"onoff/internal/input"
	"onoff/internal/process"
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

// command returns what runs a test on a version, in the folder dir. Every
// version starts under the same name, which programs print.
func (h *harness) command(t test, v *version, dir string, env []string) process.Command {
	if h.Program == "" {
		return shell(t.line, dir, env)
	}
	name := filepath.Base(h.Program)
	words, stdin, plain := splitPlain(t.line)
	switch {
	case plain:
		return process.Command{Path: filepath.Join(v.dir, h.Program), Args: append([]string{name}, words...), Dir: dir, Env: env, Stdin: within(dir, stdin)}
	case slices.Contains(shellBuiltins, name):
		return shell("env "+name+" "+t.line, dir, env)
	}
	return shell("''"+process.Quote(name)+" "+t.line, dir, env) // with no quotes, "time" would be a keyword
}

func shell(script, dir string, env []string) process.Command {
	return process.Command{Path: "/bin/sh", Args: []string{"sh", "-c", script}, Dir: dir, Env: env}
}

// shellBuiltins are names under which the shell would run its own code.
var shellBuiltins = []string{
	"alias", "bg", "cd", "command", "echo", "eval", "exec", "exit", "export", "false", "fg", "getopts", "hash",
	"history", "jobs", "kill", "let", "local", "printf", "pwd", "read", "set", "shift", "source", "test", "times",
	"trap", "true", "type", "ulimit", "umask", "wait",
}

// within returns where a path, if there is one, leads from dir.
func within(dir, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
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

// A robustnessRule says what is a robustness test. It sees only the test
// and the correct version, never the faults.
type robustnessRule struct {
	statuses     []int
	output, line *regexp.Regexp
}

func (r robustnessRule) isDefault() bool {
	return len(r.statuses) == 0 && r.output == nil && r.line == nil
}

func (r robustnessRule) holds(t test, correct process.Result) bool {
	return r.isDefault() && correct.Status != 0 ||
		slices.Contains(r.statuses, correct.Status) ||
		r.output != nil && (r.output.Match(correct.Stdout) || r.output.Match(correct.Stderr)) ||
		r.line != nil && r.line.MatchString(t.line)
}

func (r robustnessRule) String() string {
	if r.isDefault() {
		return "the correct version exits with a status other than 0"
	}
	var parts []string
	for _, status := range r.statuses {
		parts = append(parts, fmt.Sprint("the correct version exits with status ", status))
	}
	if r.output != nil {
		parts = append(parts, "the correct version prints a match for `"+written(r.output)+"`")
	}
	if r.line != nil {
		parts = append(parts, "its line matches `"+written(r.line)+"`")
	}
	return strings.Join(parts, ", or ")
}

// multiline, before a pattern, has ^ and $ match at each line.
const multiline = "(?m)"

func written(pattern *regexp.Regexp) string { return strings.TrimPrefix(pattern.String(), multiline) }

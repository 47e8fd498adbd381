package measure

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A rejection is the rule for what is a robustness test. It sees only the test
// and the correct version, never the faults.
type rejection struct {
	statuses     []int
	output, line *regexp.Regexp
}

func (r rejection) isDefault() bool { return len(r.statuses) == 0 && r.output == nil && r.line == nil }

func (r rejection) holds(t test, status int, printed *runner) bool {
	return r.isDefault() && status != 0 ||
		slices.Contains(r.statuses, status) ||
		r.output != nil && (r.output.Match(printed.stdout) || r.output.Match(printed.stderr)) ||
		r.line != nil && r.line.MatchString(t.line)
}

func (r rejection) String() string {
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

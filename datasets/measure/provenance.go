package measure

import (
	"fmt"
	"runtime"
	"strings"
)

const provenanceName = "PROVENANCE.md"

// A tally counts what the user should know of a measurement.
type tally struct {
	kept, robustness              int
	stopped, uncovered, disturbed int
	failures                      []int // by fault
	setAside                      []setAside
}

type setAside struct {
	test
	reason string
}

func (c *tally) add(t test, r record) {
	if r.SetAside != "" {
		c.setAside = append(c.setAside, setAside{t, r.SetAside})
		return
	}
	c.kept++
	c.stopped += r.Stopped
	for _, fault := range r.Reveals {
		c.failures[fault]++
	}
	if r.Robustness {
		c.robustness++
	}
	if len(r.Covers) == 0 {
		c.uncovered++
	}
	if r.Disturbed {
		c.disturbed++
	}
}

// summary is a few lines of counts and of what needs the user's attention.
func (m *measurement) summary(c *tally) string {
	var unrevealed []string
	for i, failures := range c.failures {
		if failures == 0 {
			unrevealed = append(unrevealed, m.faults[i].name)
		}
	}
	var text strings.Builder
	line := func(applies bool, format string, args ...any) {
		if applies {
			fmt.Fprintf(&text, format+"\n", args...)
		}
	}
	line(true, "Tests: %d. Faults: %d, of which %d revealed.", c.kept, len(m.faults), len(m.faults)-len(unrevealed))
	line(true, "Robustness tests: %d. A test is one when %s.", c.robustness, m.rejected)
	line(len(unrevealed) > 0, "Revealed by no test: %s.", firstFew(unrevealed))
	line(c.stopped > 0, "Runs of faulty versions that a limit stopped, and so are failures: %d.", c.stopped)
	line(m.collector == nil, "Coverage was not measured.")
	line(m.collector != nil && c.uncovered > 0, "Tests with no coverage, as after a crash: %d.", c.uncovered)
	line(c.disturbed > 0, "Tests that behave differently when built for coverage, as when they read stray memory: %d.", c.disturbed)
	if len(c.setAside) > 0 {
		line(true, "Tests set aside: %d, listed in %s. The first is %s, because %s.",
			len(c.setAside), provenanceName, c.setAside[0].id(), c.setAside[0].reason)
	}
	return text.String()
}

func firstFew(names []string) string {
	const shown = 10
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}

// provenance states how the subject was measured, for the paper that uses it.
func (m *measurement) provenance(c *tally) string {
	var text strings.Builder
	item := func(format string, args ...any) { fmt.Fprintf(&text, "- "+format+"\n", args...) }
	fmt.Fprintf(&text, "# Provenance\n\nMeasured by `onoff measure` on %s/%s.\n\n## Method\n\n", runtime.GOOS, runtime.GOARCH)
	item("The correct version is `%s`. Test tN is line N of `%s`.", m.Source, m.Tests)
	if m.Build != "" {
		item("Each version was built by `%s`.", strings.ReplaceAll(strings.TrimSpace(m.Build), "\n", "; "))
	}
	item("A test reveals a fault when the faulty version differs from the correct one in any of: %s.", strings.Join(m.Compare, ", "))
	for _, pattern := range m.Ignore {
		item("Text that matches `%s` is ignored.", pattern)
	}
	item("A run is stopped after %v or %d MB of output.", m.limits.time, m.MaxOutput)
	item("The correct version ran each test %d times, before and after the faulty ones.", m.CorrectRuns)
	if m.collector != nil {
		item("Coverage is %s by the correct version.", coverageKinds[m.Coverage].elements)
	}
	text.WriteString("\n## Counts\n\n")
	for line := range strings.Lines(m.summary(c)) {
		text.WriteString("- " + line)
	}
	if len(c.setAside) > 0 {
		text.WriteString("\n## Tests set aside\n\n")
	}
	for _, t := range c.setAside {
		item("%s: %s.", t.id(), t.reason)
	}
	return text.String()
}

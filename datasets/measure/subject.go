package measure

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"onoff/datasets"
	"onoff/datasets/cmetrics"
	"onoff/internal/input"
)

const (
	provenanceName  = "PROVENANCE.md"
	provenanceStart = "# Provenance\n\nMeasured by `onoff measure`"
)

// A Result describes the subject that Measure wrote.
type Result struct {
	Tests, Faults, Revealed int
	Robustness              int    // tests
	RobustnessRule          string // continues "A test is one when"
	Unrevealed              []string
	// Warnings say what was left out or may be wrong, a sentence each. The subject
	// keeps them for the reports that use it.
	Warnings []string
}

// String is the summary for the terminal.
func (r *Result) String() string {
	lines := []string{
		fmt.Sprintf("Tests: %d. Faults: %d, of which %d revealed.", r.Tests, r.Faults, r.Revealed),
		fmt.Sprintf("Robustness tests: %d. A test is one when %s.", r.Robustness, r.RobustnessRule),
	}
	if len(r.Unrevealed) > 0 {
		lines = append(lines, "Revealed by no test: "+firstFew(r.Unrevealed)+".")
	}
	return strings.Join(append(lines, r.Warnings...), "\n") + "\n"
}

func firstFew(names []string) string {
	const shown = 10
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}

var defineOption = regexp.MustCompile(`(?:^|[\s"'=])-D ?([A-Za-z_]\w*(?:=[\w.+-]+)?)`)

// staticMetrics measures the paths that the harness lists, or else the C files
// of the source that are not inputs of tests.
func (h *harness) staticMetrics() ([]datasets.Metric, error) {
	var paths []string
	if h.Metrics != nil {
		for _, path := range *h.Metrics {
			paths = append(paths, h.path(path))
		}
	} else if h.source.HasExtension(".c") && h.Coverage != goCoverage {
		inputs := h.path(h.Inputs) + string(filepath.Separator)
		for _, e := range h.source.Entries {
			isInput := strings.HasPrefix(e.Origin, inputs) && !strings.HasPrefix(h.path(h.Source)+string(filepath.Separator), inputs)
			if kind := filepath.Ext(e.Name); (kind == ".c" || kind == ".h") && !e.Mode.IsDir() && !isInput {
				paths = append(paths, e.Origin)
			}
		}
	}
	if len(paths) == 0 {
		return nil, nil
	}
	defines := h.Defines
	if defines == nil {
		for _, option := range defineOption.FindAllStringSubmatch(h.Build, -1) {
			defines = append(defines, option[1])
		}
	}
	metrics, err := cmetrics.Measure(paths, defines...)
	if err != nil {
		return nil, fmt.Errorf("%w\nIn the harness, defines = [\"NAME\"] sets macros for the static metrics, and metrics chooses their files; metrics = [] chooses none", err)
	}
	return metrics, nil
}

func (m *measurement) writeOptions(provenance string) datasets.WriteOptions {
	inputs := []string{m.filePath, m.path(m.Tests)}
	if m.Inputs != "" {
		inputs = append(inputs, m.path(m.Inputs))
	}
	// A subject that was measured into the source's folder is no part of the source.
	if old, _ := os.ReadFile(filepath.Join(m.Out, provenanceName)); !bytes.HasPrefix(old, []byte(provenanceStart)) {
		inputs = append(inputs, m.path(m.Source))
	}
	for _, fault := range m.faults {
		inputs = append(inputs, fault.folder, fault.patch)
	}
	return datasets.WriteOptions{Replace: m.Replace, Inputs: inputs, Notes: map[string]string{provenanceName: provenance}, Messages: m.Progress}
}

// A tally counts the records of a measurement.
type tally struct {
	kept, robustness                 int
	stopped, uncovered, coverDiffers int
	revealed                         []bool   // by fault
	intermittent                     []string // such as "t1 on v2"
	setAside                         []setAside
}

type setAside struct {
	test
	reason string
}

// write turns the journal into the subject.
func (m *measurement) write(ctx context.Context, metrics []datasets.Metric) (*Result, error) {
	b := &datasets.Builder{Metrics: metrics}
	counts := &tally{revealed: make([]bool, len(m.faults))}
	for _, fault := range m.faults {
		b.Fault(fault.name)
	}
	for i, t := range m.tests {
		r, err := m.journal.Read(i)
		if err != nil {
			return nil, err
		}
		if r.SetAside != "" {
			counts.setAside = append(counts.setAside, setAside{t, r.SetAside})
		} else {
			m.addTest(b, counts, t, r)
		}
	}
	if err := m.checkUsable(counts); err != nil {
		m.journal.Discard()
		return nil, err
	}
	result := m.result(counts)
	b.Notes = result.Warnings
	if err := datasets.WriteSubject(ctx, m.Out, b, m.writeOptions(m.provenance(result, counts))); err != nil {
		return nil, m.stopped(ctx, err)
	}
	m.journal.Discard()
	return result, nil
}

func (m *measurement) addTest(b *datasets.Builder, counts *tally, t test, r record) {
	index := b.Test(t.id())
	b.SetSeconds(index, r.Seconds)
	b.Reveal(index, r.Reveals...)
	for _, covered := range r.Covers {
		element := b.Element(covered.Name)
		b.Cover(index, element)
		if covered.Size > 1 {
			b.SetElementSize(element, covered.Size)
		}
	}
	if r.Robustness {
		b.Pool(datasets.Robustness, index)
		counts.robustness++
	}
	for _, p := range m.pools {
		b.Pool(p.name)
		if p.pattern.MatchString(t.line) {
			b.Pool(p.name, index)
		}
	}
	counts.kept++
	counts.stopped += r.Stopped
	for _, fault := range r.Reveals {
		counts.revealed[fault] = true
	}
	for _, fault := range r.Intermittent {
		counts.intermittent = append(counts.intermittent, t.id()+" on "+m.faults[fault].name)
	}
	if len(r.Covers) == 0 {
		counts.uncovered++
	}
	if r.CoverDiffers {
		counts.coverDiffers++
	}
}

func (m *measurement) checkUsable(counts *tally) error {
	if counts.kept == 0 {
		first := counts.setAside[0]
		return input.Errorf(m.path(m.Tests), first.number, "every test was set aside, this one because %s", first.reason)
	}
	if m.collector != nil && counts.uncovered == counts.kept {
		return m.noCoverage("of the list")
	}
	return nil
}

func (m *measurement) result(c *tally) *Result {
	r := &Result{Tests: c.kept, Faults: len(m.faults), Robustness: c.robustness, RobustnessRule: m.robustness.String()}
	var unchanged []string
	for i, fault := range m.faults {
		if c.revealed[i] {
			r.Revealed++
			continue
		}
		r.Unrevealed = append(r.Unrevealed, fault.name)
		if fault.builtAsCorrect {
			unchanged = append(unchanged, fault.name)
		}
	}
	warn := func(applies bool, format string, args ...any) {
		if applies {
			r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
		}
	}
	warn(len(unchanged) > 0, "Faults whose flags changed nothing that was built: %s.", firstFew(unchanged))
	warn(len(m.prebuilt) > 0, "Compiled files that the build does not make, and that no fault's source can change: %s.", firstFew(m.prebuilt))
	warn(c.stopped > 0, "Failures in which a limit stopped the faulty version: %d.", c.stopped)
	warn(len(c.intermittent) > 0, "Differences that did not repeat, and are not counted as failures: %d, listed in %s.", len(c.intermittent), provenanceName)
	warn(m.collector == nil, "Coverage was not measured.")
	warn(m.collector != nil && c.uncovered > 0, "Tests with no coverage, as after a crash: %d.", c.uncovered)
	warn(c.coverDiffers > 0, "Tests that behave differently when built for coverage, as when they are unstable or read undefined memory: %d.", c.coverDiffers)
	if len(c.setAside) > 0 {
		warn(true, "Tests set aside: %d, listed in %s. The first is %s, because %s.", len(c.setAside), provenanceName, c.setAside[0].id(), c.setAside[0].reason)
	}
	return r
}

// provenance states how the subject was measured, for the paper that uses it.
func (m *measurement) provenance(result *Result, c *tally) string {
	var text strings.Builder
	item := func(format string, args ...any) { fmt.Fprintf(&text, "- "+format+"\n", args...) }
	fmt.Fprintf(&text, "%s on %s/%s.\n\n## Method\n\n", provenanceStart, runtime.GOOS, runtime.GOARCH)
	item("The correct version is `%s`. Test tN is line N of `%s`.", m.Source, m.Tests)
	if m.Build != "" {
		item("Each version was built by `%s`.", strings.ReplaceAll(strings.TrimSpace(m.Build), "\n", "; "))
	}
	item("A test reveals a fault when the faulty version differs from the correct one in any of: %s.", strings.Join(m.Compare, ", "))
	for _, pattern := range m.Ignore {
		item("Text that matches `%s` is ignored.", pattern)
	}
	item("A run is stopped after %v, %d MB of output or %d MB of memory.", m.limits.Time, m.MaxOutput, m.MaxMemory)
	item("The correct version ran each test %d times, before and after the faulty ones. The test's run time is the shortest of these.", m.CorrectRuns)
	item("Each difference was confirmed by further runs of both versions. If runs are independent, the chance of a false failure is at most 1 in %.0f.", 1/maxFalseFailure)
	if m.collector != nil {
		item("Coverage is %s by the correct version.", coverageKinds[m.Coverage].elements)
	}
	text.WriteString("\n## Counts\n\n")
	for line := range strings.Lines(result.String()) {
		text.WriteString("- " + line)
	}
	if len(c.setAside) > 0 {
		text.WriteString("\n## Tests set aside\n\n")
	}
	for _, t := range c.setAside {
		item("%s: %s.", t.id(), t.reason)
	}
	if len(c.intermittent) > 0 {
		text.WriteString("\n## Differences that did not repeat\n\n")
	}
	for _, pair := range c.intermittent {
		item("%s", pair)
	}
	return text.String()
}

package measure

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"onoff/datasets"
	"onoff/datasets/cmetrics"
	"onoff/internal/input"
)

// staticMetrics measures the paths that the harness lists, or else the C files
// of the source that are not inputs of tests.
func (h *harness) staticMetrics() ([]datasets.Metric, error) {
	var paths []string
	if h.Metrics != nil {
		for _, path := range *h.Metrics {
			paths = append(paths, h.path(path))
		}
	} else if h.source.hasExtension(".c") && h.Coverage != goCoverage {
		inputs := h.path(h.Inputs) + string(filepath.Separator)
		for _, e := range h.source.entries {
			isInput := strings.HasPrefix(e.origin, inputs) && !strings.HasPrefix(h.path(h.Source)+string(filepath.Separator), inputs)
			if kind := filepath.Ext(e.name); (kind == ".c" || kind == ".h") && !e.mode.IsDir() && !isInput {
				paths = append(paths, e.origin)
			}
		}
	}
	if len(paths) == 0 {
		return nil, nil
	}
	metrics, err := cmetrics.Measure(paths)
	if err != nil {
		return nil, fmt.Errorf("%w\nThe harness's key metrics chooses the files for static metrics; metrics = [] chooses none", err)
	}
	return metrics, nil
}

func (m *measurement) writeOptions(provenance string) datasets.WriteOptions {
	return datasets.WriteOptions{Replace: m.Replace, Notes: map[string]string{provenanceName: provenance}}
}

// write turns the journal into the subject, and returns its summary.
func (m *measurement) write(ctx context.Context, metrics []datasets.Metric) (string, error) {
	b := &datasets.Builder{Metrics: metrics}
	counts := tally{failures: make([]int, len(m.faults))}
	for _, fault := range m.faults {
		b.Fault(fault.name)
	}
	for i, t := range m.tests {
		r, err := m.journal.read(i)
		if err != nil {
			return "", err
		}
		counts.add(t, r)
		if r.SetAside == "" {
			m.addTest(b, t, r)
		}
	}
	if err := m.checkUsable(&counts); err != nil {
		m.journal.discard()
		return "", err
	}
	if err := datasets.WriteSubject(ctx, m.Out, b, m.writeOptions(m.provenance(&counts))); err != nil {
		return "", err
	}
	m.journal.discard()
	return m.summary(&counts), nil
}

func (m *measurement) addTest(b *datasets.Builder, t test, r record) {
	index := b.Test(t.id())
	b.Reveal(index, r.Reveals...)
	for _, element := range r.Covers {
		b.Cover(index, b.Element(element))
	}
	if r.Robustness {
		b.Pool(datasets.Robustness, index)
	}
	for _, p := range m.pools {
		b.Pool(p.name)
		if p.pattern.MatchString(t.line) {
			b.Pool(p.name, index)
		}
	}
}

func (m *measurement) checkUsable(counts *tally) error {
	if counts.kept == 0 {
		first := counts.setAside[0]
		return input.Errorf(m.path(m.Tests), first.number, "every test was set aside, this one because %s", first.reason)
	}
	if m.collector != nil && counts.uncovered == counts.kept {
		return m.file.Errorf("build", `no test left any coverage: check that the tests run the program built with $FLAGS, or set coverage = "none"`)
	}
	return nil
}

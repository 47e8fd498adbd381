package session

import (
	"math/rand/v2"

	"onoff/datasets"
)

// A Find is the discovery of a fault.
type Find struct {
	Fault int32
	Spent float64 // of the budget, with the execution that found it
}

// Played is the result of a simulated session.
type Played struct {
	Finds []Find // in the order of discovery
	Log   []Execution
	Order []int32 // the tests that were run, each once
	Spent float64
}

// A Simulator plays sessions against a subject's measured outcomes, one at a
// time. Its memory and time follow the tests that are run, not the budget.
type Simulator struct {
	tester *Tester
	matrix matrixRunner
}

// NewSimulator returns a simulator for the subject, which must support the cost.
func NewSimulator(subject *datasets.Subject, techniques []Technique, cost Cost) *Simulator {
	return &Simulator{
		tester: NewTester(&subject.Suite, techniques, cost),
		matrix: matrixRunner{reveals: subject.Reveals, found: make([]bool, len(subject.Faults)), filter: newFaultFilter(subject)},
	}
}

// Play runs one session. The result is valid until the next call.
func (s *Simulator) Play(chooser Chooser, budget float64, rng *rand.Rand) (Played, error) {
	t := s.tester
	t.Start(budget, rng)
	s.matrix.reset()
	err := t.Run(chooser, &s.matrix)
	return Played{Finds: s.matrix.finds, Log: t.Log, Order: t.Order, Spent: min(t.Spent, budget)}, err
}

// matrixRunner is the Runner that knows the faults.
type matrixRunner struct {
	reveals datasets.Sets
	found   []bool // by fault
	finds   []Find
	filter  faultFilter
	overran bool // a test did not fit in the budget
}

func (m *matrixRunner) reset() {
	for _, find := range m.finds {
		m.found[find.Fault] = false
	}
	m.finds, m.overran, m.filter.left = m.finds[:0], false, m.filter.all
}

func (m *matrixRunner) More(t *Tester) bool {
	return !m.overran && (t.Cost == Seconds || t.Affords(1))
}

func (m *matrixRunner) Run(t *Tester, choice Choice) {
	cost := t.Cost.Of(t.Suite, choice.Test)
	if m.overran = !t.Affords(cost); m.overran {
		return
	}
	if m.filter.byTest[choice.Test]&m.filter.left.classes == 0 {
		t.Record(Execution{Choice: choice, Cost: cost})
		return
	}
	first, spent := len(m.finds), min(t.Spent+cost, t.Budget)
	for _, fault := range m.reveals.At(int(choice.Test)) {
		if !m.found[fault] {
			m.found[fault] = true
			m.finds = append(m.finds, Find{Fault: fault, Spent: spent})
		}
	}
	if revealed := len(m.finds) - first; t.Cost == Executions && revealed > 1 {
		m.failOncePerFault(t, choice, first)
	} else {
		t.Record(Execution{Choice: choice, NewFaults: revealed, Cost: cost})
	}
	for _, find := range m.finds[first:] {
		m.filter.left.count(find.Fault, -1)
	}
}

// failOncePerFault charges an execution for each of the finds from first on,
// and takes back those that the budget does not reach.
func (m *matrixRunner) failOncePerFault(t *Tester, choice Choice, first int) {
	revealed := m.finds[first:]
	if !t.Affords(float64(len(revealed))) {
		// Which faults the budget still reaches must not depend on their order in the matrix.
		t.Rand.Shuffle(len(revealed), func(i, j int) { revealed[i], revealed[j] = revealed[j], revealed[i] })
	}
	m.finds = m.finds[:first]
	for _, find := range revealed {
		if m.found[find.Fault] = t.Affords(1); m.found[find.Fault] {
			t.Record(Execution{Choice: choice, NewFaults: 1, Cost: 1})
			m.finds = append(m.finds, Find{Fault: find.Fault, Spent: t.Spent})
		}
	}
}

// A faultFilter shows from one word that a test finds nothing new, which is so of
// most tests. It sorts faults into 64 classes by their index. Not reading each
// test's list of faults makes sessions on Space about a quarter faster.
type faultFilter struct {
	byTest    []uint64 // the classes of the faults that it reveals
	all, left faultClasses
}

// faultClasses counts the faults in each class, and has a bit for each class with any.
type faultClasses struct {
	counts  [64]int32
	classes uint64
}

func (c *faultClasses) count(fault, change int32) {
	class := uint32(fault) % 64
	if c.counts[class] += change; c.counts[class] == 0 {
		c.classes &^= 1 << class
	} else {
		c.classes |= 1 << class
	}
}

func newFaultFilter(subject *datasets.Subject) faultFilter {
	f, seen := faultFilter{byTest: make([]uint64, subject.Reveals.Len())}, make([]bool, len(subject.Faults))
	for test := range f.byTest {
		for _, fault := range subject.Reveals.At(test) {
			if f.byTest[test] |= 1 << (uint32(fault) % 64); !seen[fault] {
				seen[fault] = true
				f.all.count(fault, 1)
			}
		}
	}
	return f
}

package loop

import (
	"fmt"
	"math"
	"slices"

	"onoff/experiments/melba"
	"onoff/experiments/melba/partition"
	"onoff/experiments/melba/search"
)

// probe runs tests with the choices of kept ones, in turn, each time the one
// with the most values that those choices have not had.
func (l *loop) probe() {
	if len(l.kept) == 0 {
		return
	}
	const usual, most = 2000, 4000 // variants, of all tests together
	inputs := len(l.spec.Inputs)
	each := max(4, usual/len(l.kept)/inputs)
	for _, r := range l.kept[:min(len(l.kept), l.Probes, 1+most/each/inputs)] {
		l.searcher.Vary(r.Test, each)
	}
	all := map[value]bool{}
	var groups []*probeGroup
	groupOf := map[string]*probeGroup{}
	for _, r := range l.kept {
		if groupOf[r.FrameKey()] == nil {
			groups = append(groups, &probeGroup{values: map[value]bool{}, edges: map[int32]bool{}, all: all})
			groupOf[r.FrameKey()] = groups[len(groups)-1]
		}
		groupOf[r.FrameKey()].note(r.Test)
	}
	for _, t := range l.searcher.Pool {
		if g := groupOf[t.FrameKey()]; g != nil && l.runOf[t.Key] == nil {
			g.tests, g.most = append(g.tests, t), append(g.most, math.MaxInt)
		}
	}
	for left := l.Probes; left > 0 && len(groups) > 0; left-- {
		if groups = slices.DeleteFunc(groups, func(g *probeGroup) bool { return len(g.tests) == 0 }); len(groups) > 0 {
			g := groups[0]
			if groups = append(groups[1:], g); l.run(g.next(l.searcher)) == nil {
				g.tests = nil
			}
		}
	}
}

// A probeGroup is the tests of one frame that have not run, and what those that have run had.
type probeGroup struct {
	tests       []*search.Test
	most        []int // the points that each test last had, which only fall
	edges       map[int32]bool
	values, all map[value]bool // the second, of all frames
}

func (g *probeGroup) note(t *search.Test) {
	for _, edge := range t.Edges {
		g.edges[edge] = true
	}
	for i, cell := range t.Cells {
		g.values[value{i, cell}], g.all[value{i, cell}] = true, true
	}
}

func (g *probeGroup) next(searcher *search.Searcher) *search.Test {
	best, highest := 0, -1
	for at, t := range g.tests {
		if g.most[at] <= highest {
			continue
		}
		points := 0
		for _, edge := range t.Edges {
			if !g.edges[edge] {
				points += 3
			}
		}
		for i, cell := range t.Cells {
			switch v := (value{i, cell}); {
			case g.values[v]:
			case searcher.Special(i, cell):
				points += 3
			case !g.all[v]:
				points += 2
			default:
				points++
			}
		}
		if g.most[at] = points; points > highest {
			best, highest = at, points
		}
	}
	t := g.tests[best]
	g.tests, g.most = slices.Delete(g.tests, best, best+1), slices.Delete(g.most, best, best+1)
	g.note(t)
	return t
}

// checkUseless keeps the tests that show a category to matter with an error or
// single choice. Those are not combined, so the suite alone would call it
// useless, and the next round's probes would propose it again.
func (l *loop) checkUseless() {
	useless := l.useless()
	if useless == nil {
		return
	}
	ran, left := map[string]bool{}, l.Probes
	for _, r := range l.runs {
		ran[r.FrameKey()] = true
	}
	for _, t := range l.searcher.Pool {
		if t.Marks > 0 && !ran[t.FrameKey()] && left > 0 {
			ran[t.FrameKey()], left = true, left-1
			l.run(t)
		}
	}
	for l.keepPartedBy(useless) {
		useless = l.useless()
	}
}

// useless returns the categories that a diagnosis of the suite says to remove.
func (l *loop) useless() (categories []int) {
	if l.learn() {
		for _, f := range l.Tree.Diagnose(nil).Findings {
			if f.Case == "2.1" {
				categories = append(categories, slices.Index(l.spec.CategoryNames(), f.Category))
			}
		}
	}
	return categories
}

// keepPartedBy keeps two runs of different classes that only these categories
// tell apart. It reports whether the suite grew.
func (l *loop) keepPartedBy(categories []int) bool {
	first := map[string]*run{}
	for _, r := range slices.Concat(l.kept, l.runs) {
		if r.problem != "" {
			continue
		}
		others := slices.Clone(r.Frame)
		for _, c := range categories {
			others[c] = 0
		}
		switch other := first[string(others)]; {
		case other == nil:
			first[string(others)] = r
		case !r.kept && r.class != other.class && r.FrameKey() != other.FrameKey():
			l.keep(other)
			l.keep(r)
			return true
		}
	}
	return false
}

const (
	mostProposals = 8
	// mostClasses is how many outputs one frame may have before they look like
	// values that are computed, which no list of choices could tell apart.
	mostClasses = 8
	// mostSteps bounds one narrowing. Halving 64 bits in each of two inputs takes 128.
	mostSteps = 200
)

// explainConflicts narrows down tests with equal choices and different outputs.
// Each proposal is tried on all runs, and the next conflict is one that it leaves.
func (l *loop) explainConflicts() {
	current := l.searcher
	var proposals []proposal
	unstable := map[string]bool{} // frames
	for !l.halted() {
		group := l.conflict(current, unstable)
		if group == nil {
			l.report(proposals, l.spare(current), true)
			return
		}
		a, b := closest(group)
		classes := map[string]bool{}
		for _, r := range group {
			classes[r.class] = true
		}
		stable := l.stable(a, 3) && l.stable(b, 3)
		if stable && len(classes) > max(mostClasses, len(l.spec.Outputs)) {
			l.keep(a)
			l.keep(b)
			l.findings = append(l.findings, melba.Finding{Case: "1", Action: "Group the outputs with [[output]] classes, or add the categories that decide them.",
				Detail: fmt.Sprintf("Runs with %s gave %d different outputs.", l.spec.Rule(a.Combination()), len(classes))})
			break
		}
		if stable {
			a, b = l.narrow(current, a, b)
		}
		if !stable || !l.stable(a, 3) || !l.stable(b, 3) {
			unstable[a.FrameKey()] = true
			continue
		}
		p, next := l.propose(current, a, b)
		if next == nil && proposals == nil {
			l.keep(a)
			l.keep(b)
			l.findings = append(l.findings, melba.Finding{Case: "1", Detail: l.evidence(a, b), Action: "Add a category or choice that tells these inputs apart."})
		}
		if next == nil || len(proposals) == mostProposals {
			break
		}
		current, proposals = next, append(proposals, p)
	}
	// Proposals that do not explain everything are guesses, and the later ones more so.
	l.report(proposals[:min(1, len(proposals))], nil, false)
}

// usable returns the runs whose outputs count, and the frame of each under a searcher's specification.
func (l *loop) usable(s *search.Searcher) (runs []*run, tests []*search.Test) {
	for _, r := range l.runs {
		if r.problem == "" {
			if t, err := s.Abstract(r.Cells); err == nil {
				runs, tests = append(runs, r), append(tests, t)
			}
		}
	}
	return runs, tests
}

// conflict returns the first group of runs with equal choices and different classes, or nil.
func (l *loop) conflict(s *search.Searcher, unstable map[string]bool) []*run {
	runs, tests := l.usable(s)
	groups := map[string][]*run{}
	for i, t := range tests {
		groups[t.FrameKey()] = append(groups[t.FrameKey()], runs[i])
	}
	for i, t := range tests {
		if group := groups[t.FrameKey()]; runs[i].class != group[0].class && !unstable[runs[i].FrameKey()] {
			return group
		}
	}
	return nil
}

// closest returns the two runs of different classes that differ in the fewest inputs.
func closest(group []*run) (a, b *run) {
	const tried = 50
	fewest := math.MaxInt
	for _, first := range group[:min(len(group), tried)] {
		for _, second := range group {
			if first.class != second.class {
				if count := len(search.Differing(first.Cells, second.Cells)); count < fewest {
					a, b, fewest = first, second, count
				}
			}
		}
	}
	return a, b
}

// narrow replaces one of two runs by one between them, with the same choices, for as long as there is one.
func (l *loop) narrow(s *search.Searcher, a, b *run) (_, _ *run) {
	start, err := s.Abstract(a.Cells)
	seen := map[string]bool{a.Key: true, b.Key: true}
	for step := 0; step < mostSteps && err == nil; step++ {
		var middle *run
		for cells := range s.Between(a.Cells, b.Cells) {
			if t := s.Usable(cells); t != nil && !seen[t.Key] && t.FrameKey() == start.FrameKey() {
				if seen[t.Key], t = true, l.searcher.Usable(cells); t != nil {
					middle = l.run(t)
					break
				}
			}
		}
		switch {
		case middle == nil:
			return a, b
		case middle.class == a.class:
			a = middle
		default:
			b = middle
		}
	}
	return a, b
}

// evidence words a pair that is narrowed down.
func (l *loop) evidence(a, b *run) string {
	differing := search.Differing(a.Cells, b.Cells)
	i := differing[0]
	if partition.Number(a.Cells[i]) > partition.Number(b.Cells[i]) {
		a, b = b, a
	}
	change := fmt.Sprintf("Within %s, the output changes from %.80q to %.80q between", l.spec.Rule(a.Combination()), a.class, b.class)
	if len(differing) > 1 {
		return fmt.Sprintf("%s (%s) and (%s).", change, l.spec.Describe(a.Cells), l.spec.Describe(b.Cells))
	}
	in, others := l.spec.Inputs[i], ""
	if len(a.Cells) > 1 {
		rest := partition.Spec{Inputs: slices.Delete(slices.Clone(l.spec.Inputs), i, i+1)}
		others = ", with " + rest.Describe(slices.Delete(slices.Clone(a.Cells), i, i+1))
	}
	return fmt.Sprintf("%s %s = %s and %[2]s = %[4]s%[5]s.", change, in.Name, in.Show(a.Cells[i]), in.Show(b.Cells[i]), others)
}

// spare returns the new categories that later proposals have made needless.
// The next round would call them useless.
func (l *loop) spare(s *search.Searcher) (categories []int) {
	if len(s.Spec.Categories) == len(l.spec.Categories) {
		return nil
	}
	runs, tests := l.usable(s)
	for c := len(l.spec.Categories); c < len(s.Spec.Categories); c++ {
		with := conflictLeft(runs, tests, c, func(i int) int32 { return tests[i].Frame[c] })
		if conflictLeft(runs, tests, c, func(int) int32 { return 0 }) < with+rounding {
			categories = append(categories, c)
			for _, t := range tests {
				t.Frame[c] = 0
			}
		}
	}
	return categories
}

// report keeps the pairs behind some proposals, and gives a finding for each
// category that they change, but for the spare ones.
func (l *loop) report(proposals []proposal, spare []int, explainAll bool) {
	if proposals == nil {
		return
	}
	spec := proposals[len(proposals)-1].spec
	for c, category := range spec.Categories {
		f := melba.Finding{Case: "1.2", Category: category.Name}
		for _, p := range proposals {
			if p.category == c {
				l.keep(p.a)
				l.keep(p.b)
				if f.Detail += l.evidence(p.a, p.b) + " "; !p.shifts {
					f.Case = "1.1"
				}
			}
		}
		if f.Detail == "" || slices.Contains(spare, c) {
			continue
		}
		if f.Action = "Put this in place of the category:\n"; c >= len(l.spec.Categories) {
			f.Action = "Add this category:\n"
		}
		if explainAll {
			f.Detail += "With what is proposed, the choices decide the output of every run."
		} else {
			f.Detail += "What is proposed is a guess: other conflicts remain."
		}
		f.Action += category.TOML(spec)
		l.findings, l.Proposed = append(l.findings, f), l.Proposed+"\n"+category.TOML(spec)
	}
}

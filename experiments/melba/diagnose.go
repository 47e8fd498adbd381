package melba

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"onoff/experiments/melba/partition"
)

// A Case is a problem of section 4.1, such as "3", or its cause, such as "3.2".
type Case struct {
	Number string
	Title  string
}

// Cases lists the cases, most important first: a specification that cannot
// tell outputs apart undermines all other findings, and a missing test matters
// more than a spare one.
var Cases = []Case{
	{Unusable, "run that gives no usable output"},
	{Failed, "test that fails"},
	{"1.1", "missing category or choice"},
	{"1.2", "ill-defined choices misclassify tests"},
	{"1", "misclassified tests"},
	{"2.3", "ill-defined choices leave a category unused"},
	{"4.2", "large leaf with misclassified tests"},
	{"2.2", "untested choice"},
	{"3.2", "missing test"},
	{"3", "untested combination"},
	{"2", "unused category"},
	{"2.1", "useless category"},
	{"4.1", "redundant tests"},
	{Impossible, "impossible combination"},
}

// Impossible is the one case that asks for no change.
const Impossible = "3.1"

// These cases are not the paper's: only running a program shows them.
const (
	Unusable = "run"
	Failed   = "fail"
)

// A Finding is one problem.
type Finding struct {
	Case     string
	Category string // several are joined by " & ", as are their choices
	Choice   string
	Detail   string // the evidence
	Action   string
	Tests    []int32               // those concerned, or the candidate that would mend it
	Proposal partition.Combination // the choices of a test to write, if it asks for one

	weight int // orders the findings of one case
}

// A Diagnosis is the problems in a tree (activity 3).
type Diagnosis struct {
	Findings []Finding // most important first
	More     bool      // there are more missing combinations than Options allow to list
}

type diagnoser struct {
	*Tree
	Diagnosis
	candidates []int32
	signatures signatures
	groups     [][]int32                  // of tests with equal choices
	conflicts  [][]int32                  // the groups with different classes
	read       map[*partition.Column]bool // by conditions
}

// Diagnose finds the tree's problems and, where the data show them, their
// causes. Candidates are further tests, which show what is feasible.
func (t *Tree) Diagnose(candidates []int32) Diagnosis {
	d := diagnoser{Tree: t, candidates: candidates, signatures: t.Tests.signatures(t.Rows), read: t.Tests.readColumns()}
	d.groups = d.signatures.groups(t.Rows)
	d.conflicts = slices.DeleteFunc(slices.Clone(d.groups), func(group []int32) bool { return differ(t.Tests.Class, group) < 0 })
	cause := d.explain()
	d.misclassified(cause)
	d.untestedChoices()
	d.unusedCategories(cause)
	d.missingCombinations()
	d.largeLeaves()
	d.Sort()
	return d.Diagnosis
}

// Sort puts the most important findings first.
func (d *Diagnosis) Sort() {
	rank := map[string]int{}
	for i, c := range Cases {
		rank[c.Number] = i
	}
	slices.SortStableFunc(d.Findings, func(a, b Finding) int { return cmp.Or(rank[a.Case]-rank[b.Case], b.weight-a.weight) })
}

// add records a finding about a combination, unless it names a category itself.
func (d *diagnoser) add(about partition.Combination, f Finding) {
	if f.Category == "" {
		var categories, choices []string
		for _, pair := range about {
			category := &d.Tests.Spec.Categories[pair.Category]
			categories, choices = append(categories, category.Name), append(choices, category.ChoiceName(pair.Choice))
		}
		f.Category, f.Choice = strings.Join(categories, " & "), strings.Join(choices, " & ")
	}
	d.Findings = append(d.Findings, f)
}

// List names at most so many tests, and counts the rest.
func (t *Tests) List(rows []int32, most int) string {
	var names []string
	for _, row := range rows[:min(len(rows), most)] {
		names = append(names, t.Suite.Name(int(row)))
	}
	if len(rows) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(rows)-most)
	}
	return strings.Join(names, ", ")
}

// namesInDetail is how many tests a finding's detail names.
const namesInDetail = 8

func (d *diagnoser) misclassified(shared cause) {
	conflictOf := map[int32][]int32{}
	for _, group := range d.conflicts {
		for _, row := range group {
			conflictOf[row] = group
		}
	}
	for _, leaf := range d.Leaves {
		// A pruned tree also misclassifies tests that the choices do set apart.
		wrong := slices.DeleteFunc(d.Wrong(leaf), func(row int32) bool { return conflictOf[row] == nil })
		if len(wrong) == 0 {
			continue
		}
		path := leaf.Path()
		f := Finding{Case: "1", Tests: wrong, weight: len(wrong)}
		f.Detail = fmt.Sprintf("The leaf at %s gives %s, but not for %d of its %d tests: %s. ",
			d.Tests.Spec.Rule(path), d.Tests.Classes[leaf.Class], len(wrong), len(leaf.Rows), d.Tests.List(wrong, namesInDetail))
		d.explainConflict(&f, wrong[0], conflictOf[wrong[0]], shared)
		d.add(path, f)
	}
}

// explainConflict completes the finding of a test that conflicts with others of a group.
func (d *diagnoser) explainConflict(f *Finding, row int32, group []int32, shared cause) {
	t := d.Tests
	other := differ(t.Class, slices.Concat([]int32{row}, group))
	f.Detail += fmt.Sprintf("The same choices give %s for %s and %s for %s, so the specification lacks a distinction.",
		t.Classes[t.Class[row]], t.Suite.Name(int(row)), t.Classes[t.Class[other]], t.Suite.Name(int(other)))
	c := shared
	if c.number == "" {
		c = d.explainPair(row, other)
	}
	f.Case, f.Action = c.number, c.action
	f.Detail = strings.TrimSpace(f.Detail + " " + c.evidence)
	if c.number == "1.2" {
		f.Category = t.Spec.Categories[c.category].Name
	}
}

func (d *diagnoser) untestedChoices() {
	for _, pair := range d.untested() {
		about := partition.Combination{pair}
		f := Finding{Case: "2.2", Proposal: about, Detail: "No test has " + d.Tests.Spec.Rule(about) + ".", Action: "Add a test with this choice."}
		if row := d.Tests.candidateWith(pair, d.candidates); row >= 0 {
			d.offer(&f, row)
		} else if !d.Tests.Spec.Categories[pair.Category].Alone(pair.Choice) && !d.Tests.space.Allows(about) {
			f = impossible(f)
		}
		d.add(about, f)
	}
}

func (d *diagnoser) offer(f *Finding, candidate int32) {
	f.Tests, f.Action = []int32{candidate}, "Add the candidate "+d.Tests.Suite.Name(int(candidate))+"."
}

func impossible(f Finding) Finding {
	return Finding{Case: Impossible, Detail: f.Detail + " The constraints exclude it.", Action: "Nothing, if the constraints are right."}
}

// missingCombinations lists what the tree suggests. The tree is only a guide,
// so once it leads to no new test, the other untested combinations follow.
func (d *diagnoser) missingCombinations() {
	if d.options.AllCombinations {
		d.otherCombinations()
		return
	}
	d.suggestedCombinations()
	if !slices.ContainsFunc(d.Findings, func(f Finding) bool { return f.Proposal != nil && (f.Tests != nil || len(d.candidates) == 0) }) {
		d.otherCombinations()
	}
}

const addOrExclude = "Add such a test or, if there can be none, say so in a constraint."

func (d *diagnoser) suggestedCombinations() {
	listed := map[bool]int{} // impossible combinations do not use up the limit of the others
	for g := range d.gaps(d.branches(d.candidates)) {
		about := g.combination()
		if len(about) == 1 && about[0].Choice < len(d.Tests.Spec.Categories[about[0].Category].Choices) {
			continue // an empty branch of the root is an untested choice
		}
		f := d.gapFinding(g, about)
		if f.Case == "3" && slices.ContainsFunc(about, d.Tests.notApplicable) {
			continue // nothing shows that a test can have it, and no exclusion can name it
		}
		possible := f.Proposal != nil
		if listed[possible]++; listed[possible] <= d.options.MaxCombinations {
			d.add(about, f)
			continue
		}
		const searchFactor = 100 // times the limit, in a search through impossible ones
		if d.More = true; possible || listed[false] > searchFactor*d.options.MaxCombinations {
			return
		}
	}
}

func (t *Tests) notApplicable(pair partition.Pair) bool {
	return pair.Choice == len(t.Spec.Categories[pair.Category].Choices)
}

func (d *diagnoser) otherCombinations() {
	t, earlier, candidates := d.Tests, d.Findings, d.Tests.combinable(d.candidates)
	for about := range d.Untested() {
		if slices.ContainsFunc(earlier, func(f Finding) bool { return f.Proposal != nil && about.Contains(f.Proposal) }) {
			continue
		}
		if len(d.Findings)-len(earlier) == d.options.MaxCombinations {
			d.More = true
			break
		}
		f := Finding{Case: "3", Proposal: about, Detail: "No test has " + t.Spec.Rule(about) + ".", Action: addOrExclude}
		if t.firstWith(about, d.Rows) >= 0 {
			f.Detail = "Only tests with an error or single choice have " + t.Spec.Rule(about) + "."
		}
		if len(about) == 1 {
			f.Action = "Add another such test or, if there can be none, mark this choice error or single too."
		}
		if row := t.firstWith(about, candidates); row >= 0 {
			f.Case = "3.2"
			d.offer(&f, row)
		}
		d.add(about, f)
	}
	// A shorter combination says all that a longer one of the tree's does.
	others := slices.Clone(d.Findings[len(earlier):])
	d.Findings = append(slices.DeleteFunc(earlier, func(f Finding) bool {
		return slices.ContainsFunc(others, func(other Finding) bool { return f.Proposal.Contains(other.Proposal) })
	}), others...)
}

func (d *diagnoser) gapFinding(g gap, about partition.Combination) Finding {
	why := "its leaf is empty"
	if g.extra != nil {
		categories := d.Tests.Spec.Categories
		why = fmt.Sprintf("%s matters under another choice of %s", categories[g.extra.Category].Name, categories[g.node.Parent.Category].Name)
	}
	f := Finding{Case: "3", Proposal: about, Detail: fmt.Sprintf("No test has %s, and %s.", d.Tests.Spec.Rule(about), why)}
	f.Action = addOrExclude
	if row := g.filler(d.Tests); row >= 0 {
		f.Case = "3.2"
		d.offer(&f, row)
	} else if !d.Tests.space.Allows(about) {
		f = impossible(f)
	}
	return f
}

// largeLeaves calls a test redundant only if an earlier one has the same
// choices, and it has no new boundary value. Removing it then opens no gap.
func (d *diagnoser) largeLeaves() {
	least, repeats := d.largeSize(), sync.OnceValue(d.repeats)
	for _, leaf := range d.Leaves {
		if len(leaf.Rows) < least {
			continue
		}
		path := leaf.Path()
		f := Finding{Case: "4.2", Tests: leaf.Rows, weight: len(leaf.Rows)}
		f.Detail = fmt.Sprintf("The leaf at %s holds %d tests", d.Tests.Spec.Rule(path), len(leaf.Rows))
		wrong := len(d.Wrong(leaf))
		switch {
		case wrong == 0:
			f.Tests = slices.DeleteFunc(slices.Clone(leaf.Rows), func(row int32) bool { return !repeats()[row] })
			f.Case, f.Action = "4.1", "Consider removing these."
			f.Detail += fmt.Sprintf(", which all give %s. These repeat the choices and boundary values of others: %s.",
				d.Tests.Classes[leaf.Class], d.Tests.List(f.Tests, namesInDetail))
		case slices.ContainsFunc(d.conflicts, func(group []int32) bool { return d.Tests.hasAll(group[0], path) }):
			f.Action = "Redefine the choices so that the leaf can split; remove no test before that."
			f.Detail += fmt.Sprintf(": %s. It misclassifies %d of them.", d.Tests.List(leaf.Rows, namesInDetail), wrong)
		default:
			continue
		}
		if len(f.Tests) > 0 {
			d.add(path, f)
		}
	}
}

// repeats returns the tests that have neither new choices nor a new boundary value.
func (d *diagnoser) repeats() map[int32]bool {
	repeated := map[int32]bool{}
	for _, group := range d.groups {
		for _, row := range group[1:] {
			repeated[row] = true
		}
	}
	if len(repeated) == 0 {
		return nil
	}
	traits := d.Tests.traits()
	seen := make([]bool, traits.count)
	for _, row := range d.Rows {
		for _, trait := range traits.of[row] {
			if !seen[trait] {
				seen[trait], repeated[row] = true, false
			}
		}
	}
	return repeated
}

package melba

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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

// A Finding is one problem.
type Finding struct {
	Case     string
	Category string // several are joined by " & ", as are their choices
	Choice   string
	Detail   string // the evidence
	Action   string
	Tests    []int32 // those concerned, or the candidate that would mend it
	Proposal bool    // the categories and choices are those of a test to write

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
	conflicts  [][]int32                  // tests with equal choices and different classes
	read       map[*partition.Column]bool // by conditions
}

// Diagnose finds the tree's problems and, where the data show them, their
// causes. Candidates are further tests, which show what is feasible.
func (t *Tree) Diagnose(candidates []int32) Diagnosis {
	d := diagnoser{Tree: t, candidates: candidates, signatures: t.Tests.signatures(t.Rows), read: t.Tests.readColumns()}
	groups := d.signatures.groups(t.Rows)
	distinct := len(groups)
	d.conflicts = slices.DeleteFunc(groups, func(group []int32) bool { return differ(t.Tests.Class, group) < 0 })
	cause := d.explain()
	d.misclassified(cause)
	d.untestedChoices()
	d.unusedCategories(cause, distinct)
	d.missingCombinations()
	d.largeLeaves()
	rank := map[string]int{}
	for i, c := range Cases {
		rank[c.Number] = i
	}
	slices.SortStableFunc(d.Findings, func(a, b Finding) int { return cmp.Or(rank[a.Case]-rank[b.Case], b.weight-a.weight) })
	return d.Diagnosis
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

// rule words a combination as the tree does.
func (t *Tests) rule(combination partition.Combination) string {
	if len(combination) == 0 {
		return "the root"
	}
	var parts []string
	for _, pair := range combination {
		category := &t.Spec.Categories[pair.Category]
		parts = append(parts, category.Name+" = "+category.ChoiceName(pair.Choice))
	}
	return "[" + strings.Join(parts, "; ") + "]"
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
		wrong := d.Wrong(leaf)
		if len(wrong) == 0 {
			continue
		}
		path := leaf.Path()
		f := Finding{Case: "1", Tests: wrong, weight: len(wrong)}
		f.Detail = fmt.Sprintf("The leaf at %s gives %s, but not for %d of its %d tests: %s. ",
			d.Tests.rule(path), d.Tests.Classes[leaf.Class], len(wrong), len(leaf.Rows), d.Tests.List(wrong, namesInDetail))
		if at := slices.IndexFunc(wrong, func(row int32) bool { return conflictOf[row] != nil }); at >= 0 {
			d.explainConflict(&f, wrong[at], conflictOf[wrong[at]], shared)
		} else {
			f.Detail += "Their choices do set them apart, but C4.5 finds no single category here that is worth a split."
			f.Action = "If these tests' outputs are right, add a category that says what they share, or more tests like them."
		}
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
		f := Finding{Case: "2.2", Proposal: true, Detail: "No test has " + d.Tests.rule(about) + ".", Action: "Add a test with this choice."}
		if row := d.Tests.candidateWith(pair, d.candidates); row >= 0 {
			d.offer(&f, row)
		} else if !d.Tests.Spec.Categories[pair.Category].Alone(pair.Choice) && !d.Tests.allows(about) {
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

func (d *diagnoser) missingCombinations() {
	listed := map[bool]int{} // impossible combinations do not use up the limit of the others
	for g := range d.gaps(d.branches(d.candidates)) {
		about := g.combination()
		if len(about) == 1 && about[0].Choice < len(d.Tests.Spec.Categories[about[0].Category].Choices) {
			continue // an empty branch of the root is an untested choice
		}
		f := d.gapFinding(g, about)
		if listed[f.Proposal]++; listed[f.Proposal] <= d.options.MaxCombinations {
			d.add(about, f)
			continue
		}
		const searchFactor = 100 // times the limit, in a search through impossible ones
		if d.More = true; f.Proposal || listed[false] > searchFactor*d.options.MaxCombinations {
			return
		}
	}
}

func (d *diagnoser) gapFinding(g gap, about partition.Combination) Finding {
	why := "its leaf is empty"
	if g.extra != nil {
		categories := d.Tests.Spec.Categories
		why = fmt.Sprintf("%s matters under another choice of %s", categories[g.extra.Category].Name, categories[g.node.Parent.Category].Name)
	}
	f := Finding{Case: "3", Proposal: true, Detail: fmt.Sprintf("No test has %s, and %s.", d.Tests.rule(about), why)}
	f.Action = "Add such a test or, if there can be none, say so in a constraint."
	if row := g.filler(d.Tests); row >= 0 {
		f.Case = "3.2"
		d.offer(&f, row)
	} else if !d.Tests.allows(about) {
		f = impossible(f)
	}
	return f
}

func (d *diagnoser) largeLeaves() {
	least := d.largeSize()
	for _, leaf := range d.Leaves {
		if len(leaf.Rows) < least {
			continue
		}
		path := leaf.Path()
		f := Finding{Case: "4.1", Tests: leaf.Rows, weight: len(leaf.Rows)}
		f.Detail = fmt.Sprintf("The leaf at %s holds %d tests: %s. ", d.Tests.rule(path), len(leaf.Rows), d.Tests.List(leaf.Rows, namesInDetail))
		if wrong := len(d.Wrong(leaf)); wrong > 0 {
			f.Case, f.Action = "4.2", "Redefine the choices so that the leaf can split; remove no test before that."
			f.Detail += fmt.Sprintf("It misclassifies %d of them.", wrong)
		} else {
			f.Action = "Consider removing some; --reduce picks which."
			f.Detail += "All give " + d.Tests.Classes[leaf.Class] + "."
		}
		d.add(path, f)
	}
}

package refine

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"

	"onoff/experiments/melba"
	"onoff/figures"
	"onoff/figures/results"
	"onoff/internal/input"
	"onoff/internal/publish"
)

const (
	augmentedFile = "augmented.csv"
	reducedFile   = "reduced.csv"
)

// Write puts the report, the tree and the new suites into dir.
func (r *Result) Write(ctx context.Context, dir string, notes io.Writer) error {
	files, err := figures.Render(ctx, r.report(), figures.DefaultStyle(), runtime.GOMAXPROCS(0))
	if err != nil {
		return err
	}
	tests := r.Tree.Tests
	var abstract bytes.Buffer
	if err := tests.Table(r.Tree.Rows).Write(&abstract, results.FormatCSV); err != nil {
		return err
	}
	files["abstract.csv"], files["tree.txt"] = abstract.Bytes(), []byte(r.Tree.Model.String())
	// Scripts look for the problems beside the tree, and for every table in tables/.
	files["problems.csv"] = files["tables/problems.csv"]
	if r.Augmented != nil {
		files[augmentedFile] = tests.Suite.CSV(r.Augmented.Rows)
	}
	if r.Loop != nil {
		files[augmentedFile] = tests.Suite.CSV(r.Tree.Rows)
		for name, text := range map[string]string{"proposed.toml": r.Loop.Proposed, "exclusions.toml": r.Loop.Exclusions} {
			if text != "" {
				files[name] = []byte(text)
			}
		}
	}
	if r.Reduced != nil {
		files[reducedFile] = tests.Suite.CSV(r.Reduced.Rows)
	}
	return publish.Write(ctx, dir, "refine", files, notes, r.inputs()...)
}

func (r *Request) inputs() []string {
	return slices.DeleteFunc([]string{r.Spec.File, r.Suite, r.Candidates}, func(path string) bool { return path == "" })
}

// CheckDestination refuses, before a command has been run for long, a folder
// in which the new suite would replace the given one.
func (r *Request) CheckDestination(dir string) error {
	if r.Command != "" && input.SameFile(r.Suite, filepath.Join(dir, augmentedFile)) {
		return input.Errorf(r.Suite, 0, "the new suite would replace this one; name another folder with --out")
	}
	return nil
}

func (r *Result) report() figures.Report {
	proposals := slices.DeleteFunc(slices.Clone(r.Diagnosis.Findings), func(f melba.Finding) bool { return f.Proposal == nil })
	report := figures.Report{
		Title: "Diagnosis of " + filepath.Base(r.Suite), Topic: figures.MELBA, Names: Names(r.Tree.Tests),
		Intro: []string{"Specification: " + filepath.Base(r.Spec.File) + ". " + r.summary()},
		Numbers: []figures.Number{
			{Name: "tests", Value: fmt.Sprint(len(r.Tree.Rows))},
			{Name: "misclassified", Value: fmt.Sprint(r.Tree.Misclassified())},
		},
		Sections: []figures.Section{
			{Heading: "Decision tree", Items: r.unmet(), Figures: []figures.Figure{TreeFigure("tree", "The decision tree of the suite.", r.Tree)}},
			{Heading: "Problems", Items: r.tally(), Tables: []figures.Table{
				problemsTable(r.Problems(), "Problems, most important first."),
				{Data: findingsTable("proposals", r.Tree, proposals).Select("case", "category", "choice", "tests"), CSVOnly: true,
					Caption: "The choices and combinations to test, each with a candidate if one has it."},
			}},
		},
	}
	if r.Loop != nil {
		report.Title = "A suite for " + r.Command
	}
	if changes := r.changes(); changes != nil {
		section := figures.Section{Heading: "Refinement", Paragraphs: changes, Tables: []figures.Table{{Data: r.steps, Caption: "The suite after each step."}}}
		if r.Augmented != nil {
			section.Figures = []figures.Figure{TreeFigure("augmented-tree", "The decision tree with the candidates added.", r.Augmented)}
			section.Tables = append(section.Tables, problemsTable(findingsTable("remaining", r.Augmented, r.Remaining.Findings), "Problems that the candidates leave."))
		}
		report.Sections = append(report.Sections, section)
	}
	return report
}

// Names returns the user's own words, which a report must not take for terms.
func Names(tests *melba.Tests) []string {
	names := slices.Concat(tests.Spec.CategoryNames(), tests.Classes)
	for _, category := range tests.Spec.Categories {
		names = append(names, category.ChoiceNames()...)
	}
	return names
}

// tally counts the findings of each case.
func (r *Result) tally() (items []string) {
	counts := map[string]int{}
	for _, f := range r.Diagnosis.Findings {
		counts[f.Case]++
	}
	for _, c := range melba.Cases {
		if counts[c.Number] > 0 {
			items = append(items, fmt.Sprintf("Case %s, %s: %d", c.Number, c.Title, counts[c.Number]))
		}
	}
	return items
}

// problemsTable shows readers the first findings of each case. The CSV file has all.
func problemsTable(problems *results.Table, caption string) figures.Table {
	const perCase = 25
	shown, cases := map[string]int{}, problems.Texts("case")
	view := problems.Select("case", "detail", "action").Filter(func(row int) bool {
		shown[cases[row]]++
		return shown[cases[row]] <= perCase
	})
	table := figures.Table{Data: problems, View: view, Caption: caption, Verbatim: []string{"detail", "action"}, Headers: map[string]string{"action": "To do"}}
	if view.Len() < problems.Len() {
		table.Note = fmt.Sprintf("The first %d of each case. The CSV file has all %d.", perCase, problems.Len())
	}
	return table
}

// mostNodes is as many as a page can show.
const mostNodes = 120

// TreeFigure draws a tree, or as many of its top levels as can be read.
func TreeFigure(name, caption string, tree *melba.Tree) figures.Figure {
	table := results.New(name, results.Int("depth"), results.Text("choice"), results.Text("label"), results.Text("note"), results.Int("misclassified"))
	deepest, whole := readableDepth(tree.Root)
	var add func(n *melba.Node, depth int, choice string)
	add = func(n *melba.Node, depth int, choice string) {
		row, note := table.Row().Int(depth).Text(choice), fmt.Sprintf("%d tests", len(n.Rows))
		if len(n.Rows) == 1 {
			note = "1 test"
		}
		if n.Children == nil {
			wrong := len(tree.Wrong(n))
			if wrong > 0 {
				note += fmt.Sprintf(", %d wrong", wrong)
			}
			row.Text(tree.Tests.Classes[n.Class]).Text(note).Int(wrong)
			return
		}
		category := &tree.Tests.Spec.Categories[n.Category]
		if depth == deepest {
			row.Text(category.Name + " ...").Text(note).Int(0)
			return
		}
		row.Text(category.Name).Text(note).Int(0)
		for i, child := range n.Children {
			add(child, depth+1, category.ChoiceName(i))
		}
	}
	add(tree.Root, 0, "")
	if tree.Misclassified() > 0 {
		caption += " Leaves that misclassify tests stand out."
	}
	if !whole {
		caption += " Only the top levels are drawn."
	}
	chart := figures.Tree{Table: table, Depth: "depth", Edge: "choice", Label: "label", Note: "note", Flag: "misclassified"}
	return figures.Figure{Name: name, Caption: caption, Chart: chart, Wide: true}
}

// readableDepth returns the depth down to which there are at most mostNodes.
func readableDepth(root *melba.Node) (depth int, whole bool) {
	for level, nodes := []*melba.Node{root}, 1; ; depth++ {
		var next []*melba.Node
		for _, n := range level {
			next = append(next, n.Children...)
		}
		if level, nodes = next, nodes+len(next); len(next) == 0 || nodes > mostNodes {
			return depth, len(next) == 0
		}
	}
}

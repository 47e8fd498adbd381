package refine

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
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
	if r.Reduced != nil {
		files[reducedFile] = tests.Suite.CSV(r.Reduced.Rows)
	}
	if err := r.spareInputs(dir, append(slices.Collect(maps.Keys(files)), augmentedFile, reducedFile)); err != nil {
		return err
	}
	return publish.Write(ctx, dir, "refine", files, notes)
}

// spareInputs refuses a folder in which an input would be replaced or removed,
// as it would be if an earlier run wrote it.
func (r *Result) spareInputs(dir string, outputs []string) error {
	for _, path := range []string{r.Spec.File, r.Suite, r.Candidates} {
		in, err := os.Stat(path)
		if err != nil {
			continue
		}
		for _, name := range outputs {
			if out, err := os.Stat(filepath.Join(dir, name)); err == nil && os.SameFile(in, out) {
				return input.Errorf(path, 0, "this input has the name of an output in %s; choose another folder with --out", dir)
			}
		}
	}
	return nil
}

func (r *Result) report() figures.Report {
	proposals := slices.DeleteFunc(slices.Clone(r.Diagnosis.Findings), func(f melba.Finding) bool { return !f.Proposal })
	report := figures.Report{
		Title: "Diagnosis of " + filepath.Base(r.Suite),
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
	table := figures.Table{Data: problems, View: view, Caption: caption, Headers: map[string]string{"action": "To do"}}
	if view.Len() < problems.Len() {
		table.Note = fmt.Sprintf("The first %d of each case. The CSV file has all %d.", perCase, problems.Len())
	}
	return table
}

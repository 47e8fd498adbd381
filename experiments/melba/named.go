package melba

import (
	"cmp"
	"strings"

	"onoff/experiments/melba/partition"
	"onoff/figures/results"
	"onoff/internal/input"
	"onoff/internal/table"
)

// choiceCodes maps the ways in which an abstract suite may name a category's
// choices to their indexes. An exact name wins over another letter case, and
// one that is ambiguous in lower case maps to -1.
type choiceCodes struct{ exact, folded map[string]int32 }

func newChoiceCodes(category *partition.Category) choiceCodes {
	none := int32(len(category.Choices))
	codes := choiceCodes{map[string]int32{"": none}, map[string]int32{"n/a": none, "<n/a>": none}}
	for i, name := range category.ChoiceNames() {
		codes.exact[name], codes.exact[results.SpreadsheetText(name)] = int32(i), int32(i)
		lower := strings.ToLower(name)
		if other, taken := codes.folded[lower]; taken && other != none {
			codes.folded[lower] = -1
		} else {
			codes.folded[lower] = int32(i)
		}
	}
	return codes
}

func (c choiceCodes) find(cell []byte) (int32, bool) {
	if code, ok := c.exact[string(cell)]; ok {
		return code, true
	}
	code, ok := c.folded[strings.ToLower(strings.TrimSpace(string(cell)))]
	return code, ok && code >= 0
}

// heading names a category's column in an abstract suite, where test and output are taken.
func heading(category string) string {
	if key := table.Key(category); key == "test" || key == partition.OutputColumn {
		return category + " (category)"
	}
	return category
}

// choiceColumn returns the column that names a category's choices, or nil.
func choiceColumn(suite *partition.Suite, category string) *partition.Column {
	return cmp.Or(suite.Find(heading(category)), suite.Find(category), suite.Find(results.SpreadsheetText(category)))
}

// namedChoices reads a category's choices from the column of its name.
func namedChoices(spec *partition.Spec, category *partition.Category, suite *partition.Suite) ([]int32, error) {
	column := choiceColumn(suite, category.Name)
	if column == nil {
		return nil, input.Errorf(spec.File, category.Line, "%s has no column %q (the nearest is %q) to name each test's choice of this category",
			suite.File(), category.Name, input.Nearest(category.Name, suite.Header()))
	}
	if err := suite.Require(column); err != nil {
		return nil, err
	}
	codes, chosen := newChoiceCodes(category), make([]int32, suite.Len())
	for row := range chosen {
		var known bool
		if chosen[row], known = codes.find(column.Cell(row)); !known {
			cell := string(column.Cell(row))
			return nil, suite.Errorf(row, "%.80q is no choice of category %q (the nearest is %q)",
				cell, category.Name, input.Nearest(cell, category.ChoiceNames()))
		}
	}
	return chosen, nil
}

// isAbstract reports whether a suite names its choices although the spec has
// conditions: each category has a column, most cells of which name a choice.
// Inputs may look like that too, as "0" and "1" do, but then the conditions
// work (evaluated is not nil) and agree with the names.
func isAbstract(spec *partition.Spec, suite *partition.Suite, evaluated *Tests) bool {
	const sample = 200
	rows, named, agree := min(suite.Len(), sample), 0, evaluated != nil
	for c := range spec.Categories {
		column := choiceColumn(suite, spec.Categories[c].Name)
		if column == nil {
			return false
		}
		codes := newChoiceCodes(&spec.Categories[c])
		for row := range rows {
			if code, ok := codes.find(column.Cell(row)); ok && len(column.Cell(row)) > 0 {
				named++
				agree = agree && evaluated.Choices[c][row] == code
			}
		}
	}
	return !agree && 2*named > rows*len(spec.Categories)
}

// namesClasses reports whether some test's output is the name of an output class.
func namesClasses(spec *partition.Spec, suite *partition.Suite) bool {
	for row := range suite.Len() {
		for _, class := range spec.Outputs {
			if string(suite.Output.Cell(row)) == class.Name {
				return true
			}
		}
	}
	return false
}

// Table returns the tests in rows as an abstract suite.
func (t *Tests) Table(rows []int32) *results.Table {
	suite := results.New("abstract")
	add := func(name string, cell func(row int32) string) {
		texts := make([]string, len(rows))
		for i, row := range rows {
			texts[i] = cell(row)
		}
		suite.Add(results.Text(name).WithTexts(texts))
	}
	add("test", func(row int32) string { return t.Suite.Name(int(row)) })
	for c := range t.Spec.Categories {
		category := &t.Spec.Categories[c]
		add(heading(category.Name), func(row int32) string { return category.ChoiceName(int(t.Choices[c][row])) })
	}
	add(partition.OutputColumn, func(row int32) string { return t.Classes[t.Class[row]] })
	return suite
}

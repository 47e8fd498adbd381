package melba

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/unicode/norm"

	"onoff/experiments/melba/condition"
	"onoff/experiments/melba/frames"
	"onoff/experiments/melba/partition"
	"onoff/figures/results"
	"onoff/internal/input"
	"onoff/internal/table"
)

// Tests are the abstract forms of a suite's tests: for each, a choice of every
// category and a class of output. A test is known by its row in the suite.
// Tests are safe for concurrent use.
type Tests struct {
	Spec    *partition.Spec
	Suite   *partition.Suite
	Choices [][]int32 // by category and row
	Classes []string
	Class   []int32 // by row

	scope    *condition.Scope
	concrete bool // the choices come from conditions, where there are any
	space    *frames.Space
	outputs  []partition.Choice // the output classes that are evaluated
	traits   func() *traits
}

// Abstract turns a suite's tests into abstract ones (activity 1 of the paper).
func Abstract(spec *partition.Spec, suite *partition.Suite) (*Tests, error) {
	if err := spec.CheckNames(); err != nil {
		return nil, err
	}
	t, err := abstract(spec, suite, true, spec.Outputs)
	if isAbstract(spec, suite, t) {
		if t, err = abstract(spec, suite, false, spec.Outputs); err != nil && namesClasses(spec, suite) {
			t, err = abstract(spec, suite, false, nil)
		}
	}
	if err != nil {
		return nil, err
	}
	t.traits = sync.OnceValue(t.findTraits)
	t.space, err = frames.NewSpace(spec)
	return t, err
}

func abstract(spec *partition.Spec, suite *partition.Suite, concrete bool, outputs []partition.Choice) (*Tests, error) {
	scope, err := condition.Bind(spec, suite, concrete, outputs)
	if err != nil {
		return nil, err
	}
	t := &Tests{Spec: spec, Suite: suite, Choices: make([][]int32, len(spec.Categories)), scope: scope, concrete: concrete, outputs: outputs}
	failures := make([]error, len(spec.Categories)) // in order, so that the message does not vary
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for c := range spec.Categories {
		group.Go(func() error {
			if category := &spec.Categories[c]; t.evaluates(c) {
				t.Choices[c], failures[c] = scope.Choose(category.Choices, fmt.Sprintf("category %q", category.Name))
			} else {
				t.Choices[c], failures[c] = namedChoices(spec, category, suite)
			}
			return failures[c]
		})
	}
	if group.Wait() != nil {
		return nil, cmp.Or(failures...)
	}
	if err := t.classify(); err != nil {
		return nil, err
	}
	return t, nil
}

// evaluates reports whether a category's choices come from its conditions.
func (t *Tests) evaluates(category int) bool {
	return t.concrete && t.Spec.Categories[category].HasConditions()
}

// Rows returns the rows from first up to, but not including, end.
func Rows(first, end int) []int32 {
	rows := make([]int32, end-first)
	for i := range rows {
		rows[i] = int32(first + i)
	}
	return rows
}

// has reports whether a test has a choice.
func (t *Tests) has(row int32, pair partition.Pair) bool {
	return int(t.Choices[pair.Category][row]) == pair.Choice
}

// Marks counts a test's error and single choices, which are not to be combined with others.
func (t *Tests) Marks(row int32) (count int) {
	for c := range t.Spec.Categories {
		if t.Spec.Categories[c].Alone(int(t.Choices[c][row])) {
			count++
		}
	}
	return count
}

// Unmet returns the tests in rows that meet none of a category's conditions.
func (t *Tests) Unmet(category int, rows []int32) []int32 {
	if !t.evaluates(category) {
		return nil
	}
	return t.divide(category, rows)[len(t.Spec.Categories[category].Choices)]
}

// tally counts the tests that have each choice of a category, N/A last.
func (t *Tests) tally(category int, rows []int32) []int {
	counts := make([]int, len(t.Spec.Categories[category].Choices)+1)
	for _, row := range rows {
		counts[t.Choices[category][row]]++
	}
	return counts
}

// combinable returns the tests in rows that have no error or single choice.
func (t *Tests) combinable(rows []int32) []int32 {
	rows = slices.Clone(rows)
	for c := range t.Spec.Categories {
		category := &t.Spec.Categories[c]
		if category.HasMarks() {
			rows = slices.DeleteFunc(rows, func(row int32) bool { return category.Alone(int(t.Choices[c][row])) })
		}
	}
	return rows
}

// hasAll reports whether a test has all choices of a combination.
func (t *Tests) hasAll(row int32, combination partition.Combination) bool {
	return !slices.ContainsFunc(combination, func(pair partition.Pair) bool { return !t.has(row, pair) })
}

// frame returns all of a test's choices.
func (t *Tests) frame(row int32) partition.Combination {
	frame := make(partition.Combination, len(t.Choices))
	for c, choices := range t.Choices {
		frame[c] = partition.Pair{Category: c, Choice: int(choices[row])}
	}
	return frame
}

// boundaries returns those of a category's conditions, if they are evaluated.
func (t *Tests) boundaries(category int) []condition.Boundary {
	if !t.evaluates(category) {
		return nil
	}
	return t.scope.Boundaries(t.Spec.Categories[category].Choices)
}

// MaxClasses bounds the classes of output: the tree counts each at every node.
const MaxClasses = 1000

// NoOutput names the class of a program that prints nothing.
const NoOutput = "(nothing)"

// classify gives each test the output class that it meets or, failing that,
// its output as a class of its own.
func (t *Tests) classify() error {
	var err error
	if t.Class, err = t.scope.Choose(t.outputs, "the output classes"); err != nil {
		return err
	}
	codes := map[string]int32{}
	for i, class := range t.Spec.Outputs {
		t.Classes, codes[class.Name] = append(t.Classes, class.Name), int32(i)
	}
	for row, class := range t.Class {
		if int(class) < len(t.outputs) {
			continue
		}
		output := t.Suite.Output.Cell(row)
		code, known := codes[string(output)]
		if !known {
			if code, err = t.classOf(row); err != nil {
				return err
			}
			codes[string(output)] = code
		}
		t.Class[row] = code
	}
	return nil
}

// classOf returns the class of an output that was not seen before, which is
// new unless it is another spelling of a number.
func (t *Tests) classOf(row int) (int32, error) {
	output := string(t.Suite.Output.Cell(row))
	exact := t.Spec.Columns[partition.OutputColumn] == "text"
	printed := t.Spec.Inputs != nil // by a program, which makes no slips
	if output == "" && printed {
		output = NoOutput
	}
	for code, class := range t.Classes {
		switch {
		case exact:
		case WithoutZeros(class) == WithoutZeros(output):
			return int32(code), nil
		case !printed && strings.EqualFold(class, output):
			return 0, t.Suite.Errorf(row, `the output %.40q differs from %.40q only in letter case: spell them alike or, `+
				`if they do differ, rename one or put output = "text" under [columns]`, output, class)
		}
	}
	switch {
	case output == "":
		return 0, t.Suite.Errorf(row, `the output is empty: fill it in or, if that is the output, name it with an [[output]] whose when is 'output == ""'`)
	case len(t.Classes) >= MaxClasses:
		return 0, t.Suite.Errorf(row, "there are more than %d different outputs: group them with [[output]] classes", MaxClasses)
	}
	if strings.ContainsFunc(output, unicode.IsControl) {
		output = strconv.Quote(output) // a class is shown on one line
	}
	t.Classes = append(t.Classes, output)
	return int32(len(t.Classes) - 1), nil
}

// WithoutZeros drops the zeros that end a decimal fraction, which WEKA and
// pandas add and spreadsheets remove: -1.0 is -1, and 2.50 is 2.5.
func WithoutZeros(text string) string {
	const digits = "0123456789"
	whole, fraction, _ := strings.Cut(text, ".")
	if fraction == "" || strings.Trim(fraction, digits) != "" || strings.Trim(whole, "-"+digits) != "" {
		return text
	}
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
}

// choiceCodes maps the ways in which an abstract suite may name a category's
// choices to their indexes. An exact name wins over another letter case, and
// one that is ambiguous in lower case maps to -1.
type choiceCodes struct{ exact, folded map[string]int32 }

func newChoiceCodes(category *partition.Category) choiceCodes {
	none := int32(len(category.Choices))
	codes := choiceCodes{map[string]int32{"": none}, map[string]int32{"n/a": none, "<n/a>": none}}
	for i, name := range category.ChoiceNames() {
		codes.exact[name], codes.exact[results.SpreadsheetText(name)] = int32(i), int32(i)
		lower := fold(name)
		if other, taken := codes.folded[lower]; taken && other != none {
			codes.folded[lower] = -1
		} else {
			codes.folded[lower] = int32(i)
		}
	}
	return codes
}

// fold also joins the two Unicode forms of an accented letter, which look alike.
func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

func (c choiceCodes) find(cell []byte) (int32, bool) {
	if code, ok := c.exact[string(cell)]; ok {
		return code, true
	}
	code, ok := c.folded[fold(strings.TrimSpace(string(cell)))]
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

package samples

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"onoff/internal/input"
	"onoff/internal/table"
)

// A threshold makes two classes of a numeric column, as "bugs > 0" does.
type threshold struct {
	column, operator string // the column may be ""
	bound            float64
}

var thresholdText = regexp.MustCompile(`^\s*([^<>]*?)\s*(>=|<=|>|<)\s*([-+.0-9eE]+)\s*$`)

// parseThreshold returns nil for what is not a threshold, and so names a class.
func parseThreshold(text string) *threshold {
	parts := thresholdText.FindStringSubmatch(text)
	if parts == nil {
		return nil
	}
	bound, err := strconv.ParseFloat(parts[3], 64)
	if err != nil {
		return nil
	}
	return &threshold{parts[1], parts[2], bound}
}

// apply returns the classes of a numeric column. The second is where the threshold holds.
func (t *threshold) apply(c Column) Column {
	opposite := map[string]string{">": "<=", ">=": "<", "<": ">=", "<=": ">"}[t.operator]
	class := Column{Name: c.Name, Levels: []string{fmt.Sprint(c.Name, " ", opposite, " ", t.bound), fmt.Sprint(c.Name, " ", t.operator, " ", t.bound)}}
	for _, value := range c.Numbers {
		code := int32(0)
		if math.IsNaN(value) {
			code = Missing
		} else if strings.IndexByte(t.operator, "<=>"[1+cmp.Compare(value, t.bound)]) >= 0 {
			code = 1
		}
		class.Codes = append(class.Codes, code)
	}
	return class
}

// checkRoles looks for attributes that are something else, and notes what each
// column was taken for. ARFF declares its attributes, so there it refuses only
// an id in the first column. An only attribute is surely meant, and gets a note.
func (f *File) checkRoles(line int) error {
	if name := f.lastRowSummary(); name != "" {
		return input.Errorf(f.Path, 0, "the last row is the %s of those above it, and no sample: remove it", name)
	}
	for a := range f.Attributes {
		c := &f.Attributes[a]
		if f.options.keeps(c.Name) {
			continue
		}
		switch role := f.otherRole(a); {
		case role != "" && (!f.arff || a == 0) && len(f.Attributes) > 1:
			return input.Errorf(f.Path, line, "column %.60q %s: leave it out with --ignore %[1]q, or learn from it with --keep %[1]q", c.Name, role)
		case role != "":
			f.Notes = append(f.Notes, fmt.Sprintf("Column %q %s, and is learned from. If it is an id, leave it out with --ignore.", c.Name, role))
		case !f.arff && len(f.Attributes) > len(f.ids)+1 && namesRows(c):
			f.ids = append(f.ids, c.Name)
		}
	}
	f.Attributes = slices.DeleteFunc(f.Attributes, func(c Column) bool { return slices.Contains(f.ids, c.Name) })
	var numeric, nominal []string
	for _, c := range f.Attributes {
		if c.Nominal() {
			nominal = append(nominal, c.Name)
		} else {
			numeric = append(numeric, c.Name)
		}
	}
	f.Notes = slices.Insert(f.Notes, 0, fmt.Sprintf("The class is %q (%s).%s%s%s", f.Class.Name, abridged(f.Class.Levels),
		sentence("Numeric attributes", numeric), sentence("Nominal attributes", nominal), sentence("Left out for naming each row (see --keep)", f.ids)))
	return nil
}

func (o *Options) keeps(name string) bool {
	return table.Index(o.Keep, name) >= 0 || table.Index(o.Nominal, name) >= 0
}

func sentence(what string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	return " " + what + ": " + abridged(names) + "."
}

func abridged(names []string) string {
	const shown = 24
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

// namesRows is true of a column of words of which nearly each occurs once.
func namesRows(c *Column) bool { return len(c.Codes) >= 6 && 10*len(c.Levels) > 9*len(c.Codes) }

// otherRole says how an attribute's values are unlike an attribute's, or returns "".
func (f *File) otherRole(attribute int) string {
	const enough = 12 // rows, below which a count may be chance
	c := &f.Attributes[attribute]
	switch {
	case !c.Nominal() && f.Len() >= enough && table.NumbersRows(c.Numbers):
		return "numbers the rows, from which a learner can tell their order in the file"
	case f.arff:
		return ""
	// A table may be sorted by a measure, but a measure seldom goes so far without a tie.
	case attribute == 0 && len(f.Attributes) > 2 && len(c.Numbers) >= 3*enough && table.Ordered(c.Numbers) && table.Whole(c.Numbers):
		return "only rises or only falls, like an id or a time, from which a learner can tell the rows' order in the file"
	case f.options.Class == "" && holdsVerdicts(c) && !holdsVerdicts(&f.Class):
		return fmt.Sprintf("holds outcomes, but the class would be the last column, %.60q (see --class)", f.Class.Name)
	case (f.Len() >= 2*enough || holdsVerdicts(c)) && f.restatesClass(c):
		return fmt.Sprintf("says the same as the class %.60q, so it may be an outcome too", f.Class.Name)
	case attribute == len(f.Attributes)-1 && f.sumsUpOthers(c):
		return "is the sum or mean of the other columns"
	}
	return ""
}

func holdsVerdicts(c *Column) bool {
	return len(c.Levels) > 0 && !slices.ContainsFunc(c.Levels, func(level string) bool { _, ok := table.Verdict(level); return !ok })
}

// restatesClass is true of a column of two values, or of counts taken as 0 or
// more, that parts two classes exactly: bugs beside defective, or an exit status.
func (f *File) restatesClass(c *Column) bool {
	if len(f.Class.Levels) != 2 || c.Nominal() && len(c.Levels) != 2 {
		return false
	}
	agree, disagree := 0, 0
	for row, class := range f.Class.Codes {
		switch value := c.Value(row); {
		case class == Missing || math.IsNaN(value):
		case (value == 0) == (class == 0):
			agree++
		default:
			disagree++
		}
		if agree > 0 && disagree > 0 {
			return false
		}
	}
	return 2*(agree+disagree) > f.Len()
}

// lastRowSummary names what the last row is of the rest, if it is beyond doubt
// their sum or mean. A row of whole numbers can be a rounded mean by chance.
func (f *File) lastRowSummary() string {
	last := f.Len() - 1
	numeric := slices.DeleteFunc(slices.Clone(f.Attributes), func(c Column) bool { return c.Nominal() })
	if f.arff || last < 4 || len(numeric) < 2 {
		return ""
	}
	var values []float64
	for _, c := range numeric {
		values = append(values, c.Numbers[last])
	}
	summary, found := table.Summarises(values, func(i int) []float64 { return slices.Clone(numeric[i].Numbers[:last]) })
	if found && (summary.Name == table.Sum && summary.Certain() || summary.Name == table.Mean && summary.Chance < 1e-6 && !table.Whole(values)) {
		return summary.Name
	}
	return ""
}

func (f *File) sumsUpOthers(last *Column) bool {
	others := slices.DeleteFunc(slices.Clone(f.Attributes[:len(f.Attributes)-1]), func(c Column) bool { return c.Nominal() })
	if last.Nominal() || len(others) < 2 {
		return false
	}
	summary, found := table.Summarises(last.Numbers, func(row int) (values []float64) {
		for _, c := range others {
			values = append(values, c.Numbers[row])
		}
		return values
	})
	return found && summary.Certain() && (summary.Name == table.Mean || summary.Name == table.Sum)
}

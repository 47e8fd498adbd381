package melba

import (
	"strings"

	"onoff/experiments/melba/partition"
)

// MaxClasses bounds the classes of output: the tree counts each at every node.
const MaxClasses = 1000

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
	for code, class := range t.Classes {
		switch {
		case exact:
		case withoutZeros(class) == withoutZeros(output):
			return int32(code), nil
		case strings.EqualFold(class, output):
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
	t.Classes = append(t.Classes, output)
	return int32(len(t.Classes) - 1), nil
}

// withoutZeros drops the zeros that end a decimal fraction, which WEKA and
// pandas add and spreadsheets remove: -1.0 is -1, and 2.50 is 2.5.
func withoutZeros(text string) string {
	const digits = "0123456789"
	whole, fraction, _ := strings.Cut(text, ".")
	if fraction == "" || strings.Trim(fraction, digits) != "" || strings.Trim(whole, "-"+digits) != "" {
		return text
	}
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
}

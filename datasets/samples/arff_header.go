package samples

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"onoff/internal/input"
)

// An arffFile is a file in WEKA's attribute-relation file format.
type arffFile struct {
	path, relation string
	header         []heading
	columns        []arffColumn
	rows           []textLine
}

type arffColumn struct {
	Column
	index    levelIndex
	unusable string // the type, if it is neither numeric nor nominal
}

type textLine struct {
	text   []byte
	number int
}

func (f *File) readARFF(text []byte) (classLine int, err error) {
	file, err := readARFFHeader(text, f.Path)
	if err != nil {
		return 0, err
	}
	attributes, class, err := f.roles(file.header)
	if err != nil {
		return 0, err
	}
	for _, i := range append(attributes, class) {
		if err := file.checkUsable(i); err != nil {
			return 0, err
		}
		if h := file.header[i]; !file.columns[i].Nominal() && (i == class || find(f.options.Nominal, h.name) >= 0) {
			return 0, input.Errorf(f.Path, h.line, "%s %.60q is numeric, but it must be nominal: declare its values, as in {0,1}", role(i == class), h.name)
		}
	}
	if err := file.readRows(); err != nil {
		return 0, err
	}
	f.Name, f.Class = file.relation, file.columns[class].Column
	for _, i := range attributes {
		f.Attributes = append(f.Attributes, file.columns[i].Column)
	}
	return file.header[class].line, nil
}

func role(class bool) string {
	if class {
		return "the class"
	}
	return "the attribute"
}

func (a *arffFile) checkUsable(i int) error {
	if kind := a.columns[i].unusable; kind != "" {
		return input.Errorf(a.path, a.header[i].line, "%.60q is a %s attribute, and the learners take only numeric and nominal ones: leave it out with --ignore", a.header[i].name, kind)
	}
	return nil
}

// readARFFHeader reads the declarations and finds the rows.
func readARFFHeader(text []byte, path string) (*arffFile, error) {
	if bytes.IndexByte(text, '\n') < 0 {
		text = bytes.ReplaceAll(text, []byte{'\r'}, []byte{'\n'})
	}
	a := &arffFile{path: path}
	number, dataLine, declared := 0, 0, map[string]int{}
	for line := range bytes.Lines(text) {
		number++
		if start := bytes.TrimLeft(line, " \t\r\n,"); len(start) == 0 || start[0] == '%' {
			continue
		}
		if dataLine > 0 {
			a.rows = append(a.rows, textLine{line, number})
			if err := checkSize(path, number, len(a.rows), len(a.columns)); err != nil {
				return nil, err
			}
			continue
		}
		w := &words{line: line}
		data, err := a.declare(w, number, declared)
		if err = cmp.Or(w.err, err); err != nil {
			return nil, input.Errorf(path, number, "%v", err)
		}
		if data {
			dataLine = number
		}
	}
	switch {
	case dataLine == 0:
		return nil, input.Errorf(path, max(number, 1), "the file ends without a line @data")
	case len(a.rows) == 0:
		return nil, input.Errorf(path, dataLine, "there are no rows after @data")
	}
	return a, nil
}

// declare reads a line of the header, and reports whether it is the last.
func (a *arffFile) declare(w *words, line int, declared map[string]int) (data bool, err error) {
	keyword, _ := w.next()
	switch strings.ToLower(string(keyword)) {
	case "@relation":
		name, _ := w.next()
		a.relation = string(name)
		return false, nil
	case "@attribute":
		column, err := readAttribute(w)
		if first := declared[column.Name]; err == nil && first > 0 {
			err = fmt.Errorf("%.60q is already declared on line %d", column.Name, first)
		}
		declared[column.Name] = line
		a.header, a.columns = append(a.header, heading{column.Name, line}), append(a.columns, column)
		return false, err
	case "@data":
		if len(a.columns) == 0 {
			return false, errors.New("no @attribute comes before @data")
		}
		return true, expectEnd(w, "@data")
	}
	return false, fmt.Errorf("expected @relation, @attribute or @data, but found %.60q", keyword)
}

func readAttribute(w *words) (column arffColumn, err error) {
	name, kind := w.next()
	if !kind.isWord() {
		return column, errors.New("@attribute needs a name and a type")
	}
	column.Name = string(name)
	word, _ := w.next()
	switch kind := strings.ToLower(string(word)); kind {
	case "numeric", "real", "integer": // WEKA ignores what follows, which is often a range
		return column, nil
	case "string", "date":
		column.unusable = kind
		return column, nil
	case "{":
		return column, column.readLevels(w)
	}
	return column, fmt.Errorf("the type of %.60q is %.60q, but it must be numeric or a list such as {a,b}; put a name with spaces in quotes", column.Name, word)
}

func (c *arffColumn) readLevels(w *words) error {
	c.index = newLevelIndex(nil)
	for {
		word, kind := w.next()
		switch {
		case kind == closeBrace && c.index.levels != nil:
			c.Levels = c.index.levels
			return expectEnd(w, "the list of values")
		case !kind.isWord():
			return fmt.Errorf("the values of %.60q must be a list on one line, such as {a,b}", c.Name)
		case c.index.code(word) != Missing:
			return fmt.Errorf("%.60q is declared twice as a value of %.60q; put a value with spaces in quotes", word, c.Name)
		}
		c.index.add(string(word))
	}
}

func expectEnd(w *words, after string) error {
	switch word, kind := w.next(); kind {
	case endOfLine:
		return nil
	case openBrace:
		return errors.New("weights of rows, such as {2}, are not supported")
	default:
		return fmt.Errorf("%.60q follows %s", word, after)
	}
}

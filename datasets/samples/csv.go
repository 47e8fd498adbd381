package samples

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"onoff/internal/input"
	"onoff/internal/table"
)

type csvFile struct {
	*table.Reader
	header []heading
}

func openCSV(text []byte, path string) (*csvFile, error) {
	rows, err := table.New(bytes.NewReader(text), path)
	if err != nil {
		return nil, err
	}
	file := &csvFile{Reader: rows}
	for _, name := range rows.Header {
		file.header = append(file.header, heading{name, rows.HeaderLine})
	}
	return file, nil
}

func (c *csvFile) eachRow(visit func() error) error {
	rows := 0
	for c.Next() {
		rows++
		if err := checkSize(c.File(), c.Line(), rows, len(c.Header)); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	if c.Err() == nil && rows == 0 {
		return input.Errorf(c.File(), c.HeaderLine, "there are no rows below the header")
	}
	return c.Err()
}

// number returns the current row's cell in a numeric column.
func (c *csvFile) number(i int) (float64, error) {
	if missingNumber(c.Cell(i)) {
		return math.NaN(), nil
	}
	value, err := c.Number(i)
	if math.Abs(value) > MaxNumber {
		return 0, c.Errorf("%.60q in column %.60q is not within ±%g", c.Cell(i), c.Header[i], MaxNumber)
	}
	return value, err
}

func missingLabel(cell []byte) bool {
	return len(cell) == 0 || string(cell) == "?" || string(cell) == "NA"
}

// missingNumber also takes words that could be labels in a nominal column.
func missingNumber(cell []byte) bool {
	if len(cell) > 4 || len(cell) > 0 && '0' <= cell[0] && cell[0] <= '9' {
		return false
	}
	return missingLabel(cell) || slices.Contains([]string{"na", "n/a", "#n/a", "nan", "null", "none", "-"}, strings.ToLower(string(cell)))
}

// A csvColumn is read as numbers until a cell proves that it holds labels.
type csvColumn struct {
	Column
	at      int
	forced  bool // to be labels
	labels  bool
	index   levelIndex
	firsts  []int  // the line on which each label first occurs
	numeric []bool // whether each label is a number
	known   int    // cells read as numbers
}

func (f *File) readCSV(text []byte) (classLine int, err error) {
	file, err := openCSV(text, f.Path)
	if err != nil {
		return 0, err
	}
	columns, err := f.csvColumns(file)
	if err != nil {
		return 0, err
	}
	if err := file.eachRow(func() error { return readNumbers(file, columns) }); err != nil {
		return 0, err
	}
	if file, err = openCSV(text, f.Path); err != nil {
		return 0, err
	}
	if err := readLabels(file, columns); err != nil {
		return 0, err
	}
	if !slices.ContainsFunc(columns, (*csvColumn).named) {
		return 0, input.Errorf(f.Path, file.HeaderLine, "the first row holds values, but it must name the columns")
	}
	class := columns[len(columns)-1]
	for _, column := range columns {
		if err := column.check(f.Path, column == class); err != nil {
			return 0, err
		}
		f.Attributes = append(f.Attributes, column.Column)
	}
	f.Attributes, f.Class = f.Attributes[:len(columns)-1], class.Column
	return file.HeaderLine, nil
}

// csvColumns returns the attributes, then the class. Columns without a name,
// such as the row numbers that R and pandas write, are left out.
func (f *File) csvColumns(file *csvFile) ([]*csvColumn, error) {
	attributes, class, err := f.roles(file.header)
	if err != nil {
		return nil, err
	}
	forced, err := f.findAll(file.header, f.options.Nominal)
	if err != nil {
		return nil, err
	}
	var columns []*csvColumn
	for _, i := range append(attributes, class) {
		if file.Header[i] == "" && i > 0 {
			return nil, input.Errorf(f.Path, file.HeaderLine, "column %d has no name", i+1)
		}
		if file.Header[i] != "" {
			column := &csvColumn{Column: Column{Name: file.Header[i]}, at: i, forced: slices.Contains(forced, i)}
			column.labels = column.forced || i == class
			columns = append(columns, column)
		}
	}
	if len(columns) < 2 {
		return nil, input.Errorf(f.Path, file.HeaderLine, "there is no named column to learn from beside the class")
	}
	return columns, nil
}

func readNumbers(file *csvFile, columns []*csvColumn) error {
	for _, c := range columns {
		if c.labels {
			continue
		}
		value, err := file.number(c.at)
		if err != nil && file.IsNumber(c.at) {
			return err
		}
		if c.labels = err != nil; !math.IsNaN(value) {
			c.known++
		}
		c.Numbers = append(c.Numbers, value)
	}
	return nil
}

func readLabels(file *csvFile, columns []*csvColumn) error {
	var labelled []*csvColumn
	for _, c := range columns {
		if c.labels || c.known == 0 {
			c.index = newLevelIndex(nil)
			labelled = append(labelled, c)
		}
	}
	err := file.eachRow(func() error {
		for _, c := range labelled {
			cell := file.Cell(c.at)
			code := c.index.code(cell)
			if code == Missing && !missingLabel(cell) {
				code = c.index.add(string(cell))
				c.firsts, c.numeric = append(c.firsts, file.Line()), append(c.numeric, file.IsNumber(c.at))
			}
			c.Codes = append(c.Codes, code)
		}
		return nil
	})
	for _, c := range labelled {
		if c.Levels = c.index.levels; c.labels || c.Levels != nil {
			c.Numbers = nil
		} else {
			c.Codes = nil // an empty column
		}
	}
	return err
}

package results

import (
	"math"
	"sync"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/memory"
)

// Kind says what a column holds, and so its Arrow type and how readers see it.
// Files record these numbers.
type Kind int

// The kinds of column.
const (
	TextKind   Kind = iota // utf8, dictionary-encoded
	IntKind                // int64, or float64 if a value is not whole
	RealKind               // float64, shown with the column's Decimals
	PValueKind             // float64, shown with significant digits
)

// A Column is a named Arrow array. A number that is undefined is null in the
// array and NaN in Go.
type Column struct {
	Name     string
	Kind     Kind
	Decimals int
	values   *values        // nil until there are any
	notes    map[int]string // by row
}

// values are in a builder while rows are added, and in its array once they are read.
type values struct {
	mu      sync.Mutex // readers share a table, and the first of them finishes the array
	builder builder
	array   arrow.Array

	// The array as Go slices, made when first asked for.
	texts   []string
	numbers []float64
}

// Text declares a column of text.
func Text(name string) Column { return Column{Name: name, Kind: TextKind} }

// Int declares a column of whole numbers.
func Int(name string) Column { return Column{Name: name, Kind: IntKind} }

// Real declares a column of numbers that readers see with the given decimals.
func Real(name string, decimals int) Column {
	return Column{Name: name, Kind: RealKind, Decimals: decimals}
}

// PValue declares a column of p-values.
func PValue(name string) Column { return Column{Name: name, Kind: PValueKind} }

// WithTexts returns a column like c that holds the given texts.
func (c Column) WithTexts(texts []string) Column {
	c = c.empty(len(texts))
	for _, text := range texts {
		c.addText(text)
	}
	return c
}

// WithNumbers returns a column like c that holds the given numbers.
func (c Column) WithNumbers(numbers []float64) Column {
	c = c.empty(len(numbers))
	for _, v := range numbers {
		c.addNumber(v)
	}
	return c
}

// empty returns a column like c with no values, and room for so many.
func (c Column) empty(rows int) Column {
	c.values, c.notes = nil, nil
	c.open().Resize(rows)
	return c
}

// share returns a column with c's array, which rows added to either do not change.
func (c Column) share() Column {
	if c.values != nil {
		c.values = &values{array: c.Array()}
	}
	return c
}

// Len returns the number of values.
func (c *Column) Len() int {
	if c.values == nil {
		return 0
	}
	c.values.mu.Lock()
	defer c.values.mu.Unlock()
	if c.values.builder != nil {
		return c.values.builder.Len()
	}
	return c.values.array.Len()
}

// Array returns the values.
func (c *Column) Array() arrow.Array {
	if c.values == nil {
		return newBuilder(c.Kind).NewArray()
	}
	c.values.mu.Lock()
	defer c.values.mu.Unlock()
	return c.values.finish()
}

func (v *values) finish() arrow.Array {
	if v.builder != nil {
		v.array, v.builder = shareable(v.builder.NewArray()), nil
	}
	return v.array
}

// Texts returns the values of a text column, or nil. They must not be changed.
func (c *Column) Texts() []string {
	v := c.values
	if v == nil || c.Kind != TextKind {
		return nil
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.texts == nil {
		from := v.finish()
		v.texts = make([]string, from.Len())
		for row := range v.texts {
			v.texts[row] = textAt(from, row)
		}
	}
	return v.texts
}

// Numbers returns the values of a numeric column, or nil. They must not be changed.
func (c *Column) Numbers() []float64 {
	v := c.values
	if v == nil || c.Kind == TextKind {
		return nil
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.numbers != nil {
		return v.numbers
	}
	from := v.finish()
	if reals, ok := from.(*array.Float64); ok && from.NullN() == 0 {
		v.numbers = reals.Float64Values()[:from.Len():from.Len()]
		return v.numbers
	}
	v.numbers = make([]float64, from.Len())
	for row := range v.numbers {
		v.numbers[row] = numberAt(from, row)
	}
	return v.numbers
}

func textAt(values arrow.Array, row int) string {
	texts := values.(*array.Dictionary)
	return texts.Dictionary().(*array.String).Value(texts.GetValueIndex(row))
}

func numberAt(values arrow.Array, row int) float64 {
	if values.IsNull(row) {
		return math.NaN()
	}
	switch values := values.(type) {
	case *array.Int64:
		return float64(values.Value(row))
	case *array.Int32: // in files of format version 1
		return float64(values.Value(row))
	}
	return values.(*array.Float64).Value(row)
}

// A builder is Arrow's builder of int64 or float64, or a textBuilder.
type builder interface {
	Len() int
	Cap() int
	Resize(rows int)
	NewArray() arrow.Array
}

func newBuilder(kind Kind) builder {
	switch kind {
	case TextKind:
		return &textBuilder{Int32Builder: array.NewInt32Builder(allocator), words: array.NewStringBuilder(allocator), index: map[string]int32{}}
	case IntKind:
		return array.NewInt64Builder(allocator)
	default:
		return array.NewFloat64Builder(allocator)
	}
}

// With Go's allocator the garbage collector frees arrays, so none is released by hand.
var allocator = memory.NewGoAllocator()

// open returns the builder. Arrays cannot grow, so one that was read is copied.
func (c *Column) open() builder {
	if c.values == nil || c.values.builder == nil {
		c.rebuild(newBuilder(c.Kind))
	}
	return c.values.builder
}

// rebuild moves the values to a new builder.
func (c *Column) rebuild(b builder) {
	old := c.values
	c.values = &values{builder: b}
	if old != nil {
		c.addAll(old.finish())
	}
}

func (c *Column) addText(text string) {
	b, ok := c.open().(*textBuilder)
	if !ok {
		panic("text given for the numeric column " + c.Name)
	}
	b.Append(b.indexOf(text))
}

func (c *Column) addNumber(v float64) {
	switch b := c.open().(type) {
	case *array.Float64Builder:
		if math.IsNaN(v) {
			b.AppendNull()
		} else {
			b.Append(v)
		}
	case *array.Int64Builder:
		switch {
		case math.IsNaN(v):
			b.AppendNull()
		case whole(v):
			b.Append(int64(v))
		default: // such as a median of counts, which must not be rounded
			c.rebuild(newBuilder(RealKind))
			c.addNumber(v)
		}
	default:
		panic("a number given for the text column " + c.Name)
	}
}

func whole(v float64) bool { return v == math.Trunc(v) && math.Abs(v) <= 1<<53 }

// addFrom adds the value in one row of an array.
func (c *Column) addFrom(values arrow.Array, row int) {
	if c.Kind == TextKind {
		c.addText(textAt(values, row))
	} else {
		c.addNumber(numberAt(values, row))
	}
}

// addAll adds every value of an array. Numbers without nulls are copied as a
// block, which is ten times as fast.
func (c *Column) addAll(values arrow.Array) {
	if values.NullN() == 0 && (addBlock[float64](c, values) || addBlock[int64](c, values)) {
		return
	}
	for row := range values.Len() {
		c.addFrom(values, row)
	}
}

func addBlock[T int64 | float64](c *Column, values arrow.Array) bool {
	b := c.open()
	to, ok := b.(interface {
		AppendValues(values []T, valid []bool)
		Type() arrow.DataType
	})
	if !ok || to.Type().ID() != values.DataType().ID() {
		return false
	}
	if values.Len() > 0 {
		to.AppendValues(arrow.GetValues[T](values.Data(), 1), nil)
	}
	return true
}

// A textBuilder builds a dictionary array. Most rows repeat the text above
// them, and Arrow's own dictionary builder would copy and hash each again.
type textBuilder struct {
	*array.Int32Builder
	words *array.StringBuilder
	index map[string]int32

	last      string
	lastIndex int32
}

func (b *textBuilder) indexOf(text string) int32 {
	if text == b.last && len(b.index) > 0 {
		return b.lastIndex
	}
	index, known := b.index[text]
	if !known {
		index = int32(len(b.index))
		b.index[text] = index
		b.words.Append(text)
	}
	b.last, b.lastIndex = text, index
	return index
}

var textType = &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int32, ValueType: arrow.BinaryTypes.String}

func (b *textBuilder) NewArray() arrow.Array {
	return array.NewDictionaryArray(textType, b.Int32Builder.NewArray(), b.words.NewArray())
}

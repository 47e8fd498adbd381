package results

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/apache/arrow/go/v15/arrow/memory"
)

// Metadata that a table has and Arrow's types do not.
const (
	nameKey     = "onoff.table"
	kindKey     = "onoff.kind"
	decimalsKey = "onoff.decimals"
)

// Compression costs a small table more time than it saves.
const compressFromRows = 4096

// MarshalArrow returns the table as an Arrow IPC (Feather 2) file. Text is
// dictionary-encoded, so pandas reads categories and R factors. An undefined
// value is null.
func (t *Table) MarshalArrow() ([]byte, error) {
	fields := make([]arrow.Field, len(t.Columns))
	arrays := make([]arrow.Array, len(t.Columns))
	for i := range t.Columns {
		c := &t.Columns[i]
		if c.Len() != t.Len() {
			return nil, fmt.Errorf("table %s: column %s has %d rows, not %d", t.Name, c.Name, c.Len(), t.Len())
		}
		arrays[i] = c.toArrow()
		fields[i] = arrow.Field{Name: c.Name, Type: arrays[i].DataType(), Nullable: true, Metadata: arrow.NewMetadata(
			[]string{kindKey, decimalsKey}, []string{strconv.Itoa(int(c.Kind)), strconv.Itoa(c.Decimals)})}
	}
	metadata := arrow.NewMetadata([]string{nameKey}, []string{t.Name})
	schema := arrow.NewSchema(fields, &metadata)
	options := []ipc.Option{ipc.WithSchema(schema)}
	if t.Len() >= compressFromRows {
		options = append(options, ipc.WithLZ4())
	}
	var file appendOnlyFile
	w, err := ipc.NewFileWriter(&file, options...)
	if err != nil {
		return nil, err
	}
	err = errors.Join(w.Write(array.NewRecord(schema, arrays, int64(t.Len()))), w.Close())
	return file.Bytes(), err
}

// appendOnlyFile satisfies Arrow's writer, which seeks only to learn where it is.
type appendOnlyFile struct{ bytes.Buffer }

func (f *appendOnlyFile) Seek(offset int64, whence int) (int64, error) {
	if offset != 0 || whence != io.SeekCurrent {
		return 0, errors.ErrUnsupported
	}
	return int64(f.Len()), nil
}

func (c *Column) toArrow() arrow.Array {
	switch {
	case c.Kind == TextKind:
		return dictionaryOf(c.Texts)
	case c.Kind == IntKind && allWhole(c.Numbers, math.MaxInt32):
		return numbersOf(array.NewInt32Builder(memory.DefaultAllocator), c.Numbers)
	case c.Kind == IntKind && allWhole(c.Numbers, 1<<53):
		return numbersOf(array.NewInt64Builder(memory.DefaultAllocator), c.Numbers)
	default:
		return numbersOf(array.NewFloat64Builder(memory.DefaultAllocator), c.Numbers)
	}
}

func allWhole(values []float64, limit float64) bool {
	for _, v := range values {
		if !math.IsNaN(v) && (v != math.Trunc(v) || math.Abs(v) > limit) {
			return false
		}
	}
	return true
}

type number interface{ int32 | int64 | float64 }

type numberBuilder[T number] interface {
	array.Builder
	UnsafeAppend(T)
}

func numbersOf[T number](b numberBuilder[T], values []float64) arrow.Array {
	b.Resize(len(values))
	for _, v := range values {
		if math.IsNaN(v) {
			b.AppendNull()
		} else {
			b.UnsafeAppend(T(v))
		}
	}
	return b.NewArray()
}

func dictionaryOf(texts []string) arrow.Array {
	words := array.NewStringBuilder(memory.DefaultAllocator)
	indices := array.NewInt32Builder(memory.DefaultAllocator)
	indices.Resize(len(texts))
	known := map[string]int32{}
	var index int32
	for row, text := range texts {
		if row == 0 || text != texts[row-1] { // most rows repeat the one above
			var ok bool
			if index, ok = known[text]; !ok {
				index = int32(len(known))
				known[text] = index
				words.Append(text)
			}
		}
		indices.UnsafeAppend(index)
	}
	kind := &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int32, ValueType: arrow.BinaryTypes.String}
	return array.NewDictionaryArray(kind, indices.NewArray(), words.NewArray())
}

// UnmarshalArrow reads a file that MarshalArrow wrote. Arrow trusts the sizes
// in a file, so the caller checks the bytes against their hash first.
func UnmarshalArrow(data []byte) (*Table, error) {
	r, err := ipc.NewFileReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	defer r.Close()
	record, err := r.Read()
	if err != nil {
		return nil, err
	}
	name, _ := r.Schema().Metadata().GetValue(nameKey)
	t := &Table{Name: name, Columns: make([]Column, record.NumCols())}
	for i, field := range r.Schema().Fields() {
		if t.Columns[i], err = columnFrom(field, record.Column(i)); err != nil {
			return nil, fmt.Errorf("table %s, column %s: %w", name, field.Name, err)
		}
	}
	return t, nil
}

func columnFrom(field arrow.Field, values arrow.Array) (Column, error) {
	kind, kindErr := metadataInt(field, kindKey)
	decimals, decimalsErr := metadataInt(field, decimalsKey)
	c := Column{Name: field.Name, Kind: Kind(kind), Decimals: decimals}
	if err := errors.Join(kindErr, decimalsErr); err != nil || values.Len() == 0 {
		return c, err
	}
	switch values := values.(type) {
	case *array.Dictionary:
		c.Texts = textsFrom(values)
	case *array.Int32:
		c.Numbers = numbersFrom(values, values.Int32Values())
	case *array.Int64:
		c.Numbers = numbersFrom(values, values.Int64Values())
	case *array.Float64:
		c.Numbers = numbersFrom(values, values.Float64Values())
	default:
		return c, fmt.Errorf("unexpected type %s", field.Type)
	}
	return c, nil
}

func metadataInt(field arrow.Field, key string) (int, error) {
	text, _ := field.Metadata.GetValue(key)
	return strconv.Atoi(text)
}

func textsFrom(values *array.Dictionary) []string {
	words := make([]string, values.Dictionary().Len())
	for i := range words {
		words[i] = values.Dictionary().ValueStr(i)
	}
	texts := make([]string, values.Len())
	for row := range texts {
		texts[row] = words[values.GetValueIndex(row)]
	}
	return texts
}

func numbersFrom[T number](source arrow.Array, values []T) []float64 {
	numbers := make([]float64, len(values))
	hasNulls := source.NullN() > 0
	for row, v := range values {
		numbers[row] = float64(v)
		if hasNulls && source.IsNull(row) {
			numbers[row] = math.NaN()
		}
	}
	return numbers
}

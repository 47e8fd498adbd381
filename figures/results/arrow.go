package results

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/ipc"
)

// The keys of the schema's and the fields' metadata.
const (
	nameKey     = "onoff.table"
	kindKey     = "onoff.kind"
	decimalsKey = "onoff.decimals"
	notesKey    = "onoff.notes" // a JSON object, by row
)

// Compression costs a small table more time than it saves.
const compressFromRows = 4096

// Record returns the table as an Arrow record, which shares its arrays.
func (t *Table) Record() (arrow.Record, error) {
	fields := make([]arrow.Field, len(t.Columns))
	arrays := make([]arrow.Array, len(t.Columns))
	for i := range t.Columns {
		c := &t.Columns[i]
		if c.Len() != t.Len() {
			return nil, fmt.Errorf("table %s: column %s has %d rows, not %d", t.Name, c.Name, c.Len(), t.Len())
		}
		arrays[i] = c.Array()
		fields[i] = arrow.Field{Name: c.Name, Type: arrays[i].DataType(), Nullable: true, Metadata: c.metadata()}
	}
	metadata := arrow.NewMetadata([]string{nameKey}, []string{t.Name})
	return array.NewRecord(arrow.NewSchema(fields, &metadata), arrays, int64(t.Len())), nil
}

func (c *Column) metadata() arrow.Metadata {
	keys, texts := []string{kindKey, decimalsKey}, []string{strconv.Itoa(int(c.Kind)), strconv.Itoa(c.Decimals)}
	if len(c.notes) > 0 {
		notes, _ := json.Marshal(c.notes) // such a map always has a JSON form
		keys, texts = append(keys, notesKey), append(texts, string(notes))
	}
	return arrow.NewMetadata(keys, texts)
}

// MarshalArrow returns the table as an Arrow IPC (Feather 2) file. Text is
// dictionary-encoded, so pandas reads categories and R factors.
func (t *Table) MarshalArrow() ([]byte, error) {
	record, err := t.Record()
	if err != nil {
		return nil, err
	}
	options := []ipc.Option{ipc.WithSchema(record.Schema())}
	if t.Len() >= compressFromRows {
		options = append(options, ipc.WithLZ4())
	}
	var file appendOnlyFile
	w, err := ipc.NewFileWriter(&file, options...)
	if err != nil {
		return nil, err
	}
	err = errors.Join(w.Write(record), w.Close())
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

// UnmarshalArrow reads a file that MarshalArrow wrote. Arrow trusts the sizes
// in a file, so the caller checks the bytes against their hash first.
func UnmarshalArrow(data []byte) (*Table, error) {
	r, err := ipc.NewFileReader(bytes.NewReader(data), ipc.WithAllocator(allocator))
	if err != nil {
		return nil, err
	}
	defer r.Close()
	record, err := r.RecordAt(0) // unlike Read's, this record outlives the reader
	if err != nil {
		return nil, err
	}
	name, _ := r.Schema().Metadata().GetValue(nameKey)
	t := &Table{Name: name, Columns: make([]Column, record.NumCols())}
	for i, field := range r.Schema().Fields() {
		if t.Columns[i], err = columnOf(field, record.Column(i)); err != nil {
			return nil, fmt.Errorf("table %s, column %s: %w", name, field.Name, err)
		}
	}
	return t, nil
}

func columnOf(field arrow.Field, a arrow.Array) (Column, error) {
	kind, kindErr := metadataInt(field, kindKey)
	decimals, decimalsErr := metadataInt(field, decimalsKey)
	if err := errors.Join(kindErr, decimalsErr); err != nil {
		return Column{}, err
	}
	c, id := Column{Name: field.Name, Kind: Kind(kind), Decimals: decimals}, field.Type.ID()
	if notes, ok := field.Metadata.GetValue(notesKey); ok {
		if err := json.Unmarshal([]byte(notes), &c.notes); err != nil {
			return c, err
		}
	}
	switch {
	case c.Kind == TextKind && !arrow.TypeEqual(field.Type, textType),
		c.Kind != TextKind && id != arrow.FLOAT64 && id != arrow.INT64 && id != arrow.INT32:
		return c, fmt.Errorf("unexpected type %s", field.Type)
	case a.Len() > 0:
		c.values = &values{array: shareable(a)}
	}
	return c, nil
}

// shareable does now what Arrow does at an array's first use, without a lock.
func shareable(a arrow.Array) arrow.Array {
	a.NullN()
	if texts, ok := a.(*array.Dictionary); ok {
		texts.Dictionary()
	}
	return a
}

func metadataInt(field arrow.Field, key string) (int, error) {
	text, _ := field.Metadata.GetValue(key)
	return strconv.Atoi(text)
}

// Marshal returns the tables as Arrow files, each after its length.
func (s Set) Marshal() ([]byte, error) {
	var data []byte
	for _, t := range s {
		file, err := t.MarshalArrow()
		if err != nil {
			return nil, err
		}
		data = append(binary.AppendUvarint(data, uint64(len(file))), file...)
	}
	return data, nil
}

// UnmarshalSet reads what Marshal wrote. As for UnmarshalArrow, the caller
// checks the bytes against their hash first.
func UnmarshalSet(data []byte) (Set, error) {
	var s Set
	for len(data) > 0 {
		size, start := binary.Uvarint(data)
		if start <= 0 || size > uint64(len(data)-start) {
			return nil, errors.New("a set of tables is cut short")
		}
		end := start + int(size)
		t, err := UnmarshalArrow(data[start:end])
		if err != nil {
			return nil, err
		}
		s, data = append(s, t), data[end:]
	}
	return s, nil
}

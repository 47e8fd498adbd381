package datasets

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/apache/arrow/go/v15/arrow/memory"
)

// MarshalArrow returns the subject as an Arrow IPC stream, the same bytes for
// the same subject. Each test is a row, with the lists of its faults and blocks
// and a flag for each pool. The rest is in the schema's metadata.
func (s *Subject) MarshalArrow() ([]byte, error) {
	b := batch{rows: len(s.Tests)}
	b.note("subject", s.Name)
	b.note("blocks", strconv.Itoa(s.Suite.Blocks))
	b.note("sizes", strings.Trim(fmt.Sprint(s.Suite.BlockSizes), "[]"))
	for _, note := range s.Notes {
		b.note("note", note)
	}
	for _, fault := range s.Faults {
		b.note("fault", fault)
	}
	for _, metric := range s.Metrics {
		b.note("metric", strconv.FormatFloat(metric.Value, 'g', -1, 64)+" "+metric.Name)
	}
	b.addStrings("test", func(i int) string { return s.Tests[i] })
	b.addSets("reveals", s.Reveals)
	b.addSets("covers", s.Suite.Covers)
	b.addNumbers("seconds", s.Suite.Seconds)
	for _, pool := range s.Suite.Pools {
		member := make([]bool, b.rows)
		for _, test := range pool.Tests {
			member[test] = true
		}
		b.addFlags(pool.Name, func(i int) bool { return member[i] })
	}
	return b.marshal()
}

// UnmarshalSubject undoes MarshalArrow. Arrow does not notice damage, so the
// caller checks stored bytes against their hash first.
func UnmarshalSubject(data []byte) (*Subject, error) {
	record, err := unmarshal(data, "subject")
	if err != nil {
		return nil, err
	}
	s := &Subject{Tests: make([]string, record.NumRows()), Reveals: setsOf(record.Column(1))}
	s.Suite.Size = len(s.Tests)
	for i := range s.Tests {
		s.Tests[i] = record.Column(0).(*array.String).Value(i)
	}
	s.Suite.Seconds = numbersOf(record.Column(3))
	for column := 4; column < int(record.NumCols()); column++ {
		pool, member := Pool{Name: record.ColumnName(column)}, record.Column(column).(*array.Boolean)
		for test := range s.Tests {
			if member.Value(test) {
				pool.Tests = append(pool.Tests, int32(test))
			}
		}
		s.Suite.Pools = append(s.Suite.Pools, pool)
	}
	if err := s.readNotes(record.Schema().Metadata()); err != nil {
		return nil, err
	}
	if s.Suite.Blocks > 0 {
		s.Suite.Covers = setsOf(record.Column(2))
	}
	return s, nil
}

func (s *Subject) readNotes(notes arrow.Metadata) (err error) {
	for i := 0; i < notes.Len() && err == nil; i++ {
		switch value := notes.Values()[i]; notes.Keys()[i] {
		case "subject":
			s.Name = value
		case "blocks":
			s.Suite.Blocks, err = strconv.Atoi(value)
		case "sizes":
			for word := range strings.FieldsSeq(value) {
				size, bad := strconv.ParseInt(word, 10, 32)
				s.Suite.BlockSizes, err = append(s.Suite.BlockSizes, int32(size)), errors.Join(err, bad)
			}
		case "note":
			s.Notes = append(s.Notes, value)
		case "fault":
			s.Faults = append(s.Faults, value)
		case "metric":
			number, name, _ := strings.Cut(value, " ")
			metric := Metric{Name: name}
			metric.Value, err = strconv.ParseFloat(number, 64)
			s.Metrics = append(s.Metrics, metric)
		}
	}
	return err
}

// MarshalArrow returns the log as an Arrow IPC stream, the same bytes for the
// same log.
func (l *Log) MarshalArrow() ([]byte, error) {
	b := batch{rows: len(l.Executions)}
	b.note("log", l.Name)
	b.addStrings("test", func(i int) string { return l.Executions[i].Test })
	b.addStrings("technique", func(i int) string { return l.Executions[i].Technique })
	b.addFlags("failed", func(i int) bool { return l.Executions[i].Failed })
	lines := make([]int32, b.rows)
	for i, execution := range l.Executions {
		lines[i] = int32(execution.Line)
	}
	b.add("line", array.NewInt32Data(int32Data(lines)))
	b.addStrings("fault", func(i int) string { return l.Executions[i].Fault })
	var seconds []float64
	for i := 0; l.Timed && i < b.rows; i++ {
		seconds = append(seconds, l.Executions[i].Seconds)
	}
	b.addNumbers("seconds", seconds)
	b.note("timed", strconv.FormatBool(l.Timed))
	for _, note := range l.Notes {
		b.note("note", note)
	}
	return b.marshal()
}

// UnmarshalLog undoes MarshalArrow, on the terms of UnmarshalSubject.
func UnmarshalLog(data []byte) (*Log, error) {
	record, err := unmarshal(data, "log")
	if err != nil {
		return nil, err
	}
	log := &Log{Name: record.Schema().Metadata().Values()[0]}
	tests, techniques := record.Column(0).(*array.String), record.Column(1).(*array.String)
	failed, lines := record.Column(2).(*array.Boolean), record.Column(3).(*array.Int32)
	faults, seconds := record.Column(4).(*array.String), record.Column(5).(*array.Float64)
	log.Timed = record.Schema().Metadata().Values()[1] == "true"
	log.Notes = append(log.Notes, record.Schema().Metadata().Values()[2:]...)
	log.Executions = slices.Grow(log.Executions, int(record.NumRows()))
	for i := range int(record.NumRows()) {
		log.Executions = append(log.Executions, LoggedExecution{
			Test: tests.Value(i), Technique: techniques.Value(i), Failed: failed.Value(i),
			Line: int(lines.Value(i)), Fault: faults.Value(i), Seconds: seconds.Value(i),
		})
	}
	return log, nil
}

// A batch is an Arrow record in the making. Its memory is Go's, so nothing
// needs releasing.
type batch struct {
	rows         int
	fields       []arrow.Field
	columns      []arrow.Array
	keys, values []string
}

func (b *batch) note(key, value string) {
	b.keys, b.values = append(b.keys, key), append(b.values, value)
}

func (b *batch) add(name string, column arrow.Array) {
	b.fields, b.columns = append(b.fields, arrow.Field{Name: name, Type: column.DataType(), Nullable: column.NullN() > 0}), append(b.columns, column)
}

func (b *batch) addStrings(name string, at func(int) string) {
	column := array.NewStringBuilder(memory.DefaultAllocator)
	column.Reserve(b.rows)
	for i := range b.rows {
		column.Append(at(i))
	}
	b.add(name, column.NewArray())
}

func (b *batch) addFlags(name string, at func(int) bool) {
	column := array.NewBooleanBuilder(memory.DefaultAllocator)
	for i := range b.rows {
		column.Append(at(i))
	}
	b.add(name, column.NewArray())
}

// addNumbers adds a column that is all null if values is empty.
func (b *batch) addNumbers(name string, values []float64) {
	column := array.NewFloat64Builder(memory.DefaultAllocator)
	column.AppendValues(values, nil)
	column.AppendNulls(b.rows - len(values))
	b.add(name, column.NewArray())
}

func numbersOf(column arrow.Array) []float64 {
	if column.NullN() == column.Len() {
		return nil
	}
	return column.(*array.Float64).Float64Values()
}

func (b *batch) addSets(name string, sets Sets) {
	if sets.Len() == 0 {
		sets.Offsets = make([]int32, b.rows+1)
	}
	b.add(name, array.NewListData(array.NewData(arrow.ListOf(arrow.PrimitiveTypes.Int32), b.rows,
		int32Buffers(sets.Offsets), []arrow.ArrayData{int32Data(sets.Members)}, 0, 0)))
}

func setsOf(column arrow.Array) Sets {
	list := column.(*array.List)
	return Sets{Offsets: list.Offsets(), Members: list.ListValues().(*array.Int32).Int32Values()}
}

func int32Buffers(values []int32) []*memory.Buffer {
	return []*memory.Buffer{nil, memory.NewBufferBytes(arrow.Int32Traits.CastToBytes(values))}
}

func int32Data(values []int32) *array.Data {
	return array.NewData(arrow.PrimitiveTypes.Int32, len(values), int32Buffers(values), nil, 0, 0)
}

func (b *batch) marshal() ([]byte, error) {
	metadata := arrow.NewMetadata(b.keys, b.values)
	schema := arrow.NewSchema(b.fields, &metadata)
	var out bytes.Buffer
	w := ipc.NewWriter(&out, ipc.WithSchema(schema))
	err := errors.Join(w.Write(array.NewRecord(schema, b.columns, int64(b.rows))), w.Close())
	return out.Bytes(), err
}

// unmarshal returns the one record of a stream whose first note is kind.
func unmarshal(data []byte, kind string) (arrow.Record, error) {
	r, err := ipc.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("reading a stored %s: %w", kind, err)
	}
	if r.Schema().Metadata().FindKey(kind) != 0 || !r.Next() {
		return nil, errors.Join(fmt.Errorf("the Arrow data hold no %s", kind), r.Err())
	}
	return r.Record(), nil
}

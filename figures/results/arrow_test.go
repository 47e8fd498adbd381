package results

import (
	"bytes"
	"fmt"
	"math"
	"testing"
)

func sessions(rows int) *Table {
	t := New("sessions", Text("strategy"), Int("repetition"), Real("area", 3))
	for row := range rows {
		t.Row().Text([]string{"on-off", "", "random"}[row/1000%3]).Int(row % 1000).Real(float64(row%977) / 7)
	}
	return t
}

func TestSetSurvivesMarshalling(t *testing.T) {
	odd := New("odd", Int("large"), Int("half"), Real("infinite", 0), Text("blank"))
	odd.Row().Real(1 << 40).Real(0.5).Real(math.Inf(-1)).Text("")
	set := Set{example(), sessions(0), sessions(2 * compressFromRows), odd}
	data, err := set.Marshal()
	if err != nil {
		t.Fatal(err)
	}
	back, err := UnmarshalSet(data)
	if err != nil || len(back) != len(set) {
		t.Fatalf("got %d tables and %v", len(back), err)
	}
	for i := range set {
		if fmt.Sprintf("%#v", *back[i]) != fmt.Sprintf("%#v", *set[i]) {
			t.Errorf("table %s changed", set[i].Name)
		}
	}
	if again, _ := back.Marshal(); !bytes.Equal(again, data) {
		t.Error("the same tables gave other bytes")
	}
	if _, err := UnmarshalSet(data[:len(data)-1]); err == nil {
		t.Error("a truncated set was read")
	}
}

func BenchmarkMillionRows(b *testing.B) {
	table := sessions(1e6)
	for b.Loop() {
		data, err := table.MarshalArrow()
		if err == nil {
			_, err = UnmarshalArrow(data)
		}
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(len(data)), "file-bytes")
	}
}

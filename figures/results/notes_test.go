package results

import (
	"strings"
	"testing"
)

func TestNoteFollowsItsValue(t *testing.T) {
	first := New("t", Text("row"), Text("column"), Int("value"))
	first.Row().Text("a").Text("x").Int(1)
	first.Row().Text("b").Text("y").Int(2)
	unmarked := first.Select("row", "column", "value")
	first.Annotate("value", 1, "corrected")

	all := unmarked.Where("row", "a")
	all.Append(first.Where("row", "b"))
	data, err := all.MarshalArrow()
	if err != nil {
		t.Fatal(err)
	}
	if all, err = UnmarshalArrow(data); err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	if err := all.Pivot("column", "value", "row").Write(&got, FormatCSV); err != nil {
		t.Fatal(err)
	}
	if want := "row,x,y,y_note\na,1,NA,\nb,NA,2,corrected\n"; got.String() != want {
		t.Errorf("got\n%swant\n%s", &got, want)
	}
	if unmarked.Column("value").Note(1) != "" {
		t.Error("the note reached a table that was made before it")
	}
}

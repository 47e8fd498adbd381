package results

import (
	"errors"
	"math"
	"strings"
	"testing"
)

func example() *Table {
	t := New("example", Text("name"), Int("n"), Real("mean", 2), PValue("p"))
	t.Row().Text("Größe").Int(1000000).Real(-1.0 / 3).Real(0.04999)
	t.Row().Text("=1+1").Real(math.NaN()).Real(-0.001).Real(1.5e-20)
	t.Row().Text(`a,"b"`).Int(-2).Real(math.NaN()).Real(1)
	return t
}

func TestWrite(t *testing.T) {
	for format, want := range map[Format]string{
		FormatText: `name           n       mean         p
Größe    1000000      -0.33      0.05
=1+1   undefined       0.00  1.50e-20
a,"b"         -2  undefined         1
`,
		FormatCSV: `name,n,mean,p
Größe,1000000,-0.333333333333333,0.04999
'=1+1,NA,-0.001,1.5e-20
"a,""b""",-2,NA,1
`,
		FormatJSON: `[
  {"name": "Größe", "n": 1000000, "mean": -0.333333333333333, "p": 0.04999},
  {"name": "=1+1", "n": null, "mean": -0.001, "p": 1.5e-20},
  {"name": "a,\"b\"", "n": -2, "mean": null, "p": 1}
]
`,
	} {
		var got strings.Builder
		if err := example().Write(&got, format); err != nil || got.String() != want {
			t.Errorf("%s: got %v and\n%swant\n%s", format, err, &got, want)
		}
		if err := example().Write(fullDisk{}, format); !errors.Is(err, errFull) {
			t.Errorf("%s to a full disk: got %v", format, err)
		}
	}
}

var errFull = errors.New("no space left")

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestSpreadsheetText(t *testing.T) {
	for _, text := range []string{"", "on-off", "-", "+", "-1", "+1.5e3", "<=50K", "a=b"} {
		if got := SpreadsheetText(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
	for _, text := range []string{"=1+1", "-1+1", "+A1", "@SUM(A1)", "-v", "-inf", " =1", "\t=1"} {
		if got := SpreadsheetText(text); got != "'"+text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

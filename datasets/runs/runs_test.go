package runs

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// read takes rows parted by spaces, and returns the treatments or the error.
func read(t *testing.T, rows string, options Options) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "f")
	if err := os.WriteFile(path, []byte(strings.ReplaceAll(rows, " ", "\n")), 0o666); err != nil {
		t.Fatal(err)
	}
	runs, err := Read(path, options)
	if err != nil {
		return strings.TrimPrefix(err.Error(), path)
	}
	return fmt.Sprint(runs.Treatments)
}

func TestFormsOfOneTable(t *testing.T) {
	const want = "[{a [33 21 47 15]} {b [30 28 12 19]}]"
	for rows, options := range map[string]Options{
		"a,b 33,30 21,28 47,12 15,19":                                                                  {},
		"Lauf,a,b 1,33,30 2,21,28 3,47,12 4,15,19":                                                     {},
		"seed,a,b 42,33,30 7,21,28 1337,47,12 5,15,19":                                                 {},
		"a,b,Moyenne,Max 33,30,31.5,33 21,28,24.5,28 47,12,29.5,47 15,19,17,19":                        {},
		"Lauf,a,b 1,33,30 2,21,28 3,47,12 4,15,19 Mittel,29,22.25 Streuung,14.1,8.3":                   {},
		"Lauf,a,b 1,33,30 2,21,28 3,47,12 4,15,19 ,116,89":                                             {},
		"programa,a,b grep,33,30 flex,21,28 sed,47,12 make,15,19 Mínimo,15,12 Media,29,22.25":          {},
		"a,b 33,30 21,28 47,12 15,19 29,22.25":                                                         {},
		"a,b,Summe 33,30,63 21,28,49 47,12,59 15,19,34":                                                {Ignore: []string{"summe"}},
		"tool,score a,33 b,30 a,21 b,28 a,47 a,15 b,12 b,19":                                           {},
		"Werkzeug,Lauf,Wert a,1,33 a,2,21 a,3,47 a,4,15 b,1,30 b,2,28 b,3,12 b,4,19":                   {Paired: true},
		"id,tool,on,v 1,a,w,33 2,a,x,21 3,a,y,47 4,a,z,15 5,b,z,19 6,b,y,12 7,b,x,28 8,b,w,30":         {Paired: true},
		"tool,on,v a,w,33 a,x,21 a,y,47 a,z,15 a,Mittel,29 b,w,30 b,x,28 b,y,12 b,z,19 b,Mittel,22.25": {},
		"tool,v,time a,33,1 a,21,5 a,47,2 a,15,2 b,30,7 b,28,1 b,12,3 b,19,9 c,1,1":                    {Value: "v", Columns: []string{"a", "b"}},
		"version,tool,v 1.1,a,33 1.10,a,21 2,a,47 3,a,15 1.10,b,28 1.1,b,30 2,b,12 3,b,19":             {Paired: true},
		"start,tool,v 42,a,33 7,a,21 99,a,47 5,a,15 7,b,28 42,b,30 99,b,12 5,b,19":                     {Paired: true, PairBy: []string{"start"}},
	} {
		if got := read(t, rows, options); got != want {
			t.Errorf("%s\n gave %s", rows, got)
		}
	}
}

func TestWhatTheUserMustSettle(t *testing.T) {
	const long = "tool,v a,1 a,2 b,3 b,5"
	for _, c := range []struct {
		rows    string
		options Options
		want    string
	}{
		{"tool,run,faults,time a,1,3,4 a,2,5,9 b,1,2,7 b,2,8,1", Options{}, `:1: column "tool" has values that repeat`},
		{"x,y,v a,p,1 a,q,2 b,p,3 b,q,5", Options{}, `:1: any of the columns "x", "y" may name`},
		{long, Options{Paired: true}, ":1: no column says which rows are one run"},
		{long + " A,4", Options{}, `:6: "A" differs only in letter case or encoding from "a"`},
		{"tool,run,v a,1,1 a,2,2 b,1,3 b,1,5", Options{Paired: true}, ":5: the row has the same treatment"},
		{"Lauf,score 1,33 2,21 3,47 4,15 5,8 6,30", Options{}, `:1: column "Lauf" only counts upwards`},
		{"a,b,Lauf 33,30,1 21,28,2 47,12,3", Options{}, `:1: column "Lauf" only counts upwards`},
		{"Start,a,b 10,33,30 20,21,28 30,47,12 40,15,19 50,9,8 60,19,8", Options{}, `:1: column "Start" only counts upwards`},
		{"Nr,a,b Mittel,4,5 1,3,4 2,5,9 3,4,2", Options{}, `:2: the row "Mittel" is not numbered`},
		{"a,b,c 1,6,21 2,7,22 3,8,23 4,9,24", Options{}, "[{a [1 2 3 4]} {b [6 7 8 9]} {c [21 22 23 24]}]"},
		{"size,run,v 50,1,3 50,2,9 50,3,4 200,1,7 200,2,8 200,3,5", Options{}, `:1: column "size" puts the rows in equal groups`},
		{"a,b,ok 33,30,1 21,28,0 47,12,1 15,19,1 9,40,1 8,22,0", Options{}, `:1: column "ok" alone holds only 0 and 1`},
		{"a,b,Summe 33,30,63 21,28,49 47,12,59 15,19,34", Options{}, `:1: column "Summe" is the sum`},
		{"a,b,Δ 33,30,3 21,28,-7 47,12,35 15,19,-4", Options{}, `:1: column "Δ" is the difference`},
		{"Lauf,a,b 11,33,30 12,21,28 13,47,12 14,15,19 15,9,40", Options{}, `:1: column "Lauf" gives each row its own`},
		{"Lauf,a,b 3,33,30 1,21,28 7,47,12 2,15,19 5,9,40 4,8,22 6,19,7", Options{}, `:1: column "Lauf" gives each row its own`},
		{"Keim,a,b 42,3.3,3 1337,2.1,2.8 7,4.7,1.2 99,1.5,1.9 2024,0.9,4", Options{}, `:1: column "Keim" gives each row its own`},
		{"c,a,b 4,3.3,3 1,2.1,2.8 7,4.7,1.2 9,1.5,1.9 2,0.9,4", Options{}, "[{c [4 1 7 9 2]}"},
		{"a,b,c,Gewinn 33,30,51,18 21,28,70,49 47,12,55,8 15,19,41,26 9,40,66,57", Options{}, `:1: column "Gewinn" is the difference`},
		{"on,a,b,Mittel p,3.31,3.04,3.18 q,2.12,2.84,2.47 r,4.71,1.25,2.99 s,1.55,9.91,5.73", Options{}, "[{a [3.31 2.12 4.71 1.55]} {b [3.04 2.84 1.25 9.91]}]"},
		{"on,a,b p,3.31,3.04 q,2.12,2.84 r,4.71,1.25 s,1.55,9.91 u,7.02,5.5 Höchst,7.02,9.91", Options{}, ":7: the row seems to be the maximum"},
		{"on,a,b Mittel,2.92,4.26 p,3.31,3.04 q,2.12,2.84 r,4.71,1.25 s,1.55,9.91", Options{}, ":2: the row seems to be the mean of those below"},
		{"tool,run1,run2 a,1,2 b,3,5", Options{}, ":1: the columns seem to be runs"},
		{"run,a,b 1,3,4 2,5,9 Overall,7,1", Options{}, `:4: the row "Overall" sums up`},
		{"run,a,b 1,3,4 2,5,9 3,4,4 Gewichtet,7,1", Options{}, `:5: the row "Gewichtet" is not numbered`},
		{"run,a,b 1,3,4 2,5,9 ,7,1", Options{}, ":4: unlike those above"},
		{"run,a,b 1,3,4 2,5,8 Mean,4,6", Options{AllRows: true}, "[{a [3 5 4]} {b [4 8 6]}]"},
	} {
		if got := read(t, c.rows, c.options); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s\n gave %s", c.rows, got)
		}
	}
}

func TestAnyTableGivesTreatmentsOrAMessage(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	kinds := [][]string{{""}, {"0"}, {"0", "1"}, {"x", "y"}, {"", "NA", "2.5", "7"}, {"1", "2", "3", "Mean"}, {"-1e300", "1e300", "0"}}
	for range 1000 {
		rows := make([]string, 2+rng.IntN(10))
		for column := range 1 + rng.IntN(5) {
			rows[0] += fmt.Sprint(",c", column)
			kind := kinds[rng.IntN(len(kinds))]
			for row := 1; row < len(rows); row++ {
				rows[row] += "," + kind[rng.IntN(len(kind))]
			}
		}
		text := strings.ReplaceAll(strings.Join(rows, " "), " ,", " ")[1:]
		if got := read(t, text, Options{Paired: rng.IntN(2) == 0}); !strings.HasPrefix(got, "[{") && !strings.HasPrefix(got, ":") {
			t.Errorf("%s gave %s", text, got)
		}
	}
}

// Few runs of small whole numbers match a statistic by chance most often.
func TestOrdinaryTablesKeepTheirRowsAndColumns(t *testing.T) {
	rng, changed := rand.New(rand.NewPCG(1, 2)), 0
	const tables = 500
	for range tables {
		treatments := make([]Treatment, 2+rng.IntN(3))
		rows := make([]string, 4+rng.IntN(12))
		spread, scale := []float64{1, 3, 10}[rng.IntN(3)], []float64{1, 100}[rng.IntN(2)]
		for i := range treatments {
			treatments[i].Name = string(rune('a' + i))
			rows[0] += "," + treatments[i].Name
			for row := 1; row < len(rows); row++ {
				value := math.Round(40+float64(i)+spread*rng.NormFloat64()) / scale
				treatments[i].Values, rows[row] = append(treatments[i].Values, value), fmt.Sprint(rows[row], ",", value)
			}
		}
		text := strings.ReplaceAll(strings.Join(rows, " "), " ,", " ")[1:]
		if got := read(t, text, Options{}); got != fmt.Sprint(treatments) {
			changed++
			t.Logf("%s gave %s", text, got)
		}
	}
	if changed > tables/500 {
		t.Errorf("%d of %d tables were changed or refused", changed, tables)
	}
}

package study

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"onoff/experiments/melba"
	"onoff/experiments/melba/partition"
)

// trials has tests with a from -10 to 9, of which the first ten are given.
func trials(t *testing.T, kills func(a int) []int32) Series {
	t.Helper()
	spec, err := partition.ParseSpec("spec.toml", []byte(`category = [{ name = "a", choices = [{ name = "low", when = "a < 0" }, { name = "high", when = "a >= 0" }] }]`))
	if err != nil {
		t.Fatal(err)
	}
	text, matrix := "a,output\n", Kills{Mutants: 2}
	for a := -10; a < 10; a++ {
		text += strconv.Itoa(a) + "," + strconv.FormatBool(a < 0) + "\n"
		matrix.ByRow = append(matrix.ByRow, kills(a))
	}
	suite, err := partition.ParseSuite("suite", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	tests, err := melba.Abstract(spec, suite)
	if err != nil {
		t.Fatal(err)
	}
	table, err := Trials{Tests: tests, Kills: matrix, Given: melba.Rows(0, 10)}.Run(t.Context(), 1, 500)
	if err != nil {
		t.Fatal(err)
	}
	return Series{table}
}

func TestWorkedExample(t *testing.T) {
	s := trials(t, func(a int) []int32 {
		switch {
		case a == -1:
			return []int32{0}
		case a >= 0:
			return []int32{1}
		}
		return nil
	})
	// Any candidate is high, so one is added and kills mutant 1. The boundaries
	// rule keeps it and a = -1; two of the eleven at random keep each with
	// probability 2/11.
	got := []float64{s.Mean(Augmented, "tests"), s.Change(Augmented, Start).Mean, s.OverRandom(Augmented).Mean,
		s.Mean("boundaries", "tests"), s.Mean("boundaries", "killed"), s.Change(Augmented, "distinct").Mean, s.Mean("boundaries", "random_killed")}
	want := []float64{11, 1, 0, 2, 2, 0.9, 4.0 / 11}
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 0.07 }) {
		t.Errorf("got %.2f, want %.2f", got, want)
	}
}

func TestMutantsSteerNothing(t *testing.T) {
	none := trials(t, func(int) []int32 { return nil })
	some := trials(t, func(a int) []int32 { return []int32{int32(a & 1)} })
	if !reflect.DeepEqual(none.Select("step", "tests", "misclassified"), some.Select("step", "tests", "misclassified")) {
		t.Error("the suites depend on the mutants")
	}
}

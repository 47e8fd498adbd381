package lang_test

import (
	"fmt"
	"slices"
	"testing"

	"example.com/hard/lang"
)

func want(t *testing.T, text string, values ...any) {
	t.Helper()
	if got := fmt.Sprint(values); got != text {
		t.Errorf("got %s, want %s", got, text)
	}
}

func TestInit(t *testing.T) { want(t, "[11 2]", lang.Offset(), lang.Generated(1)) }

func TestGenerics(t *testing.T) {
	want(t, "[-56 3 a 1]", lang.Sum[int8](100), lang.Sum(1, 0.5), lang.Least("b", "a"), lang.Least[uint](1, 1))
}

func TestTypes(t *testing.T) {
	want(t, "[65535 7 4ns true false 2]", lang.Low(16), lang.Low(3), lang.Wait(2), lang.Warm(20.5), lang.Warm(100), lang.Wrap(7))
}

func TestNames(t *testing.T) { want(t, "[1099511627776]", lang.Hidden(40)) }

func TestPanics(t *testing.T) {
	defer func() { want(t, "[unknown]", recover()) }()
	want(t, "[nil three]", lang.Kind(nil), lang.Kind(3))
	lang.Kind(4)
}

func ExampleCount() {
	fmt.Println(lang.Count([]string{"Go", "go"}))
	// Output: map[G:1 g:1 go:2]
}

// This has no output, so it never runs.
func ExampleSecond() { lang.Second([2]int32{}) }

func FuzzEvens(f *testing.F) {
	f.Add(0)
	f.Add(6)
	f.Fuzz(func(t *testing.T, n int) {
		if n >= 0 && n < 100 && len(slices.Collect(lang.Evens(n))) != (n+1)/2 {
			t.Fail()
		}
	})
}

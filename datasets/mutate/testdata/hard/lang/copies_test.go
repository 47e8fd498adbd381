package lang_test

import (
	"fmt"
	"testing"

	"example.com/hard/lang"
)

func TestParse(t *testing.T) {
	n, err := lang.Parse("x")
	want(t, "[1 true]", n, err != nil)
}

func TestFind(t *testing.T) { want(t, "[1]", lang.Find([][]int{{1, 1}, {2}}, 1)) }

func TestWhere(t *testing.T) {
	inside, after := lang.Where(1)
	want(t, "[36 41]", inside, after)
}

func TestRepeat(t *testing.T) { want(t, "[20]", len(lang.Repeat(2))) }

func ExampleCountdown() {
	lang.Countdown(4, func(n int) { fmt.Println(n) })
	// Output:
	// 4
	// 2
}

package order

import (
	"fmt"
	"testing"
)

func ExampleLate() {
	fmt.Println(Late(&Counter{}))
	// Output: 11 10
}

func ExampleBoth() {
	fmt.Println(Both(&Counter{}), Local(1))
	// Output: 0 [4 2]
}

func ExampleUpdate() {
	c, m := &Counter{}, map[int]int{}
	Update(c, m)
	fmt.Println(c.N, m)
	// Output: 30 map[30:-30]
}

func TestGuarded(t *testing.T) {
	if c := (&Counter{}); !Guarded(c, true) || c.N != 0 {
		t.Fail()
	}
}

func TestPositivePanics(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Fail()
		}
	}()
	Positive(nil)
}

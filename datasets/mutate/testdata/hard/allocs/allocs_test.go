package allocs

import "testing"

func TestNoAllocation(t *testing.T) {
	to := 0
	if testing.AllocsPerRun(10, func() { to = New(1, 2).To }) > 0 || to != 3 {
		t.Fail()
	}
}

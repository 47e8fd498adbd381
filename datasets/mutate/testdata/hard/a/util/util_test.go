package util

import "testing"

func TestZero(t *testing.T) {
	if Half(0) != 0 {
		t.Fail()
	}
}

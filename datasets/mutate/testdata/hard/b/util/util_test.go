package util

import "testing"

func TestNot(t *testing.T) {
	if Not(true) {
		t.Fail()
	}
}

//go:build extra

package lang

import "testing"

func TestExtra(t *testing.T) {
	if Extra(2) != 6 {
		t.Fail()
	}
}

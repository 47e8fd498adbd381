// Package user has only tests, which reach the code of other packages.
package user

import (
	"os/exec"
	"testing"

	"example.com/hard/a/util"
)

func TestOtherPackage(t *testing.T) {
	if util.Half(4) != 2 {
		t.Fail()
	}
}

func TestCommand(t *testing.T) {
	if out, _ := exec.Command("go", "run", "../cmd/double").Output(); string(out) != "2" {
		t.Errorf("got %q", out)
	}
}

package runs

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
)

var ready bool

func TestMain(m *testing.M) {
	if os.Getenv("QUIT") != "" {
		Quit(2)
		return
	}
	fmt.Println("TestNothing")
	ready = Factorial(0) == 1
	m.Run()
}

func check(t *testing.T, ok bool) {
	t.Helper()
	if !ok {
		t.Error("wrong")
	}
}

func TestReady(t *testing.T) { check(t, ready) }

func TestFactorial(t *testing.T) { check(t, Factorial(3) == 6) }

func TestPad(t *testing.T) { check(t, len(Pad(nil, 2)) == 2) }

func TestSpin(t *testing.T) { check(t, Spin(1) == 1) }

func TestParallel(t *testing.T) {
	for range 3 {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			done := make(chan bool)
			go func() { Together(func() { done <- true }); done <- true }()
			check(t, <-done && <-done)
		})
	}
}

func TestStays(*testing.T) { Quit(0) }

func TestQuits(t *testing.T) {
	child := exec.Command(os.Args[0])
	child.Env = []string{"QUIT=1"}
	_ = child.Run()
	check(t, child.ProcessState.ExitCode() == 3)
}

// Each of these two passes only if the other has not run in its process.
func TestFirstCall(t *testing.T) { check(t, Calls() == 1) }

func TestSecondCall(t *testing.T) { Calls(); check(t, Calls() == 2) }

func TestLine(t *testing.T) { check(t, Line() == 57) }

// This passes only in a fresh folder, and spoils the folder.
func TestFiles(t *testing.T) {
	Tidy("testdata/file.txt", false)
	text, _ := os.ReadFile("testdata/file.txt")
	check(t, string(text) == "kept\n")
	check(t, os.WriteFile("testdata/file.txt", nil, 0o666) == nil)
}

func TestBroken(t *testing.T) { t.Error("always") }

package datasets

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func oneFailure() *Builder {
	var b Builder
	b.Reveal(b.Test("t"), b.Fault("f"))
	b.Pool("p", b.Test("t"))
	return &b
}

func TestInterruptedWriteLeavesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	root := t.TempDir()
	err := WriteSubject(ctx, filepath.Join(root, "new", "s"), oneFailure(), WriteOptions{})
	if left, _ := os.ReadDir(root); !errors.Is(err, context.Canceled) || len(left) > 0 {
		t.Errorf("got %v, and left %v", err, left)
	}
}

// A process that is killed while it commits leaves a folder without outcomes.
func TestWritingAgainAfterAKill(t *testing.T) {
	dir := t.TempDir()
	write := func(replace bool) error {
		if err := os.RemoveAll(filepath.Join(dir, outcomesFile)); err != nil {
			t.Fatal(err)
		}
		return WriteSubject(t.Context(), dir, oneFailure(), WriteOptions{Replace: replace})
	}
	if err := errors.Join(write(false), write(false), os.WriteFile(filepath.Join(dir, metricsFile), []byte("mine"), 0o666)); err != nil {
		t.Fatal(err)
	}
	if write(false) == nil {
		t.Error("the user's file became a part of the subject")
	}
	err := write(true)
	if kept, _ := os.ReadFile(filepath.Join(dir, "replaced", "metrics-1.csv")); err != nil || string(kept) != "mine" {
		t.Errorf("got %v, and kept %q", err, kept)
	}
}

func TestSubjectIsWrittenThroughLinks(t *testing.T) {
	dir, elsewhere := t.TempDir(), filepath.Join(t.TempDir(), "big.csv")
	if err := os.Symlink(elsewhere, filepath.Join(dir, outcomesFile)); err != nil {
		t.Skip("no symbolic links:", err)
	}
	b := oneFailure()
	err := WriteSubject(t.Context(), dir, b, WriteOptions{})
	b.Test("u")
	err = errors.Join(err, WriteSubject(t.Context(), dir, b, WriteOptions{Replace: true}))
	if got, _ := os.ReadFile(elsewhere); err != nil || string(got) != "test,f\nt,1\nu,0\n" {
		t.Errorf("got %v, and the link leads to %q", err, got)
	}
}

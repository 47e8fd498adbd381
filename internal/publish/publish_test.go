package publish

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"onoff/internal/input"
)

type files = map[string]string

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// commit publishes content, sealed by "seal", and dies before step number die.
func commit(t *testing.T, dir string, content files, die int) error {
	t.Helper()
	f, err := Open(t.Context(), dir, "run", io.Discard)
	must(t, err)
	defer f.lock.Close() // not f.Close: a killed process does not tidy up
	f.beforeStep = func() error {
		if die--; die == 0 {
			return errors.New("killed")
		}
		return nil
	}
	for path, text := range content {
		if _, err := f.Add(path, []byte(text)); err != nil {
			return err
		}
	}
	return f.Commit("seal")
}

func visible(t *testing.T, dir string) files {
	t.Helper()
	found := files{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || strings.HasPrefix(path, StateDir) {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, path))
		found[path] = string(content)
		return err
	}))
	return found
}

func want(t *testing.T, dir string, content files) {
	t.Helper()
	if got := visible(t, dir); !maps.Equal(got, content) {
		t.Fatalf("the folder holds %v, want %v", got, content)
	}
}

func userWrites(t *testing.T, dir, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o777))
	must(t, os.WriteFile(filepath.Join(dir, path), []byte(text), 0o666))
}

func TestDeathBetweenAnyTwoSteps(t *testing.T) {
	first := files{"seal": "1", "t/a": "1", "t/same": "=", "old/b": "1"}
	second := files{"seal": "2", "t/a": "2", "t/same": "=", "new/c": "2"}
	third := files{"seal": "3", "t/a": "3"}
	for _, next := range []files{first, second, third} {
		for die, died := 1, true; died; die++ {
			dir := t.TempDir()
			must(t, commit(t, dir, first, 0))
			died = commit(t, dir, second, die) != nil
			if !died && die < 8 {
				t.Fatalf("only %d steps were tried", die)
			}
			if got := visible(t, dir); got["seal"] != "" && !maps.Equal(got, first) && !maps.Equal(got, second) {
				t.Fatalf("step %d: a sealed folder holds %v", die, got)
			}
			must(t, commit(t, dir, next, 0))
			want(t, dir, next)
		}
	}
}

func TestUsersFilesSurvive(t *testing.T) {
	dir := t.TempDir()
	must(t, commit(t, dir, files{"t/a.csv": "1", "t/b.csv": "1", "t/c.csv": "1", "gone/d": "1"}, 0))
	userWrites(t, dir, "t/notes", "mine")
	userWrites(t, dir, "t/a.csv", "edited")
	userWrites(t, dir, "edited/t/a-1.csv", "taken")
	userWrites(t, dir, "t/b.csv", "edited, stale")
	must(t, commit(t, dir, files{"t/a.csv": "2"}, 0))
	want(t, dir, files{"t/a.csv": "2", "edited/t/a-1.csv": "taken", "edited/t/a-2.csv": "edited", "t/b.csv": "edited, stale", "t/notes": "mine"})
	if _, err := os.Stat(filepath.Join(dir, "gone")); err == nil {
		t.Error("an emptied folder remains")
	}
}

func TestUsersFileInTheWayStopsEverything(t *testing.T) {
	dir := t.TempDir()
	userWrites(t, dir, "b", "mine")
	err := commit(t, dir, files{"a": "1", "b": "1"}, 0)
	if _, ok := errors.AsType[*input.Error](err); !ok {
		t.Fatalf("got %v, want an input error", err)
	}
	want(t, dir, files{"b": "mine"})
}

func TestCommandsShareAFolder(t *testing.T) {
	dir := t.TempDir()
	must(t, commit(t, dir, files{"a": "1"}, 0))
	must(t, Write(t.Context(), dir, "refine", map[string][]byte{"b": []byte("2")}, io.Discard))
	want(t, dir, files{"a": "1", "b": "2"})
}

func TestPathsStayInside(t *testing.T) {
	for _, path := range []string{"../x", "/x", "a/../../x", "", ".", StateDir + "/lock"} {
		if commit(t, t.TempDir(), files{path: "1"}, 0) == nil {
			t.Errorf("%q was published", path)
		}
	}
}

func TestSecondWriterWaits(t *testing.T) {
	dir := t.TempDir()
	first, err := Open(t.Context(), dir, "run", io.Discard)
	must(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	var notes strings.Builder
	if _, err := Open(ctx, dir, "run", &notes); !errors.Is(err, context.DeadlineExceeded) || !strings.Contains(notes.String(), "waiting") {
		t.Fatalf("got %v and %q, want it to wait and say so", err, notes.String())
	}
	first.Close()
	must(t, commit(t, dir, files{"a": "1"}, 0))
}

package journal

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestResuming(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "j")
	open := func(digit string) *Journal[string] {
		t.Helper()
		j, err := Open[string](dir, "j", strings.Repeat(digit, 64))
		if err != nil {
			t.Fatal(err)
		}
		return j
	}
	j := open("a")
	if j.Add(7, "seven") != nil || j.Add(2, "two") != nil {
		t.Fatal("cannot add")
	}
	if _, err := Open[string](dir, "j", ""); err == nil {
		t.Error("a second process could open the journal")
	}
	j.Close()
	if err := os.Truncate(path, j.size-3); err != nil { // as by a kill
		t.Fatal(err)
	}
	j = open("a")
	if got, err := j.Read(7); got != "seven" || err != nil || j.Has(2) || j.Stale {
		t.Errorf("got %q, %v and %+v", got, err, j)
	}
	j.Close()
	if j = open("b"); !j.Stale || j.Len() != 0 {
		t.Errorf("records of another fingerprint were kept: %+v", j)
	}
	j.Close()
}

func TestUsersFileIsNoJournal(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "j"), []byte("my notes\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := Open[int](dir, "j", strings.Repeat("a", 64)); err == nil {
		t.Error("the file was taken for a journal")
	}
}

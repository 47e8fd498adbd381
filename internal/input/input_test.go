package input

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	w.Close()
	return out.String()
}

func saved(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "f")
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantError(t *testing.T, err error, cause string) {
	t.Helper()
	if e, ok := errors.AsType[*Error](err); !ok || !strings.Contains(e.Cause, cause) {
		t.Errorf("got %v, want an input error about %q", err, cause)
	}
}

func TestEncodings(t *testing.T) {
	for _, content := range []string{"aé", "\ufeffaé", "\xff\xfea\x00\xe9\x00", "\xfe\xff\x00a\x00\xe9", gzipped("\ufeffaé")} {
		if got, err := ReadFile(saved(t, content)); string(got) != "aé" || err != nil {
			t.Errorf("%q gave %q, %v", content, got, err)
		}
	}
}

func TestBadFiles(t *testing.T) {
	whole := gzipped(strings.Repeat("x", 1000))
	for path, cause := range map[string]string{
		filepath.Join(t.TempDir(), "none"): "no such file",
		t.TempDir():                        "is a folder",
		saved(t, whole[:len(whole)-5]):     "unexpected EOF",
	} {
		_, err := ReadFile(path)
		wantError(t, err, cause)
	}
}

func TestLimitCoversDecompressedSize(t *testing.T) {
	large := strings.Repeat("x", 1<<20+1)
	for _, content := range []string{large, gzipped(large)} {
		_, err := ReadLimited(saved(t, content), 1<<20)
		wantError(t, err, "limit of 1 MiB")
	}
}

func TestExpandingFileIsKeptOnlyIfWithinTheLimit(t *testing.T) {
	const members = 128
	part := strings.Repeat("x", 1<<20)
	path := saved(t, strings.Repeat(gzipped(part), members))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := ReadLimited(path, members<<20-1)
	runtime.ReadMemStats(&after)
	wantError(t, err, "limit of 127 MiB")
	if used := after.TotalAlloc - before.TotalAlloc; used > members<<19 {
		t.Errorf("refusing it allocated %d MiB", used>>20)
	}
	if got, err := ReadLimited(path, members<<20); err != nil || bytes.Count(got, []byte("x")) != members<<20 {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
}

func TestLineEnds(t *testing.T) {
	long := strings.Repeat("x", 3000)
	text := "a\r\n\r" + long + "\rc\n\nd"
	for _, source := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
		var got []string
		for lines := NewLines(source, "f"); lines.Next(); {
			got = append(got, string(lines.Bytes()))
		}
		if want := []string{"a", "", long, "c", "", "d"}; !slices.Equal(got, want) {
			t.Errorf("got %.10q", got)
		}
	}
}

func TestEndlessEmptyRowsAreRefused(t *testing.T) {
	lines := NewLines(strings.NewReader(strings.Repeat(",\n", 2*maxEmptyLines)), "f")
	for lines.Next() {
		continue
	}
	wantError(t, lines.Err(), "empty lines")
}

func TestNearest(t *testing.T) {
	known := []string{"seed", "repetitions", "budget", "subject"}
	for word, want := range map[string]string{"bugdet": "budget", "REPETITION": "repetitions", "sed": "seed"} {
		if got := Nearest(word, known); got != want {
			t.Errorf("%s gave %s, want %s", word, got, want)
		}
	}
}

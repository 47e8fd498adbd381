//go:build unix

package measure

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// writeFiles takes name, text, name, text, and makes every file executable.
func writeFiles(t testing.TB, dir string, files ...string) {
	t.Helper()
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, file[0])
		check(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(file[1]), 0o777)))
	}
}

func TestPlainLinesSplitAsInTheShell(t *testing.T) {
	pieces := []string{"a", "b=c", " ", "\t", "'", `"`, "' '", `"'"`, "-", "é", "$", "*", "#", "2", `\`, "~", "%"}
	rapid.Check(t, func(r *rapid.T) {
		line := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 6).Draw(r, "pieces"), "")
		words, _, plain := splitPlain(line)
		if !plain {
			return
		}
		want, err := exec.Command("sh", "-c", "printf '%s|' start "+line).Output()
		if got := strings.Join(append([]string{"start"}, words...), "|") + "|"; err != nil || got != string(want) {
			r.Fatalf("got %q, the shell %q (%v)", got, want, err)
		}
	})
}

func TestRedirections(t *testing.T) {
	for line, want := range map[string]string{
		"a < in b": "in", "<'my file'": "my file", "a 2< in": "", "<< in": "", "< a < b": "", "a <": "", "< in > out": "", "<& 3": "",
	} {
		if _, stdin, plain := splitPlain(line); stdin != want || plain != (want != "") {
			t.Errorf("%s: stdin %q, plain %v", line, stdin, plain)
		}
	}
}

func TestLimitsEndTheWholeGroup(t *testing.T) {
	for script, want := range map[string]ending{
		"sleep 60":            {exceeded: timeLimit},
		"exec >&- 2>&-; wait": {exceeded: timeLimit},
		"yes":                 {exceeded: outputLimit},
		"exit 3":              {status: 3},
		"kill -SEGV $$":       {status: 139},
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			check(t, exec.Command("mkfifo", filepath.Join(dir, "held")).Run())
			// The pipe ends only when the child in the background has died.
			ended := make(chan error)
			go func() { _, err := os.ReadFile(filepath.Join(dir, "held")); ended <- err }()
			limit := limits{time.Minute, 1 << 20}
			if want.exceeded == timeLimit {
				limit.time = time.Second
			}
			var r runner
			got, err := r.run(t.Context(), shell("exec 3>held; sleep 3600 & "+script, dir, os.Environ()), limit)
			check(t, errors.Join(err, <-ended))
			if got != want {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
}

func TestEachRunFindsAFreshFolder(t *testing.T) {
	inputs := t.TempDir()
	writeFiles(t, inputs, "a", "one", "b", "two", "d/c", "three")
	listed, err := listTree(inputs, "in", nil)
	check(t, err)
	changes := []string{"echo x > a", "rm b", "rm -r d", "mkdir -p n/m; echo x > n/m/f", "mv a d/c", "mv d e", "chmod 500 d",
		"echo x > ../stray", "rm -r d; mkdir d", "echo x >> d/c", "rm -r ../in", "rm a; ln -s b a", "cp a t; mv t a"}
	for _, watched := range []bool{true, false} {
		s, err := newSandbox(filepath.Join(t.TempDir(), "home"), listed.insideHome())
		check(t, err)
		defer s.watcher.close()
		if !watched {
			s.watcher.close()
		}
		run := func(script string) string {
			var r runner
			_, err := r.run(t.Context(), shell(script, s.dir, os.Environ()), limits{time.Minute, 1 << 20})
			check(t, err)
			var difference strings.Builder
			touched := s.touched()
			s.describe(&difference, touched, func(text []byte) []byte { return text })
			check(t, s.restore(touched))
			return string(r.stdout) + difference.String()
		}
		const look = "find .. | sort; cat a b d/c"
		fresh := run(look)
		for _, change := range slices.Concat(changes, changes) {
			harmless := change == "echo x > ../stray" || change == "cp a t; mv t a"
			if difference := run(change); (difference == "") != harmless {
				t.Errorf("watched %v: %s gave the difference %q", watched, change, difference)
			}
			if got := run(look); got != fresh {
				t.Fatalf("watched %v: after %s the folder is\n%s", watched, change, got)
			}
		}
	}
}

func TestResumesOnlyWhatIsUnchanged(t *testing.T) {
	dir := t.TempDir()
	log, out := filepath.Join(dir, "log"), filepath.Join(dir, "out")
	// Test 3 hangs for as long as the file "hang" is there.
	program := "#!/bin/sh\necho $1 >> " + log + "\n[ $1 = 3 -a -f " + dir + "/hang ] && sleep 60\n"
	writeFiles(t, dir, "src/p", program+"echo 1", "v1/p", program+"echo $1", "tests", "1\n2\n3\n",
		"h.toml", "source='src'\nprogram='p'\ntests='tests'\ntimeout=100\nfaults.folders=['v1']")
	measure := func(ctx context.Context) (string, error) {
		writeFiles(t, dir, "log", "")
		_, err := Measure(ctx, filepath.Join(dir, "h.toml"), Options{Out: out, Replace: true, Jobs: 1, Progress: io.Discard})
		runs, _ := os.ReadFile(log)
		return strings.ReplaceAll(string(runs), "\n", ""), err
	}
	interrupt := func() {
		writeFiles(t, dir, "hang", "", "log", "")
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			for runs := []byte{}; !slices.Contains(runs, '3') && ctx.Err() == nil; runs, _ = os.ReadFile(log) {
				time.Sleep(5 * time.Millisecond)
			}
			cancel()
		}()
		if _, err := measure(ctx); err == nil || !strings.Contains(err.Error(), "2 of 3 tests are measured") {
			t.Fatalf("interrupted with %v", err)
		}
		journal, err := os.OpenFile(filepath.Join(out, journalName), os.O_APPEND|os.O_WRONLY, 0)
		check(t, err)
		_, err = journal.WriteString(`{"Test":2,"Rev`) // as a power cut leaves it
		check(t, errors.Join(err, journal.Close(), os.Remove(filepath.Join(dir, "hang"))))
	}
	finish := func(wantRuns, wantOutcomes string) {
		runs, err := measure(t.Context())
		check(t, err)
		outcomes, err := os.ReadFile(filepath.Join(out, "outcomes.csv"))
		if err != nil || runs != wantRuns || string(outcomes) != wantOutcomes {
			t.Errorf("runs %s, outcomes %q (%v)", runs, outcomes, err)
		}
	}
	interrupt()
	finish("333", "test,v1\nt1,0\nt2,1\nt3,1\n")
	interrupt()
	writeFiles(t, dir, "v1/p", program+"echo $(($1 - 1))")
	finish("111222333", "test,v1\nt1,1\nt2,0\nt3,1\n")
}

func TestReadsCoverageReports(t *testing.T) {
	lines, err := executedLines([]byte(`{"current_working_directory": "/v/lib", "files": [
		{"file": "../a.c", "lines": [{"line_number": 3, "count": 2}, {"line_number": 4, "count": 0}]},
		{"file": "/usr/include/ctype.h", "lines": [{"line_number": 9, "count": 1}]}]}
		{"current_working_directory": "/v/lib", "files": [{"file": "b.c", "lines": [{"line_number": 1, "count": 1}]}]}`), "/v")
	check(t, err)
	blocks := executedBlocks("mode: set\nm/a.go:1.2,3.4 2 1\nm/a.go:5.2,6.4 1 0\n/v/b c.go:1.1,2.2 1 7\n", "/v")
	if got := strings.Join(slices.Concat(lines, blocks), "|"); got != "a.c:3|lib/b.c:1|m/a.go:1.2,3.4|b c.go:1.1,2.2" {
		t.Errorf("got %s", got)
	}
}

func FuzzSplitPlain(f *testing.F) {
	f.Add(`-a 'b c' "d" < in`)
	f.Fuzz(func(t *testing.T, line string) {
		words, stdin, plain := splitPlain(line)
		if plain && len(strings.Join(words, ""))+len(stdin) > len(line) {
			t.Errorf("%q grew to %q and %q", line, words, stdin)
		}
	})
}

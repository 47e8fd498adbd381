//go:build unix

package measure

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"onoff/datasets"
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

func TestResumesOnlyWhatIsUnchanged(t *testing.T) {
	dir := t.TempDir()
	log, out := filepath.Join(dir, "log"), filepath.Join(dir, "out")
	// Test 3 hangs for as long as the file "hang" is there.
	program := "#!/bin/sh\necho $1 >> " + log + "\n[ $1 = 3 -a -f " + dir + "/hang ] && sleep 60\n"
	writeFiles(t, dir, "src/p", program+"echo 1", "v1/p", program+"echo $1", "tests", "1\n2\n3\n",
		"h.toml", "source='src'\nprogram='p'\ntests='tests'\ntimeout=100\nfaults.folders=['v1']")
	measure := func(ctx context.Context) (string, error) {
		writeFiles(t, dir, "log", "")
		_, err := Measure(ctx, filepath.Join(dir, "h.toml"), Options{Out: out, Replace: true, Jobs: 1})
		runs, _ := os.ReadFile(log)
		return string(slices.Compact([]byte(strings.ReplaceAll(string(runs), "\n", "")))), err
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
		_, err = journal.WriteString(`{"Step":2,"Rec`) // as a power cut leaves it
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
	finish("3", "test,v1\nt1,0\nt2,1\nt3,1\n")
	interrupt()
	writeFiles(t, dir, "v1/p", program+"echo $(($1 - 1))")
	finish("123", "test,v1\nt1,1\nt2,0\nt3,1\n")
}

func TestReadsCoverageReports(t *testing.T) {
	lines, err := executedLines([]byte(`{"current_working_directory": "/v/lib", "files": [
		{"file": "../a.c", "lines": [{"line_number": 3, "count": 2}, {"line_number": 4, "count": 0}]},
		{"file": "/usr/include/ctype.h", "lines": [{"line_number": 9, "count": 1}]}]}
		{"current_working_directory": "/v/lib", "files": [{"file": "b.c", "lines": [{"line_number": 1, "count": 1}]}]}`), "/v")
	check(t, err)
	blocks := executedBlocks("mode: set\nm/a.go:1.2,3.4 2 1\nm/a.go:5.2,6.4 1 0\n/v/b c.go:1.1,2.2 1 7\n", "/v")
	if got := fmt.Sprint(lines, blocks); got != "[{a.c:3 0} {lib/b.c:1 0}] [{m/a.go:1.2-3.4 2} {b c.go:1.1-2.2 1}]" {
		t.Errorf("got %s", got)
	}
}

// This is no transcript, because Go would build its library again for one.
func TestGoTestBinary(t *testing.T) {
	const abs = "package calc\nfunc Abs(x int) int {\nif x < 0 {\nx = %s\nreturn x\n}\nreturn x\n}\n"
	dir := t.TempDir()
	writeFiles(t, dir, "src/go.mod", "module calc\ngo 1.22\n", "src/calc.go", fmt.Sprintf(abs, "-x"), "f/calc.go", fmt.Sprintf(abs, "+x"),
		"src/calc_test.go", `package calc
import "testing"
func TestNeg(t *testing.T) { if Abs(-2) != 2 { t.Fail() } }
func TestPos(t *testing.T) { if Abs(2) != 2 { t.Fail() } }`,
		"tests", "calc.test -test.run TestNeg\ncalc.test -test.run TestPos\n",
		"h.toml", "source='src'\nbuild='go test -c $FLAGS'\ntests='tests'\ntimeout=600\nfaults.folders=['f']")
	result, err := Measure(t.Context(), filepath.Join(dir, "h.toml"), Options{Out: filepath.Join(dir, "out")})
	check(t, err)
	subject, err := datasets.ReadSubject(os.DirFS(filepath.Join(dir, "out")), "", "")
	check(t, err)
	var statements [2]int32
	for test := range statements {
		for _, block := range subject.Suite.Covers.At(test) {
			statements[test] += subject.Suite.BlockSizes[block]
		}
	}
	if statements != [2]int32{3, 2} || result.Revealed != 1 || len(result.Warnings) > 0 || len(subject.Suite.Seconds) != 2 {
		t.Errorf("the tests cover %v statements in %v s, and the result is\n%v", statements, subject.Suite.Seconds, result)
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

func TestConfirmationsHoldTheirBound(t *testing.T) {
	// By hand: (10/20)^10 (10/20)^10 = 2^-20, and (734/736)^734 (2/736)^2 = 1.002e-6.
	all := confirmations()
	if all[0] != (confirmation{736, 2}) || all[len(all)-1] != (confirmation{11, 10}) {
		t.Errorf("got %v", all)
	}
	if got := cheapestConfirmation(time.Millisecond, 10*time.Second); got.faultyRuns != 2 {
		t.Errorf("a version that hangs runs %d times", got.faultyRuns)
	}
	// A weak rule, whose false failures can be counted, on a program with three outputs.
	weak, rng := confirmation{4, 2}, rand.New(rand.NewPCG(1, 2))
	for _, usual := range []float64{0.3, 0.6, 0.9} {
		output := func() int { return max(int((rng.Float64()-usual)/(1-usual)*2+1), 0) }
		const trials = 20_000
		accepted := 0
		for range trials {
			first, holds := output(), true
			for run := 1; run < weak.correctRuns+weak.faultyRuns; run++ {
				holds = holds && (output() == first) == (run < weak.correctRuns)
			}
			if holds {
				accepted++
			}
		}
		if share := float64(accepted) / trials; share == 0 || share > weak.chance() {
			t.Errorf("at %v, %v were accepted; the bound is %v", usual, share, weak.chance())
		}
	}
}

func ExampleMeasure() {
	out, _ := os.MkdirTemp("", "roman")
	defer os.RemoveAll(out)
	result, err := Measure(context.Background(), "../../examples/roman/harness.toml", Options{Out: out})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Print(result)
}

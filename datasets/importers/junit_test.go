package importers

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"onoff/internal/input"
)

// A known matrix must come back, whatever the order of suites, the retries, the
// second reports and the parents with which it is written.
func TestJUnitRecoversAKnownMatrix(t *testing.T) {
	const classes, methods, faults = 3, 3, 3
	rng := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		dir, request, subtests := t.TempDir(), Request{Format: "junit"}, rng.IntN(2) == 0
		want := map[string][]string{}
		for version := range faults + 1 {
			var suites []string
			for _, class := range rng.Perm(classes) {
				var cases strings.Builder
				write := func(name string, fails bool) {
					fmt.Fprintf(&cases, `<testcase classname="C%d" name="%s">%s</testcase>`, class, name, map[bool]string{true: "<failure/>"}[fails])
				}
				anyFails := false
				for _, method := range rng.Perm(methods) {
					name, fails := fmt.Sprintf("TestA/m%d", method), version > 0 && rng.IntN(3) == 0
					for range rng.IntN(3) { // earlier attempts
						write(name, true)
					}
					write(name, fails)
					if anyFails = anyFails || fails; fails {
						fault := fmt.Sprint("v", version)
						want[fault] = append(want[fault], fmt.Sprintf("C%d.%s", class, name))
					}
				}
				if subtests {
					write("TestA", anyFails)
				}
				suites = append(suites, fmt.Sprintf(`<testsuite name="C%d">%s</testsuite>`, class, &cases))
			}
			folder := filepath.Join(dir, fmt.Sprint("v", version))
			if err := os.Mkdir(folder, 0o777); err != nil {
				t.Fatal(err)
			}
			save(t, folder, "all.xml", "<testsuites>"+strings.Join(suites, "")+"</testsuites>")
			save(t, folder, "again.xml", suites[rng.IntN(classes)])
			request.Paths = append(request.Paths, folder)
		}
		request.Correct = request.Paths[0]
		im, err := Read(request)
		if err != nil {
			t.Fatal(err)
		}
		s, got := im.Subject(""), map[string][]string{}
		for test, id := range s.Tests {
			for _, fault := range s.Reveals.At(test) {
				got[s.Faults[fault]] = append(got[s.Faults[fault]], id)
			}
		}
		for _, fault := range s.Faults {
			slices.Sort(got[fault])
			if slices.Sort(want[fault]); !slices.Equal(got[fault], want[fault]) {
				t.Errorf("%s is revealed by %q, want %q", fault, got[fault], want[fault])
			}
		}
		if len(s.Tests) != classes*methods || len(s.Faults) != faults {
			t.Fatalf("got the tests %q and the faults %q", s.Tests, s.Faults)
		}
	}
}

// Any mixture of the things that runners write gives a subject or a message.
func TestJUnitOnArbitraryReports(t *testing.T) {
	rng, dir := rand.New(rand.NewPCG(3, 4)), t.TempDir()
	oneOf := func(texts ...string) string { return texts[rng.IntN(len(texts))] }
	report := func(name string) string {
		var text strings.Builder
		for range 1 + rng.IntN(3) {
			fmt.Fprintf(&text, `<testsuite name="%s" tests="%d">`, oneOf("", "A"), rng.IntN(3))
			for range rng.IntN(5) {
				fmt.Fprintf(&text, `<testcase classname="%s" name="%s" time="%s">%s</testcase>`, oneOf("", "A", "A", "TestA/b"),
					oneOf("", "A", "a", "TestA", "TestA/b", "x TestA/b", "TestMain", "classMethod"), oneOf("", "0", "1"),
					oneOf("", "", "", "<failure/>", "<skipped/>", "<flakyFailure/>"))
			}
			text.WriteString("</testsuite>")
		}
		return save(t, dir, name, "<testsuites>"+text.String()+"</testsuites>")
	}
	for range 500 {
		request := Request{Format: "junit", Correct: report("a"), Paths: []string{report("b")}, Missing: oneOf("", "fail"), MergeSameName: rng.IntN(2) == 0}
		im, err := Read(request)
		if _, ours := errors.AsType[*input.Error](err); err != nil && !ours {
			t.Fatal(err)
		}
		if err == nil && slices.Contains(im.Subject("").Suite.Seconds, 0) {
			t.Fatalf("a test is free: %v", im.Subject("").Suite.Seconds)
		}
	}
}

func TestJUnitCasesThatAreNoFurtherTests(t *testing.T) {
	// A case is written as class|name, with ! after one that fails.
	report := func(name string, cases []string) string {
		var text strings.Builder
		for _, c := range cases {
			c, fails := strings.CutSuffix(c, "!")
			class, name, _ := strings.Cut(c, "|")
			fmt.Fprintf(&text, `<testcase classname="%s" name="%s">%s</testcase>`, class, name, map[bool]string{true: "<failure/>"}[fails])
		}
		return save(t, t.TempDir(), name, `<testsuite name="s" tests="2">`+text.String()+"</testsuite>")
	}
	for _, c := range []struct {
		correct, faulty []string
		failures        int
	}{
		{[]string{"s|[BeforeSuite]", "s|[It] a", "s|[It] b", "s|[AfterSuite]"}, []string{"s|[BeforeSuite]!"}, 2},
		{[]string{"m.T|a", "m.U|b"}, []string{"|setUpClass (m.T)!", "m.U|b"}, 1},
		{[]string{"m.T|a", "m.U|b"}, []string{"m.T|a", "m.U|b", "|tearDownClass (m.T)!"}, 1},
		{[]string{"m|a", "m|a", "m|b"}, []string{"m|a", "m|b!"}, 1},
		{[]string{"m|\u00e9", "m|b"}, []string{"m|e\u0301!", "m|b"}, 1},
	} {
		im, err := Read(Request{Format: "junit", Correct: report("a", c.correct), Paths: []string{report("b", c.faulty)}})
		if err != nil {
			t.Errorf("%q: %v", c.faulty, err)
		} else if s := im.Subject(""); len(s.Tests) != 2 || len(s.Reveals.Members) != c.failures {
			t.Errorf("%q gave the tests %q, and %d failures", c.faulty, s.Tests, len(s.Reveals.Members))
		}
	}
}

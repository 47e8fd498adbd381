package gometrics

import (
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"testing"

	"onoff/datasets/cmetrics"
	"onoff/datasets/metrics"
)

func read(t *testing.T, source string) *metrics.Program {
	t.Helper()
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "p.go", source, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	var program metrics.Program
	Add(&program, files, file, []byte(source))
	return &program
}

func TestWorkedExample(t *testing.T) {
	program := read(t, `package p

/* Two lines of comment,

and a blank one between. */
type pair struct{ a, b int }

func f(n int) int {
	sum := 0 // a declaration
	for i := 0; i < n; i++ {
		sum += i
	}
	return sum
}
`)
	want := map[string]float64{
		"CountLine": 14, "CountLineBlank": 3, "CountLineComment": 3, "CountLineCode": 9, "CountLineCodeDecl": 3, "CountLineCodeExe": 3,
		"CountStmntDecl": 4, "CountStmntExe": 3, "SumCyclomatic": 2, "SumEssential": 1, "MaxNesting": 1, "CountPath": 2,
		// Operators: { := for := ; < ; ++ { += return. Operands: sum 0 i 0 i n i sum i sum.
		"AvgLength": 21, "AvgVocabulary": 12, "AvgDifficulty": 8 * 10 / (2 * 4),
	}
	for _, metric := range program.Metrics() {
		if value, ok := want[metric.Name]; ok && value != metric.Value {
			t.Errorf("%s is %v, want %v", metric.Name, metric.Value, value)
		}
		delete(want, metric.Name)
	}
	if len(want) > 0 {
		t.Errorf("missing: %v", want)
	}
}

// The same function must have the same flow in both languages.
func TestAgreesWithC(t *testing.T) {
	for _, c := range []struct{ inGo, inC string }{
		{"if a { x() } else if b { y() } else { z() }", "if (a) x(); else if (b) y(); else z();"},
		{"for a { if b { break }; if c { continue }; x() }", "while (a) { if (b) break; if (c) continue; x(); }"},
		{"for a { for b { if c { return } } }; x()", "while (a) while (b) if (c) return; x();"},
		{"switch n { case 1: x(); fallthrough; case 2: y() }", "switch (n) { case 1: x(); case 2: y(); }"},
		{"switch n { case 1: if a { break }; x(); default: y() }", "switch (n) { case 1: if (a) break; x(); break; default: y(); }"},
		{"for a { switch n { case 1: continue }; x() }", "while (a) { switch (n) { case 1: continue; } x(); }"},
		{"top: x(); if a { goto end }; if b { goto top }; y(); end: z()", "top: x(); if (a) goto end; if (b) goto top; y(); end: z();"},
		{"outer: for a { for b { if c { break outer } } }; z()", "while (a) while (b) if (c) goto end; end: z();"},
	} {
		path := filepath.Join(t.TempDir(), "p.c")
		if err := os.WriteFile(path, []byte("void f(void) { "+c.inC+" }\n"), 0o666); err != nil {
			t.Fatal(err)
		}
		inC, err := cmetrics.Measure([]string{path})
		if err != nil {
			t.Fatal(err)
		}
		for i, metric := range read(t, "package p\nfunc f() { "+c.inGo+" }\n").Metrics() {
			switch metric.Name {
			case "SumCyclomatic", "SumEssential", "MaxNesting", "CountPath":
				if metric != inC[i] {
					t.Errorf("%s: %v, but in C %v", c.inGo, metric, inC[i])
				}
			}
		}
	}
}

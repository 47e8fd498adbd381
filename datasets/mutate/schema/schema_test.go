package schema

import (
	"bytes"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

var patterns = flag.String("packages", "./... maps math/cmplx strconv text/tabwriter", `the packages whose mutants must compile, such as "std"`)

func load(t *testing.T, dir string, patterns ...string) []*packages.Package {
	t.Helper()
	loaded, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.LoadSyntax | packages.NeedModule, Env: append(os.Environ(), "CGO_ENABLED=0")}, patterns...)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("loading: ", err)
	}
	return loaded
}

func findAll(t *testing.T, pkg *packages.Package) (files []*File) {
	t.Helper()
	for _, syntax := range pkg.Syntax {
		path := pkg.Fset.File(syntax.Pos()).Name()
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, Find(pkg, syntax, filepath.Base(path), source))
	}
	return files
}

func TestOperators(t *testing.T) {
	// Each function's mutants, as replacements. A star marks one that is built alone.
	cases := []struct{ code, want string }{
		{"(a, b int) int { return a - b*a }", "(a + b*a); (b / a)"},
		{"(a, b int) int { return a+-b }", "(a - -b); (b)"},
		{"(a, b, c uint) uint { return a | b ^ c }", "(a & b); ((a | b) & c)"},
		{"(a int) int { return a * 0 }", "(0 + 1); (0 - 1)"},
		{"(a uint8) uint8 { return a % 1 }", "(a * 1); (1 + 1)"},
		{"(a uint8) uint8 { return a >> 0 & 255 }", "(a << 0); (0 + 1); (a >> 0 | 255); (255 - 1)"},
		{"(a int) bool { return a < 10 }", "(a >= 10); (a <= 10); (10 - 1)"},
		{"(s string) bool { return len(s) == 0 }", "(len(s) != 0); (0 + 1); (0 - 1)"},
		{"(a, b int) bool { return a != b }", "(a == b); (a < b); (a > b)"},
		{"(a, b string) bool { return a+b == b }", "(a+b != b)"},
		{"(a, b, c bool) bool { return a && b && c }", "(true || a); (a || b); (true || b); (a && b || c); (true || c)"},
		{"(a [2]int) []int { return a[2:2] }", "(2 - 1)"},
		{"() []int { return make([]int, 0, 64) }", "(0 + 1)"},
		{"() []int { return []int{1, 2, 3, 4, 5, 6, 7, 8, 9} }", ""},
		{"() int { const c = 1 << 4; var a [c]int; return len(a) * 2 }", "((len(a) * 2) + 1); ((len(a) * 2) - 1)"},
		{"(x float32) float32 { return x / 0.1 }", "(x * 0.1); (float32(0.1) + 1); (float32(0.1) - 1)"},
		{"(a int) int { switch a { case 1: return a; default: panic(a) } }", ""},
		{"(ok bool) { for ok { defer print() } }", "(false && ok); if false { defer print() }"},
		{"(p *int, f func() int) (int, int) { return *p + *p, f() }", "*(*p - *p)"},
		{"(n int, f func() int) (int, int) { return n + n, f() }", "(n - n)"},
	}
	source := "package p\n"
	for _, c := range cases {
		source += "func _" + c.code + "\n"
	}
	dir := t.TempDir()
	for name, text := range map[string]string{"go.mod": "module p\ngo 1.22\n", "p.go": source} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	got := make([][]string, len(cases))
	for _, m := range findAll(t, load(t, dir, ".")[0])[0].Mutants {
		text := m.Replacement
		if !m.Switched() {
			text = "*" + text
		}
		got[m.Line-2] = append(got[m.Line-2], text)
	}
	for i, c := range cases {
		if text := strings.Join(got[i], "; "); text != c.want {
			t.Errorf("func%s\n got %s\nwant %s", c.code, text, c.want)
		}
	}
}

// A line directive makes some compilers forget that a file's loops share their variables.
func TestOldLoopsGetNoLineDirective(t *testing.T) {
	for _, c := range []struct {
		goLine, constraint string
		want               bool
	}{{"", "", false}, {"go 1.21", "", false}, {"go 1.22", "//go:build go1.21", false}, {"go 1.22", "", true}} {
		dir := t.TempDir()
		for name, text := range map[string]string{"go.mod": "module p\n" + c.goLine, "p.go": c.constraint + "\n\npackage p\nfunc _(n int) int { return -n }\n"} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		files := findAll(t, load(t, dir, ".")[0])
		Number(files, files[0].Mutants)
		if got := bytes.Contains(files[0].Instrument("switches"), []byte("/*line")); got != c.want {
			t.Errorf("%+v: has a directive: %v", c, got)
		}
	}
}

// TestAllCompile type-checks every mutant, and the schema that holds them.
func TestAllCompile(t *testing.T) {
	switches := load(t, "../switches", ".")[0]
	for _, pkg := range load(t, "../testdata/hard", strings.Fields(*patterns)...) {
		files := findAll(t, pkg)
		var all []*Mutant
		for _, f := range files {
			all = append(all, f.Mutants...)
		}
		if alone := slices.DeleteFunc(slices.Clone(all), (*Mutant).Switched); len(all) > 0 {
			t.Logf("%s: %d mutants, %d without a switch", pkg.PkgPath, len(all), len(alone))
		}
		pkg.Imports[switches.PkgPath] = switches
		Number(files, all)
		check(t, pkg, "the schema", files, func(f *File) []byte { return f.Instrument(switches.PkgPath) })

		for _, m := range all {
			if strings.ContainsAny(m.Replacement[:1], "=+-@") {
				t.Errorf("%s would be a formula in a spreadsheet: %s", m.Name, m.Replacement)
			}
		}
		// Mutants on different lines are checked together.
		for len(all) > 0 {
			check(t, pkg, "a mutant", files, func(f *File) (source []byte) {
				done, free := 0, 0
				all = slices.DeleteFunc(all, func(m *Mutant) bool {
					if m.File != f || m.Start < free {
						return false
					}
					source = append(append(source, f.Source[done:m.Start]...), m.Replacement...)
					done, free = m.End, m.End+bytes.IndexByte(f.Source[m.End:], '\n')
					return true
				})
				return append(source, f.Source[done:]...)
			})
		}
	}
}

// check type-checks a package whose files are rewritten, and compares the lines on which they end.
func check(t *testing.T, pkg *packages.Package, what string, files []*File, rewrite func(*File) []byte) {
	t.Helper()
	positions := token.NewFileSet()
	var parsed []*ast.File
	for _, f := range files {
		source := append(slices.Clip(rewrite(f)), "\ntype _ int"...)
		file, err := parser.ParseFile(positions, f.Name, source, parser.SkipObjectResolution)
		if err != nil {
			t.Fatalf("%s of %s: %v", what, pkg.PkgPath, err)
		}
		if positions.Position(file.End()).Line != bytes.Count(f.Source, []byte("\n"))+2 {
			t.Errorf("%s of %s moves the lines of %s", what, pkg.PkgPath, f.Name)
		}
		parsed = append(parsed, file)
	}
	config := types.Config{Importer: imports(pkg.Imports), Error: func(err error) { t.Errorf("%s of %s: %v", what, pkg.PkgPath, err) }}
	_, _ = config.Check(pkg.PkgPath, positions, parsed, nil) // Error has reported each
}

type imports map[string]*packages.Package

func (i imports) Import(path string) (*types.Package, error) { return i[path].Types, nil }

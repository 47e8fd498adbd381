package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"onoff/datasets"
	"onoff/datasets/mutate"
	"onoff/figures/results"
)

//go:embed call.go
var callSource string

// A mutant replaces some bytes of a program's code.
type mutant struct {
	name       string
	start, end int
	text       string
}

// mutants are those that onoff mutate makes of a program.
type mutants struct {
	*program
	dir           string
	code, support string
	list          []mutant
	table         string // mutants.csv
}

// makeMutants runs onoff mutate with a few tests. It runs each test of each mutant
// in a process of its own, which is too slow for the study's millions. So the
// mutants are then linked into one executable, which must give the same matrix.
func makeMutants(ctx context.Context, p *program, tests [][]string, dir string) (m *mutants, err error) {
	m = &mutants{program: p, dir: dir}
	if m.code, m.support, err = p.sources(); err != nil {
		return nil, err
	}
	testFile := "package main\nimport \"testing\"\n"
	err = writeFiles(filepath.Join(dir, "module"), map[string]string{"go.mod": "module subject\ngo 1.26\n", "code.go": m.code,
		"support.go": m.support + "func main() {}\n", "call_test.go": callSource, "code_test.go": testFile + m.testFunctions(tests)})
	if err != nil {
		return nil, err
	}
	options := mutate.Defaults
	options.Out = filepath.Join(dir, "subject")
	if _, err := mutate.Run(ctx, filepath.Join(dir, "module"), options); err != nil {
		return nil, err
	}
	if err := m.readList(filepath.Join(options.Out, "mutants.csv")); err != nil {
		return nil, err
	}
	if err := m.link(ctx); err != nil {
		return nil, err
	}
	return m, m.check(ctx, options.Out, tests)
}

// testFunctions compare the code with a copy of itself in the test file, which is not mutated.
func (m *mutants) testFunctions(tests [][]string) string {
	text := version(m.code, 0)
	for i, test := range tests {
		text += fmt.Sprintf("func Test%d(t *testing.T) {\n_, want := call(%s_0, %#v)\nif _, got := call(%[2]s, %#[3]v); got != want { t.Fail() }\n}\n", i, m.function, test)
	}
	return text
}

func writeFiles(dir string, files map[string]string) error {
	err := os.MkdirAll(dir, 0o777)
	for name, text := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	return err
}

func (m *mutants) readList(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil {
		return err
	}
	listed := results.New("mutants", results.Text("fault"), results.Text("operator"), results.Text("from"), results.Text("to"))
	for _, row := range rows[1:] {
		cell := func(column string) string { return row[slices.Index(rows[0], column)] }
		start, startErr := strconv.Atoi(cell("start"))
		end, endErr := strconv.Atoi(cell("end"))
		if err := errors.Join(startErr, endErr); err != nil {
			return err
		}
		if cell("file") == "code.go" {
			m.list = append(m.list, mutant{strings.TrimPrefix(cell("fault"), "code.go:"), start, end, cell("replacement")})
			listed.Row().Text(m.list[len(m.list)-1].name).Text(cell("operator")).Text(m.code[start:end]).Text(cell("replacement"))
		}
	}
	var table strings.Builder
	err = listed.Write(&table, results.FormatCSV)
	m.table = table.String()
	return err
}

// version returns the declarations of some code under names of their own, with a step in each loop.
func version(code string, number int) string {
	syntax, err := parser.ParseFile(token.NewFileSet(), "", code, 0)
	if err != nil {
		panic(err) // every mutant compiles
	}
	var own []string
	for _, d := range syntax.Decls {
		own = append(own, declared(d)...)
	}
	inserts := map[token.Pos]string{}
	ast.Inspect(syntax, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Ident:
			if slices.Contains(own, n.Name) {
				inserts[n.End()] = fmt.Sprint("_", number)
			}
		case *ast.ForStmt:
			inserts[n.Body.Lbrace+1] = "step();"
		}
		return true
	})
	for _, at := range slices.Backward(slices.Sorted(maps.Keys(inserts))) {
		code = code[:at-syntax.FileStart] + inserts[at] + code[at-syntax.FileStart:]
	}
	return strings.TrimPrefix(code, "package main\n")
}

const driver = `package main
import ("encoding/json"; "os")
func main() {
	var sequences [][][]string
	if err := json.NewDecoder(os.Stdin).Decode(&sequences); err != nil { panic(err) }
	var outcomes []outcome
	for _, tests := range sequences { outcomes = append(outcomes, play(versions, tests)) }
	if err := json.NewEncoder(os.Stdout).Encode(outcomes); err != nil { panic(err) }
}
`

func (m *mutants) link(ctx context.Context) error {
	var text strings.Builder
	names := ""
	for i, change := range append([]mutant{{}}, m.list...) {
		text.WriteString(version(m.code[:change.start]+change.text+m.code[change.end:], i))
		names += fmt.Sprintf("%s_%d, ", m.function, i)
	}
	dir := filepath.Join(m.dir, "linked")
	err := writeFiles(dir, map[string]string{"go.mod": "module linked\ngo 1.26\n", "support.go": m.support, "call.go": callSource,
		"main.go": driver + text.String() + "var versions = []any{" + names + "}\n"})
	if err != nil {
		return err
	}
	build := exec.CommandContext(ctx, "go", "build", "-gcflags=-N -l", "-o", "linked.exe")
	build.Dir, build.Stderr = dir, os.Stderr
	return build.Run()
}

// play returns the outcome of each sequence. It checks that the copy of the
// function does what the real one does, whose errors may say more.
func (m *mutants) play(ctx context.Context, sequences [][][]string) (outcomes []outcome, err error) {
	request, err := json.Marshal(sequences)
	if err != nil {
		return nil, err
	}
	command := exec.CommandContext(ctx, filepath.Join(m.dir, "linked", "linked.exe"))
	command.Stdin, command.Stderr = bytes.NewReader(request), os.Stderr
	answer, err := command.Output()
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(answer, &outcomes); err != nil {
		return nil, err
	}
	for s, tests := range sequences {
		for i, test := range tests {
			got := outcomes[s].Outputs[i]
			if want, _ := call(m.real, test); got != want && !strings.Contains(want, ": "+got) {
				return nil, fmt.Errorf("on %q, the copy of %s gives %q, and the function itself %q", test, m.function, got, want)
			}
		}
	}
	return outcomes, nil
}

// matrix returns which tests kill which mutants.
func (m *mutants) matrix(ctx context.Context, tests [][]string) ([]outcome, error) {
	return m.play(ctx, slices.Collect(slices.Chunk(tests, 1)))
}

func (m *mutants) check(ctx context.Context, subjectDir string, tests [][]string) error {
	subject, err := datasets.ReadSubject(os.DirFS(subjectDir), m.name, subjectDir)
	if err != nil {
		return err
	}
	ours, err := m.matrix(ctx, tests)
	if err != nil {
		return err
	}
	for i, test := range tests {
		at := slices.Index(subject.Tests, fmt.Sprint("subject.Test", i))
		for j, mutant := range m.list {
			killed := slices.Contains(subject.Reveals.At(at), int32(slices.Index(subject.Faults, "code.go:"+mutant.name)))
			if killed != (ours[i].First[j] > 0) {
				return fmt.Errorf("onoff mutate and the linked mutants disagree on whether %q kills %s", test, mutant.name)
			}
		}
	}
	return nil
}

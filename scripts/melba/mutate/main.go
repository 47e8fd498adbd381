// Command mutate makes the mutants of a Go function, compiles them, runs them
// on a suite, and writes which tests kill which as a subject.
//
//	mutate FILE.go FUNCTION SUITE.csv DIR
//
// The suite's columns are the test's id, the function's arguments (integers
// and strings), and its first result. A test kills a mutant if any result
// differs, or the mutant panics or loops without end.
package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/csv"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"onoff/datasets"
	"onoff/figures/results"
)

//go:embed driver.go.txt
var driver string

func main() {
	if len(os.Args) != 5 {
		log.Fatal("usage: mutate FILE.go FUNCTION SUITE.csv DIR")
	}
	if err := run(os.Args[1], os.Args[2], os.Args[3], os.Args[4]); err != nil {
		log.Fatal(err)
	}
}

func run(path, function, suitePath, dir string) error {
	source, sourceErr := os.ReadFile(path)
	suite, suiteErr := os.ReadFile(suitePath)
	if err := errors.Join(sourceErr, suiteErr); err != nil {
		return err
	}
	original, programErr := check(string(source))
	tests, suiteErr := csv.NewReader(bytes.NewReader(suite)).ReadAll()
	if err := errors.Join(programErr, suiteErr); err != nil {
		return err
	}
	versions, list := compilable(original)
	returned, err := execute(versions, function, tests[1:])
	if err != nil {
		return err
	}
	subject, err := matrix(list.Texts("mutant"), tests[1:], returned)
	if err != nil {
		return err
	}
	var listed strings.Builder
	if err := list.Write(&listed, results.FormatCSV); err != nil {
		return err
	}
	return datasets.WriteSubject(context.Background(), dir, subject, datasets.WriteOptions{Replace: true, Notes: map[string]string{"mutants.csv": listed.String()}})
}

// compilable returns the original, then the mutants that compile, and a list of those.
func compilable(original *program) ([]*program, *results.Table) {
	versions := []*program{original}
	list := results.New("mutants", results.Text("mutant"), results.Text("operator"),
		results.Int("line"), results.Int("column"), results.Text("from"), results.Text("to"))
	for _, m := range original.mutants() {
		if version, err := check(original.apply(m.edit)); err == nil {
			at := original.files.Position(m.from)
			list.Row().Text(fmt.Sprint("m", len(versions))).Text(m.operator).
				Int(at.Line).Int(at.Column).Text(original.between(m.from, m.to)).Text(m.text)
			versions = append(versions, version)
		}
	}
	return versions, list
}

// execute returns, for each test, what each version returns.
func execute(versions []*program, function string, tests [][]string) ([][]string, error) {
	dir, err := os.MkdirTemp("", "mutate")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	parts, names := []string{driver}, []string{}
	for i, version := range versions {
		parts, names = append(parts, version.version(i)), append(names, versionName(function, i))
	}
	parts = append(parts, "var versions = []any{"+strings.Join(names, ", ")+"}\n")
	var arguments bytes.Buffer
	w := csv.NewWriter(&arguments)
	for _, test := range tests {
		_ = w.Write(test[1 : len(test)-1]) // a bytes.Buffer does not fail
	}
	w.Flush()
	if err := os.WriteFile(filepath.Join(dir, "main.go"), []byte(strings.Join(parts, "\n")), 0o666); err != nil {
		return nil, err
	}
	command := exec.Command("go", "run", filepath.Join(dir, "main.go"))
	command.Stdin, command.Stderr = &arguments, os.Stderr
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("running the mutants: %w", err)
	}
	return csv.NewReader(bytes.NewReader(output)).ReadAll()
}

// matrix compares the mutants with the original, which must pass every test.
func matrix(mutants []string, tests, returned [][]string) (*datasets.Builder, error) {
	subject := new(datasets.Builder)
	for _, name := range mutants {
		subject.Fault(name)
	}
	for i, test := range tests {
		correct, want := returned[i][0], test[len(test)-1]
		if got, _, _ := strings.Cut(correct, "\t"); got != want {
			return nil, fmt.Errorf("test %s expects %s, but the program gives %s", test[0], want, got)
		}
		id := subject.Test(test[0])
		for m, result := range returned[i][1:] {
			if result != correct {
				subject.Reveal(id, int32(m))
			}
		}
	}
	return subject, nil
}

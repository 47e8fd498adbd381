// Command measure makes the data that the MELBA study bundles.
//
//	go run ./scripts/melba/measure CONFIGS SUBJECTS [PROGRAM...]
//
// For each program, it makes the suites of the loop and of its rivals. Only then
// does it make the mutants, and it writes which test of each suite first kills
// each into CONFIGS/PROGRAM/kills.csv. For the paper's two programs, it also
// writes the full suite, and its whole matrix as a subject in SUBJECTS.
//
// The standard library's functions are copied from the installed Go.
package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"onoff/datasets"
	"onoff/experiments/melba/partition"
)

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: measure CONFIGS SUBJECTS [PROGRAM...]")
	}
	for _, p := range all {
		if len(os.Args) == 3 || slices.Contains(os.Args[3:], p.name) {
			if err := measure(context.Background(), &p, filepath.Join(os.Args[1], p.name), filepath.Join(os.Args[2], p.name)); err != nil {
				log.Fatal(p.name, ": ", err)
			}
		}
	}
}

func measure(ctx context.Context, p *program, dir, subjectDir string) error {
	spec, err := partition.ReadSpec(filepath.Join(dir, p.spec))
	if err != nil {
		return err
	}
	suites, err := rivals(ctx, p, spec)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "melba")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	const checked = 6 // tests
	first := suites[0].tests
	m, err := makeMutants(ctx, p, first[len(first)-checked:], scratch)
	if err != nil {
		return err
	}
	if err := writeKills(ctx, m, suites, filepath.Join(dir, "kills.csv")); err != nil {
		return err
	}
	if fullSuites[p.name] == nil {
		return nil
	}
	full, err := fullSuites[p.name](dir)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(filepath.Join(dir, "full.csv"), full, 0o666), writeSubject(ctx, m, full, subjectDir))
}

func writeKills(ctx context.Context, m *mutants, suites []suite, path string) error {
	var sequences [][][]string
	for _, s := range suites {
		sequences = append(sequences, s.tests)
	}
	outcomes, err := m.play(ctx, sequences)
	if err != nil {
		return err
	}
	rows := [][]string{{"suite", "repetition", "tests"}}
	for _, mutant := range m.list {
		rows[0] = append(rows[0], mutant.name)
	}
	for i, s := range suites {
		row := []string{s.name, strconv.Itoa(s.repetition), strconv.Itoa(len(s.tests))}
		for _, first := range outcomes[i].First {
			row = append(row, strconv.Itoa(first))
		}
		rows = append(rows, row)
	}
	var text bytes.Buffer
	if err := csv.NewWriter(&text).WriteAll(rows); err != nil {
		return err
	}
	return os.WriteFile(path, text.Bytes(), 0o666)
}

// writeSubject takes a suite whose columns are the test's id, the inputs and the output.
func writeSubject(ctx context.Context, m *mutants, suite []byte, dir string) error {
	rows, err := csv.NewReader(bytes.NewReader(suite)).ReadAll()
	if err != nil {
		return err
	}
	var tests [][]string
	for _, row := range rows[1:] {
		tests = append(tests, row[1:len(row)-1])
	}
	outcomes, err := m.matrix(ctx, tests)
	if err != nil {
		return err
	}
	subject := new(datasets.Builder)
	for _, mutant := range m.list {
		subject.Fault(mutant.name)
	}
	for i, row := range rows[1:] {
		if got, want := outcomes[i].Outputs[0], row[len(row)-1]; got != want {
			return fmt.Errorf("test %s expects %s, but the program gives %s", row[0], want, got)
		}
		id := subject.Test(row[0])
		for mutant, first := range outcomes[i].First {
			if first > 0 {
				subject.Reveal(id, int32(mutant))
			}
		}
	}
	// The folder's PROVENANCE.md is not ours to replace, so the files are made beside the mutants.
	made := filepath.Join(m.dir, "full")
	if err := datasets.WriteSubject(ctx, made, subject, datasets.WriteOptions{}); err != nil {
		return err
	}
	matrix, err := os.ReadFile(filepath.Join(made, "outcomes.csv"))
	return errors.Join(err, writeFiles(dir, map[string]string{"outcomes.csv": string(matrix), "mutants.csv": m.table}))
}

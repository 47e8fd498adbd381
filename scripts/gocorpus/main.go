// Command gocorpus measures the bundled subjects of Go's standard library again.
//
//	go run ./scripts/gocorpus DIR [NAME...]
//
// It replaces the subjects in DIR: all of them, or those named.
package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"onoff/datasets/mutate"
	"onoff/scripts/gocorpus/stdlib"
)

// runs is higher than the default, for steady times and to find rarer flaky tests.
const runs = 5

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: gocorpus DIR [NAME...]")
		os.Exit(2)
	}
	if err := measureAll(os.Args[1], os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, "gocorpus:", err)
		os.Exit(1)
	}
}

func measureAll(dir string, names []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	for _, name := range names {
		if !slices.ContainsFunc(stdlib.Corpus, func(pkg string) bool { return path.Base(pkg) == name }) {
			return fmt.Errorf("no subject is named %q", name)
		}
	}
	for _, pkg := range stdlib.Corpus {
		if name := path.Base(pkg); len(names) == 0 || slices.Contains(names, name) {
			if err := measure(ctx, pkg, filepath.Join(dir, name)); err != nil {
				return fmt.Errorf("%s: %w", pkg, err)
			}
		}
	}
	return nil
}

func measure(ctx context.Context, pkg, to string) error {
	work, err := os.MkdirTemp("", "onoff-corpus-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	module, out := filepath.Join(work, stdlib.Module), filepath.Join(work, "subject")
	if err := stdlib.Copy(module, pkg); err != nil {
		return err
	}
	start := time.Now()
	report, err := mutate.Run(ctx, module, mutate.Options{Out: out, Packages: []string{"./" + pkg}, Runs: runs, CPUTime: true})
	if err != nil {
		return err
	}
	fmt.Printf("== %s, in %v\n%s", pkg, time.Since(start).Round(time.Second), report.Summary())
	return bundle(pkg, out, to)
}

const credit = `This is the package %s of Go's standard library, with its own tests, by the Go Authors.
Its mutants quote its source, which is under the licence in [../LICENSE](../LICENSE).
"make corpus" copied it into a module, and changed only imports: those of internal packages, and
those by which the tests reach the package. Byte offsets are those of that copy.

`

// bundle stores a subject with its larger files compressed.
func bundle(pkg, from, to string) error {
	entries, err := os.ReadDir(from)
	if err := errors.Join(err, os.RemoveAll(to), os.MkdirAll(to, 0o777)); err != nil {
		return err
	}
	for _, entry := range slices.DeleteFunc(entries, os.DirEntry.IsDir) {
		name := entry.Name()
		content, err := os.ReadFile(filepath.Join(from, name))
		if err != nil {
			return err
		}
		switch name {
		case mutate.StudyFile:
			continue
		case "metrics.csv":
		case "PROVENANCE.md":
			content = []byte(strings.Replace(string(content), "Measured by", fmt.Sprintf(credit, pkg)+"Measured by", 1))
		default:
			name, content = name+".gz", compress(content)
		}
		if err := os.WriteFile(filepath.Join(to, name), content, 0o666); err != nil {
			return err
		}
	}
	return nil
}

func compress(content []byte) []byte {
	var compressed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&compressed, gzip.BestCompression) // the level is valid
	_, _ = w.Write(content)                                        // to memory
	w.Close()
	return compressed.Bytes()
}

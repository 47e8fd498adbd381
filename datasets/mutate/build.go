package mutate

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"onoff/datasets/mutate/schema"
	"onoff/datasets/mutate/switches"
)

// A build holds the test binary of each package.
type build map[*testPackage]string

// An overlay holds files, by their names in the module, that a build reads in
// place of the module's own.
type overlay map[string][]byte

// switchesFolder is where the overlay puts package switches. Its name sorts
// early, so that the other packages are initialised in their usual order.
const switchesFolder = "0switches"

func (m *module) switchesPath() string { return path.Join(m.path, switchesFolder) }

// buildAll builds the tests as they are, for coverage, and with the switches.
func (m *measurement) buildAll(ctx context.Context) error {
	var packages []*testPackage
	for _, t := range m.tests {
		packages = append(packages, t.pkg)
	}
	packages = slices.Compact(packages)
	if err := blankByteOrderMarks(m.sources.paths); err != nil {
		return err
	}
	// The original goes first: the others share most of what it compiles.
	var err error
	if m.original, err = m.module.build(ctx, filepath.Join(m.scratch, "original"), packages); err != nil {
		return m.module.blame(err)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		m.covered, err = m.module.build(ctx, filepath.Join(m.scratch, "covered"), packages, "-cover", "-coverpkg="+strings.Join(m.sources.packages, ","))
		return m.module.blame(err)
	})
	group.Go(func() error { return m.buildSwitched(ctx, packages) })
	return group.Wait()
}

// blankByteOrderMarks lets "go test -cover" build files that start with the mark.
// Spaces keep every offset.
func blankByteOrderMarks(paths []string) error {
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if rest, marked := bytes.CutPrefix(source, []byte("\ufeff")); marked {
			err = os.WriteFile(path, append([]byte("   "), rest...), 0o600)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// buildSwitched builds the mutant schema. Should the compiler refuse a switch,
// the mutants of that line are built alone instead.
func (m *measurement) buildSwitched(ctx context.Context, packages []*testPackage) error {
	dir := filepath.Join(m.scratch, "switched")
	for {
		m.records = schema.Number(m.sources.files, m.mutants)
		files, err := m.instrumented(packages)
		if err != nil {
			return err
		}
		if m.switchedFiles, err = files.write(dir); err != nil {
			return err
		}
		flags, err := m.switchedFlags(m.module.dir, filepath.Join(dir, "overlay.json"))
		if err != nil {
			return err
		}
		m.switched, err = m.module.build(ctx, dir, packages, flags...)
		failure, ok := errors.AsType[*buildError](err)
		if !ok {
			return err
		}
		if !m.unswitch(failure.output) {
			return fmt.Errorf("the module builds, but not with the mutants' switches:\n%w", err)
		}
	}
}

func (m *measurement) instrumented(packages []*testPackage) (overlay, error) {
	files := overlay{switchesFolder + "/init.go": []byte("package switches\n\nfunc init() { Attach() }\n")}
	for _, f := range m.sources.files {
		files[f.Name] = f.Instrument(m.module.switchesPath())
	}
	for _, pkg := range packages {
		maps.Copy(files, pkg.watched)
	}
	entries, err := fs.ReadDir(switches.Source, ".")
	for _, entry := range entries {
		if files[path.Join(switchesFolder, entry.Name())], err = switches.Source.ReadFile(entry.Name()); err != nil {
			break
		}
	}
	return files, err
}

// switchedFlags returns the flags that give the switches to a copy of the module.
func (m *measurement) switchedFlags(root, overlayFile string) ([]string, error) {
	compiler := "-e" // report every error
	if version.Compare(m.module.language, "go1.18") < 0 {
		compiler += " -lang=go1.18" // the switches are generic; no older program changes its meaning
	}
	return []string{"-overlay=" + overlayFile, "-gcflags=" + m.module.path + "/...=" + compiler}, writeOverlay(overlayFile, root, m.switchedFiles)
}

var compilerError = regexp.MustCompile(`(?m)^(.+\.go):(\d+):`)

// unswitch reports whether it found any switch to blame for the compiler's errors.
func (m *measurement) unswitch(output string) (found bool) {
	for _, match := range compilerError.FindAllStringSubmatch(output, -1) {
		line, _ := strconv.Atoi(match[2]) // digits
		for _, f := range m.sources.files {
			if strings.HasSuffix("/"+filepath.ToSlash(match[1]), "/"+f.Name) && f.Unswitch(line) {
				found = true
			}
		}
	}
	return found
}

// write stores the files under dir, and returns where each is.
func (o overlay) write(dir string) (map[string]string, error) {
	stored := map[string]string{}
	for name, content := range o {
		stored[name] = filepath.Join(dir, "source", name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(stored[name]), 0o700), os.WriteFile(stored[name], content, 0o600)); err != nil {
			return nil, err
		}
	}
	return stored, nil
}

// writeOverlay writes the file that "go build -overlay" reads, for the module at root.
func writeOverlay(file, root string, stored map[string]string) error {
	replace := map[string]string{}
	for name, path := range stored {
		replace[filepath.Join(root, name)] = path
	}
	text, err := json.Marshal(struct{ Replace map[string]string }{replace})
	return errors.Join(err, os.WriteFile(file, text, 0o600))
}

// buildAlone builds the packages' tests with one mutant and no switches.
func (m *module) buildAlone(ctx context.Context, dir string, mutant *schema.Mutant, packages []*testPackage) (build, error) {
	stored, err := overlay{mutant.File.Name: mutant.File.Mutate(mutant)}.write(dir)
	if err != nil {
		return nil, err
	}
	file := filepath.Join(dir, "overlay.json")
	if err := writeOverlay(file, m.dir, stored); err != nil {
		return nil, err
	}
	return m.build(ctx, dir, packages, "-overlay="+file)
}

var majorVersion = regexp.MustCompile(`/v([2-9]|[1-9]\d+)$`)

// build puts the packages' test binaries under dir. One go command builds many,
// provided that their names differ.
func (m *module) build(ctx context.Context, dir string, packages []*testPackage, flags ...string) (build, error) {
	binaries := build{}
	var batches [][]string
	uses := map[string]int{}
	for _, pkg := range packages {
		name := path.Base(majorVersion.ReplaceAllString(pkg.path, "")) + ".test"
		batch := uses[strings.ToLower(name)]
		uses[strings.ToLower(name)]++
		if batch == len(batches) {
			batches = append(batches, nil)
		}
		batches[batch] = append(batches[batch], "./"+pkg.dir)
		binaries[pkg] = filepath.Join(dir, strconv.Itoa(batch), name)
	}
	for i, batch := range batches {
		out := filepath.Join(dir, strconv.Itoa(i)) + string(filepath.Separator)
		// Without tables for a debugger, as in "go test", linking takes half as long.
		args := slices.Concat([]string{"test", "-c", "-o", out, "-vet=off"}, m.flags, m.linkerFlags(), flags, batch)
		if _, err := m.goCommand(ctx, args...); err != nil {
			return nil, err
		}
	}
	return binaries, nil
}

func (m *module) linkerFlags() []string {
	if strings.Contains(m.settings.GOFLAGS, "-ldflags") {
		return nil // ours would replace the user's
	}
	return []string{"-ldflags=-s -w"}
}

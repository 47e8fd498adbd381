package measure

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"onoff/internal/input"
	"onoff/internal/process"
	"onoff/internal/publish"
	"onoff/internal/sandbox"
)

// toolLimits only stop a build, or another tool, that would never end.
var toolLimits = process.Limits{Time: 24 * time.Hour, Output: 16 << 30}

// A builder builds each version as from a clean tree.
//
// The source may hold what an earlier build made. With those files, make would
// do nothing and every version would be the correct one. Names do not tell them
// from files that the build needs, such as a vendor's library, so a trial build
// finds out which files it makes.
type builder struct {
	*harness
	products []string // what the build makes, relative to a version's folder
	outdated []string // those that are text and in the source
	prebuilt []string // compiled files of the source that it does not make

	editsCompiled bool // the build needs a compiled file that it also writes, as with ranlib
}

// A trial is one way to make the build write all that it can.
type trial struct {
	withoutCompiled bool // the copy lacks the source's compiled files
	remakeAll       bool // make gets -B
}

// trials lists those that apply to the source, the most thorough first.
func (b *builder) trials(hasCompiled bool) []trial {
	has := func(patterns ...string) bool {
		return slices.ContainsFunc(b.source.Entries, func(e sandbox.Entry) bool { return matchesAny(strings.ToLower(filepath.Base(e.Name)), patterns) })
	}
	// With -B, a Makefile of Automake's remakes itself without end.
	canRemake := has("*makefile*", "*.mk") && !has("*makefile.in", "*makefile.am")
	return slices.DeleteFunc([]trial{{true, true}, {false, true}, {true, false}, {false, false}}, func(t trial) bool {
		return t.withoutCompiled && !hasCompiled || t.remakeAll && !canRemake
	})
}

func matchesAny(name string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := filepath.Match(pattern, name) // the patterns are ours
		return matches
	})
}

// buildCorrect builds the correct version, and learns the products from it.
func (b *builder) buildCorrect(ctx context.Context, v *version) (err error) {
	if b.Build == "" {
		return b.build(ctx, v)
	}
	var compiled []string
	for _, e := range b.source.Entries {
		if isCompiled(e.Origin) {
			compiled = append(compiled, e.Name)
		}
	}
	for _, t := range b.trials(len(compiled) > 0) {
		if b.products, err = b.try(ctx, v, t, compiled); !isRefusal(err) {
			break
		}
	}
	if err != nil {
		return err
	}
	if program := filepath.Clean(b.Program); slices.Contains(compiled, program) {
		b.products = append(b.products, program) // or no fault would be in it
	}
	b.prebuilt = slices.DeleteFunc(slices.Clone(compiled), func(name string) bool { return slices.Contains(b.products, name) })
	b.outdated = slices.DeleteFunc(slices.Clone(b.products), func(name string) bool { return b.source.Under(name) == nil || slices.Contains(compiled, name) })
	if len(compiled)+len(b.outdated) == 0 && len(b.trials(false)) == 1 {
		return b.checkProgram(v) // the trial was just as any other build
	}
	// A fault in a generated file, such as a parser, would be lost if that were made again.
	if slices.ContainsFunc(b.outdated, b.someFaultChanges) {
		b.outdated = nil
	}
	if err = b.build(ctx, v); isRefusal(err) && len(compiled) > 0 {
		b.editsCompiled = true
		return b.build(ctx, v)
	}
	return err
}

// isRefusal reports whether a build failed by itself, and was not interrupted.
func isRefusal(err error) bool {
	_, refused := errors.AsType[*input.Error](err)
	return refused
}

// try builds the correct version, and returns the files that the build wrote.
func (b *builder) try(ctx context.Context, v *version, t trial, compiled []string) (written []string, err error) {
	if err := b.copySource(v); err != nil {
		return nil, err
	}
	for _, name := range compiled {
		if path := filepath.Join(v.dir, name); t.withoutCompiled {
			err = errors.Join(err, os.RemoveAll(path))
		} else {
			err = errors.Join(err, setTime(path, longAgo))
		}
	}
	before, errBefore := fileTimes(v.dir)
	if err := errors.Join(err, errBefore); err != nil {
		return nil, err
	}
	var env []string
	if t.remakeAll {
		env = []string{"MAKEFLAGS=" + os.Getenv("MAKEFLAGS") + " -B"}
	}
	if err := b.compile(ctx, v, env...); err != nil {
		return nil, err
	}
	after, err := fileTimes(v.dir)
	for name, modified := range after {
		if !modified.Equal(before[name]) {
			written = append(written, name)
		}
	}
	return written, err
}

// build makes a version in its own copy of the source.
func (b *builder) build(ctx context.Context, v *version) error {
	if err := b.copySource(v); err != nil {
		return err
	}
	// A product that is text may be a source that the build edits, so it stays, out of date.
	for _, name := range b.outdated {
		if err := setTime(filepath.Join(v.dir, name), longAgo); err != nil {
			return err
		}
	}
	if err := b.applyFault(ctx, v); err != nil {
		return err
	}
	// Only now, since a fault's folder may have been built too.
	for _, name := range b.products {
		var err error
		switch path := filepath.Join(v.dir, name); {
		case !isCompiled(path):
		case b.editsCompiled && name != filepath.Clean(b.Program):
			err = setTime(path, longAgo)
		default:
			err = os.Remove(path)
		}
		if err != nil {
			return err
		}
	}
	if b.Build != "" {
		if err := b.compile(ctx, v); err != nil {
			return err
		}
	}
	return b.checkProgram(v)
}

var longAgo = time.Date(1990, 1, 1, 0, 0, 0, 0, time.UTC)

// copySource makes a version's folder. Its C and C++ files are newer than all
// others, so that whatever was made from them is made again.
func (b *builder) copySource(v *version) error {
	if err := errors.Join(publish.RemoveAll(v.dir), sandbox.Copy(b.source.Entries, v.dir)); err != nil || b.Build == "" {
		return err
	}
	// File times are coarse, and the fault's change must be newer still.
	recently := time.Now().Add(-20 * time.Millisecond)
	var err error
	for _, e := range b.source.Entries {
		switch path := filepath.Join(v.dir, e.Name); {
		case matchesAny(filepath.Base(path), []string{"*.[cC]", "*.cc", "*.cpp", "*.cxx"}):
			err = errors.Join(err, setTime(path, recently))
		case matchesAny(filepath.Base(path), []string{"*.gcno", "*.gcda", "*.gch", "*.pch"}):
			err = errors.Join(err, os.RemoveAll(path))
		case filepath.Base(path) == "CMakeCache.txt":
			// These name the original folder, where the build would then work.
			for _, name := range []string{"CMakeCache.txt", "CMakeFiles", "Makefile", "build.ninja"} {
				err = errors.Join(err, os.RemoveAll(filepath.Join(filepath.Dir(path), name)))
			}
		}
	}
	return err
}

func (b *builder) compile(ctx context.Context, v *version, env ...string) error {
	command := shell(b.Build, v.dir, slices.Concat(os.Environ(), env, []string{"FLAGS=" + v.flags}))
	command.Combined = true
	result, err := process.Run(ctx, command, toolLimits)
	if err == nil && !result.Succeeded() {
		return b.file.Errorf(v.key, "the build of %s %s:\n%s", v.name, result.Ending, process.LastLines(result.Stdout))
	}
	return err
}

func (b *builder) checkProgram(v *version) error {
	if _, err := exec.LookPath(filepath.Join(v.dir, b.Program)); err != nil && b.Program != "" {
		return b.file.Errorf("program", "once %s is built, its folder has no executable file %s", v.name, b.Program)
	}
	return nil
}

// builtAlike reports whether the builds of two versions made the same files.
func (b *builder) builtAlike(v, other *version) bool {
	return len(b.products) > 0 && !slices.ContainsFunc(b.products, func(name string) bool {
		return !sameContent(filepath.Join(v.dir, name), filepath.Join(other.dir, name))
	})
}

// compiledFormats are the first bytes of ELF, Mach-O (three kinds, the last also
// Java's classes), archives (two) and LLVM's bitcode.
var compiledFormats = []string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe", "\xca\xfe\xba\xbe", "!<arch>\n", "!<thin>\n", "BC\xc0\xde"}

func isCompiled(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, 8)
	_, err = io.ReadFull(file, start)
	return err == nil && slices.ContainsFunc(compiledFormats, func(format string) bool { return bytes.HasPrefix(start, []byte(format)) })
}

func sameContent(a, b string) bool {
	first, errFirst := publish.HashFile(a)
	second, errSecond := publish.HashFile(b)
	return errFirst == nil && errSecond == nil && first == second
}

// setTime dates a file, if it is there.
func setTime(path string, modified time.Time) error {
	if err := os.Chtimes(path, modified, modified); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// fileTimes returns when each file under dir was modified.
func fileTimes(dir string) (map[string]time.Time, error) {
	times := map[string]time.Time{}
	return times, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			times[name] = info.ModTime()
		}
		return err
	})
}

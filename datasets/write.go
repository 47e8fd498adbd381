package datasets

import (
	"bufio"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"onoff/internal/input"
)

// WriteOptions says how WriteSubject writes.
type WriteOptions struct {
	// Replace allows a subject that is already in the folder to be replaced.
	Replace bool
	// Inputs are the files that the subject is made from. They are never replaced.
	Inputs []string
	// Notes holds further files by name, such as PROVENANCE.md.
	Notes map[string]string
}

// CheckDestination returns the *input.Error with which WriteSubject would
// refuse dir, so that a command can fail before it starts work.
func CheckDestination(dir string, options WriteOptions) error {
	_, err := inTheWay(dir, options)
	return err
}

// inTheWay returns the files of dir that writing a subject would replace.
func inTheWay(dir string, options WriteOptions) ([]string, error) {
	old, err := SubjectFiles(os.DirFS(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, input.Errorf(dir, 0, "cannot be a subject's folder: %v", errors.Unwrap(err))
	}
	for _, note := range slices.Sorted(maps.Keys(options.Notes)) {
		if _, err := os.Lstat(filepath.Join(dir, note)); err == nil {
			old = append(old, note)
		}
	}
	for _, name := range old {
		if slices.ContainsFunc(options.Inputs, func(path string) bool { return input.SameFile(path, filepath.Join(dir, name)) }) {
			return nil, input.Errorf(dir, 0, "its %s is an input, and would be replaced with the rest of the subject: name another folder", name)
		}
	}
	if len(old) > 0 && !options.Replace {
		return nil, input.Errorf(dir, 0, "already exists and holds %s: name another folder, or replace the subject with --force", old[0])
	}
	return old, nil
}

// WriteSubject writes the builder's subject into dir, which it makes if need be.
// Files there that are not a subject's are left alone. At no moment can dir be
// read as a part of a subject, and a failure leaves it as it was.
func WriteSubject(dir string, b *Builder, options WriteOptions) (err error) {
	old, err := inTheWay(dir, options)
	if err != nil {
		return err
	}
	if limit := b.Exceeded(); limit != "" {
		return input.Errorf(dir, 0, "%s", limit)
	}
	made := missingFolders(dir)
	defer func() {
		for i := 0; err != nil && i < len(made); i++ {
			os.Remove(made[i])
		}
	}()
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	stage, err := os.MkdirTemp(dir, ".writing-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	files := b.files(options.Notes)
	for _, file := range files {
		if err := file.writeInto(stage); err != nil {
			return err
		}
	}
	return install(dir, stage, old, files)
}

// missingFolders returns dir and those of its parents that do not exist.
func missingFolders(dir string) (missing []string) {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); errors.Is(err, fs.ErrNotExist) {
			missing = append(missing, dir)
		}
	}
	return missing
}

// install swaps the old files for the staged ones. The outcomes, which make a
// folder a subject, go first and come last.
func install(dir, stage string, old []string, files []outputFile) error {
	var moves [][2]string
	for _, name := range old {
		moves = append(moves, [2]string{filepath.Join(dir, name), filepath.Join(stage, "old-"+name)})
	}
	for _, file := range slices.Backward(files) {
		moves = append(moves, [2]string{filepath.Join(stage, file.name), filepath.Join(dir, file.name)})
	}
	for i, move := range moves {
		if err := os.Rename(move[0], move[1]); err != nil {
			for _, done := range slices.Backward(moves[:i]) {
				err = errors.Join(err, os.Rename(done[1], done[0]))
			}
			return err
		}
	}
	return nil
}

// An outputFile's write may ignore errors, which a bufio.Writer keeps for Flush.
type outputFile struct {
	name  string
	write func(*bufio.Writer)
}

func (f outputFile) writeInto(dir string) error {
	file, err := os.Create(filepath.Join(dir, f.name))
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(file, 256<<10)
	f.write(w)
	return errors.Join(w.Flush(), file.Sync(), file.Close())
}

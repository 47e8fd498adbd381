// Package subjects holds the bundled subjects, one folder each, and finds the
// subject that a user names.
package subjects

import (
	"embed"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"onoff/datasets"
	"onoff/internal/input"
)

//go:embed */*
var bundled embed.FS

// A Folder is where a subject's files are.
type Folder struct {
	FS      fs.FS
	Name    string // the subject's
	Shown   string // the folder, as messages call it
	Bundled bool
}

// Read reads the subject.
func (f Folder) Read() (*datasets.Subject, error) { return datasets.ReadSubject(f.FS, f.Name, f.Shown) }

// Names returns the names of the bundled subjects, sorted. Those of a corpus
// start with its folder, as "go/strconv" does.
func Names() []string { return slices.Clone(bundledNames()) }

var bundledNames = sync.OnceValue(func() []string {
	matrices, _ := fs.Glob(bundled, "*/outcomes.csv*") // the pattern is valid
	inCorpora, _ := fs.Glob(bundled, "*/*/outcomes.csv*")
	var names []string
	for _, matrix := range append(matrices, inCorpora...) {
		names = append(names, path.Dir(matrix))
	}
	slices.Sort(names)
	return names
})

// Bundled returns the bundled subject of that name, whatever is on disk.
func Bundled(name string) (Folder, error) {
	if !slices.Contains(Names(), name) {
		return Folder{}, input.Errorf("", 0, "no bundled subject is named %q (the nearest is %q)", name, input.Nearest(name, Names()))
	}
	fsys, err := fs.Sub(bundled, name)
	return Folder{FS: fsys, Name: name, Shown: BundledPrefix + name, Bundled: true}, err
}

// BundledPrefix before a name always means the bundled subject.
const BundledPrefix = "bundled:"

// Open finds a subject by its bundled name or its folder, a relative one being
// taken from the folder relativeTo. A word that is both a bundled name and a
// subject's folder is an error, since either guess could pass one program's
// results off as another's: "./space" and "bundled:space" say which is meant.
// A folder that holds no subject's files does not hide a bundled name.
func Open(nameOrPath, relativeTo string) (Folder, error) {
	if name, ok := strings.CutPrefix(nameOrPath, BundledPrefix); ok {
		return Bundled(name)
	}
	dir := filepath.Clean(nameOrPath)
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(relativeTo, dir)
	}
	if slices.Contains(Names(), nameOrPath) {
		if files, _ := datasets.SubjectFiles(os.DirFS(dir)); len(files) > 0 {
			return Folder{}, input.Errorf("", 0, "%q is both a bundled subject and a folder: write %q or %q",
				nameOrPath, "./"+nameOrPath, BundledPrefix+nameOrPath)
		}
		return Bundled(nameOrPath)
	}
	switch info, err := os.Stat(dir); {
	case os.IsNotExist(err) || nameOrPath == "":
		return Folder{}, input.Errorf("", 0, "subject %q is neither a folder (%s) nor a bundled subject (the nearest is %q)",
			nameOrPath, dir, input.Nearest(nameOrPath, Names()))
	case err != nil:
		return Folder{}, input.FileError(dir, err)
	case !info.IsDir():
		return Folder{}, input.Errorf(dir, 0, "is a file, but a subject is a folder ('onoff add' makes one)")
	}
	return OnDisk(dir)
}

// OnDisk returns the subject in dir, which is named by its folder.
func OnDisk(dir string) (Folder, error) {
	absolute, err := filepath.Abs(dir)
	return Folder{FS: os.DirFS(dir), Name: filepath.Base(absolute), Shown: dir}, err
}

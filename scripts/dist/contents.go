package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing/fstest"
	"time"
)

// Contents are the files of an archive, which all lie in one folder.
type contents struct {
	folder string
	files  fstest.MapFS
}

func newContents(folder string) contents { return contents{folder, fstest.MapFS{}} }

// add copies a file in. Times are fixed so that archives can be compared.
func (c contents) add(name, from string, mode fs.FileMode) error {
	data, err := os.ReadFile(from)
	date := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
	name = path.Join(c.folder, name)
	c.files[name] = &fstest.MapFile{Data: data, Mode: mode, ModTime: date}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		c.files[dir] = &fstest.MapFile{Mode: fs.ModeDir | 0o755, ModTime: date}
	}
	return err
}

// addDocuments adds the manual and the files that it links to.
func (c contents) addDocuments() error {
	names, err := fs.Glob(os.DirFS("."), "datasets/subjects/*/PROVENANCE.md")
	if err != nil {
		return err
	}
	inCorpus, _ := fs.Glob(os.DirFS("."), "datasets/subjects/go/*/PROVENANCE.md") // the pattern is valid
	names = append(names, inCorpus...)
	for _, root := range append(names, "datasets/subjects/go/LICENSE", "README.md", "CHANGELOG.md", "LICENSE", "CITATION.cff", "docs", "configs", "examples") {
		err := fs.WalkDir(os.DirFS("."), root, func(name string, entry fs.DirEntry, err error) error {
			// The Go files of docs and configs only embed those folders.
			if err != nil || entry.IsDir() || path.Ext(name) == ".go" && root != "examples" {
				return err
			}
			return c.add(name, name, 0o644)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// addLicences adds the notices that the linked modules ask to have passed on.
// Each line of modules is a module's path, a tab and its folder.
func (c contents) addLicences(modules string) error {
	for line := range strings.SplitSeq(modules, "\n") {
		module, dir, _ := strings.Cut(line, "\t")
		files, err := os.ReadDir(dir)
		if err != nil {
			return err
		}
		for _, file := range files {
			name := strings.ToUpper(file.Name())
			if !file.IsDir() && (strings.HasPrefix(name, "LICEN") || strings.HasPrefix(name, "NOTICE") || strings.HasPrefix(name, "COPYING")) {
				if err := c.add(path.Join("third-party", module, file.Name()), filepath.Join(dir, file.Name()), 0o644); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func packTar(to io.Writer, files fs.FS) error {
	compressed := gzip.NewWriter(to)
	archive := tar.NewWriter(compressed)
	return errors.Join(archive.AddFS(files), archive.Close(), compressed.Close())
}

func packZip(to io.Writer, files fs.FS) error {
	archive := zip.NewWriter(to)
	return errors.Join(archive.AddFS(files), archive.Close())
}

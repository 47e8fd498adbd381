// Package sources hashes the files that an experiment reads, for the cache's
// keys and the manifest.
package sources

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"onoff/datasets"
	"onoff/datasets/subjects"
	"onoff/internal/input"
	"onoff/internal/publish"
	"onoff/pipeline/work"
)

// OfFile returns the source for a file on disk.
func OfFile(path string) (work.Source, error) {
	hash, err := publish.HashFile(path)
	if err != nil {
		return work.Source{}, input.FileError(path, err)
	}
	return work.Source{Path: path, SHA256: hash}, nil
}

// OfSubject returns a source for each of a subject's files.
func OfSubject(folder subjects.Folder) ([]work.Source, error) {
	files, err := datasets.SubjectFiles(folder.FS)
	if err != nil {
		return nil, input.FileError(folder.Shown, err)
	}
	found := make([]work.Source, len(files))
	for i, file := range files {
		if found[i].Path = filepath.Join(folder.Shown, file); folder.Bundled {
			found[i].Path = work.Bundled + path.Join(folder.Name, file)
		}
		if found[i].SHA256, err = hashIn(folder.FS, file); err != nil {
			return nil, input.FileError(found[i].Path, err)
		}
	}
	return found, nil
}

func hashIn(fsys fs.FS, name string) (string, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return publish.HashReader(file)
}

// Add appends the sources that the list does not have yet.
func Add(list []work.Source, more ...work.Source) []work.Source {
	for _, source := range more {
		if !slices.Contains(list, source) {
			list = append(list, source)
		}
	}
	return list
}

// Package starter writes a first experiment for a user to run and change.
package starter

import (
	"embed"
	"io/fs"
	"os"
	"path/filepath"

	"onoff/internal/input"
)

//go:embed files
var embedded embed.FS

// Write puts a config and a tiny subject into dir, and returns the config's
// path. It writes nothing if any of their names is taken.
func Write(dir string) (string, error) {
	files, err := fs.Sub(embedded, "files")
	if err != nil {
		return "", err
	}
	entries, err := fs.ReadDir(files, ".")
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return "", input.Errorf(dir, 0, "is a file, not a folder")
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if _, err := os.Lstat(path); err == nil {
			return "", input.Errorf(path, 0, "already exists: name another folder")
		}
	}
	return filepath.Join(dir, "study.toml"), os.CopyFS(dir, files)
}

package config

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"onoff/configs"
	"onoff/datasets"
	"onoff/datasets/subjects"
	"onoff/internal/input"
)

// Path returns the name by which to open a file that the config mentions.
func (c *Config) Path(relative string) string {
	switch {
	case filepath.IsAbs(relative):
		return relative
	case c.Dir == Bundled: // its other paths start from the working directory
		return filepath.Clean(relative)
	}
	return filepath.Join(c.Dir, relative)
}

// HasBundled reports whether a file that the config mentions is part of the program.
func (c *Config) HasBundled(relative string) bool {
	_, err := fs.Stat(configs.Files, relative)
	return c.Dir == Bundled && err == nil
}

// ReadFile reads a file that the config mentions, from beside it if it is bundled.
func (c *Config) ReadFile(relative string) ([]byte, error) {
	if c.HasBundled(relative) {
		return configs.Files.ReadFile(relative)
	}
	return input.ReadFile(c.Path(relative))
}

// OpenSubject finds a subject that the config names. A bundled config means
// the bundled subjects, whatever the current folder holds.
func (c *Config) OpenSubject(name string) (subjects.Folder, error) {
	if c.Dir == Bundled && slices.Contains(subjects.Names(), name) {
		return subjects.Bundled(name)
	}
	return subjects.Open(name, c.Path("."))
}

// IsPattern reports whether a subject's name stands for all that it matches.
// The name of a folder that exists is no pattern, whatever characters it has.
func (c *Config) IsPattern(name string) bool {
	_, err := os.Stat(c.Path(name))
	return strings.ContainsAny(name, "*?[") && err != nil
}

// ExpandPatterns replaces each pattern among the names of subjects with all that it
// matches, in order of name: folders on disk, or bundled subjects if it matches none there.
func (c *Config) ExpandPatterns(names ...string) (expanded []string, err error) {
	for _, name := range names {
		matches := []string{name}
		if c.IsPattern(name) {
			if matches, err = c.match(name); err != nil {
				return nil, err
			}
		}
		expanded = append(expanded, matches...)
	}
	return expanded, nil
}

// OpenSubjects finds the subject of that name, or all those that a pattern matches.
func (c *Config) OpenSubjects(name string) ([]subjects.Folder, error) {
	names, err := c.ExpandPatterns(name)
	if err != nil {
		return nil, err
	}
	folders := make([]subjects.Folder, len(names))
	for i, name := range names {
		if folders[i], err = c.OpenSubject(name); err != nil {
			return nil, err
		}
	}
	return folders, nil
}

func (c *Config) match(pattern string) ([]string, error) {
	inBundle, onlyBundled := strings.CutPrefix(pattern, Bundled)
	var bundled []string
	for _, name := range subjects.Names() {
		if matches, _ := path.Match(inBundle, name); matches { // matchOnDisk reports a bad pattern
			bundled = append(bundled, Bundled+name)
		}
	}
	onDisk, err := c.matchOnDisk(pattern)
	switch {
	case err != nil:
		return nil, input.Errorf("", 0, "%q is not a valid pattern: it may have *, ? and [...], as in a shell", pattern)
	case bundled != nil && (onlyBundled || onDisk == nil || c.Dir == Bundled):
		return bundled, nil
	case onDisk == nil:
		return nil, input.Errorf("", 0, "the pattern %q matches no subject's folder (%s) and no bundled subject", pattern, c.Path(pattern))
	}
	return onDisk, nil
}

// matchOnDisk leaves out files and folders that are not subjects, and hidden ones, as a shell does.
func (c *Config) matchOnDisk(pattern string) (names []string, err error) {
	// The folders before the first wildcard are no pattern, even if the config's own has such characters.
	fixed := pattern[:strings.LastIndexAny(pattern[:strings.IndexAny(pattern, "*?[")], "/"+string(filepath.Separator))+1]
	root := os.DirFS(c.Path(fixed + "."))
	matches, err := fs.Glob(root, path.Clean(filepath.ToSlash(pattern[len(fixed):])))
	for _, match := range matches {
		files, _ := datasets.SubjectFiles(os.DirFS(c.Path(fixed + match)))
		if len(files) > 0 && !strings.Contains("/"+match, "/.") {
			names = append(names, dotted(fixed+match))
		}
	}
	return names, err
}

// dotted keeps a folder from being taken for the bundled subject of the same name.
func dotted(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return "./" + name
}

package importers

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"onoff/internal/input"
	"onoff/internal/publish"
)

// filesUnder returns the paths that are files, and the files below the others
// whose plain name matches one of the patterns.
func filesUnder(paths []string, patterns ...string) (files []string, err error) {
	for _, root := range paths {
		if !isFolder(root) {
			files = append(files, root)
			continue
		}
		before := len(files)
		if files, err = appendFiles(files, root, patterns, map[string]bool{}); err != nil {
			return nil, err
		}
		if len(files) == before {
			return nil, input.Errorf(root, 0, "holds no file named %s", strings.Join(patterns, " or "))
		}
	}
	return files, nil
}

// appendFiles follows links to folders, but enters no folder twice.
func appendFiles(files []string, folder string, patterns []string, entered map[string]bool) ([]string, error) {
	resolved := realPath(folder)
	if entered[resolved] {
		return files, nil
	}
	entered[resolved] = true
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, input.FileError(folder, err)
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		matches := func(pattern string) bool { ok, _ := filepath.Match(pattern, plainName(path)); return ok }
		switch {
		case entry.Name() == ".git" || entry.Name() == publish.StateDir:
		case entry.IsDir() || entry.Type() == fs.ModeSymlink && isFolder(path):
			if files, err = appendFiles(files, path, patterns, entered); err != nil {
				return nil, err
			}
		case !strings.HasPrefix(entry.Name(), ".") && slices.ContainsFunc(patterns, matches):
			files = append(files, path)
		}
	}
	return files, nil
}

// realPath returns one spelling for all the paths that lead to a file.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// plainName returns a file's name in lower case and without .gz.
func plainName(path string) string {
	return strings.TrimSuffix(strings.ToLower(filepath.Base(path)), ".gz")
}

// stem returns a file's name without .gz and its extension.
func stem(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), ".gz")
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// maxRecordLines is the limit on the lines of one frame or lcov record, or
// between two.
const maxRecordLines = 2_000_000

// withinRecordLimit refuses a file in which line lastUsed is too far behind.
func withinRecordLimit(lines *input.Lines, lastUsed int) error {
	if lines.Number()-lastUsed > maxRecordLines {
		return lines.Errorf("more than the limit of %d lines for one frame or record", maxRecordLines)
	}
	return nil
}

// withLines calls read with the lines of a file. A failure to read them
// outranks what read made of their early end.
func withLines(path string, read func(*input.Lines) error) error {
	text, err := input.Open(path)
	if err != nil {
		return err
	}
	defer text.Close()
	lines := input.NewLines(text, path)
	if err = read(lines); lines.Err() != nil {
		return lines.Err()
	}
	return err
}

// nextLine returns the next line that is not blank, trimmed, or nil at the end.
func nextLine(lines *input.Lines) []byte {
	for lines.Next() {
		if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 {
			return line
		}
	}
	return nil
}

// found quotes the start of a line for a message.
func found(line []byte) string {
	if line == nil {
		return "the end of the file"
	}
	return strconv.Quote(string(line[:min(len(line), 40)]))
}

// Package tomlfile decodes the TOML files that users write, so that every
// fault in one is reported with its line.
//
// A path names a value by its keys and, within arrays, its index from 0:
// "target.1.budget" is the budget of the second [[target]].
package tomlfile

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/BurntSushi/toml"

	"onoff/internal/input"
)

// A File is a parsed TOML document.
type File struct {
	name       string
	values     map[string]any
	schema     reflect.Type      // of the whole file, while it is being decoded
	lines      map[string]int    // by path
	overridden map[string]string // by path, the assignment that replaced the file's value
}

// Read parses the file at path.
func Read(path string) (*File, error) {
	text, err := input.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// Parse parses text, which messages call name.
func Parse(name string, text []byte) (*File, error) {
	f := &File{name: name, values: map[string]any{}, overridden: map[string]string{}}
	if _, err := toml.Decode(string(text), &f.values); err != nil {
		if syntax, ok := errors.AsType[toml.ParseError](err); ok {
			return nil, input.Errorf(name, syntax.Position.Line, "%s", syntax.Message)
		}
		return nil, input.Errorf(name, 0, "%v", err)
	}
	f.lines = indexLines(text)
	return f, nil
}

// Decode fills the struct that into points to, by its fields' toml tags.
// Fields that the file does not mention keep their values. An unknown key is
// an error that names the nearest known one.
func (f *File) Decode(into any) error {
	f.schema = reflect.TypeOf(into).Elem()
	if err := f.check("", f.values, f.schema); err != nil {
		return err
	}
	// The library decodes only from text, and overrides have changed the values.
	text, err := toml.Marshal(f.values)
	if err == nil {
		err = toml.Unmarshal(text, into)
	}
	if err != nil {
		return input.Errorf(f.name, 0, "%v", err)
	}
	return nil
}

// Line returns the line of the value at path or, if the file does not have
// it, of the nearest table that holds it. It is 0 if there is none.
func (f *File) Line(path string) int {
	for ; path != ""; path = parent(path) {
		if line, ok := f.lines[path]; ok {
			return line
		}
	}
	return 0
}

// Errorf returns an input error that points to the value at path.
func (f *File) Errorf(path, format string, args ...any) error {
	cause := fmt.Sprintf(format, args...)
	for p := path; p != ""; p = parent(p) {
		if assignment, ok := f.overridden[p]; ok {
			return input.Errorf(f.name, 0, "%s: %s", assignment, cause)
		}
	}
	return input.Errorf(f.name, f.Line(path), "%s", cause)
}

func parent(path string) string { return path[:max(strings.LastIndexByte(path, '.'), 0)] }

func child(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}

package config

import (
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"onoff/configs"
	"onoff/datasets/subjects"
	"onoff/figures"
	"onoff/internal/input"
	"onoff/internal/tomlfile"
	"onoff/pipeline/slurm"
)

// Bundled is the Dir of a config that is part of the program.
const Bundled = subjects.BundledPrefix

// source is what a config was made from, so that variants can be made from the same.
type source struct {
	shown     string // the file, as messages call it
	text      []byte
	overrides []override
	file      *tomlfile.File
}

// An override replaces one of the file's values.
type override struct {
	assignment string // KEY=VALUE
	origin     string // for messages
}

// BundledNames returns the names of the bundled configs.
func BundledNames() []string {
	names, _ := fs.Glob(configs.Files, "*.toml") // the pattern is valid
	for i := range names {
		names[i] = strings.TrimSuffix(names[i], ".toml")
	}
	return names
}

// Load reads a config file, or the bundled config of that name, and applies
// the KEY=VALUE assignments in sets.
func Load(nameOrPath string, sets []string) (*Config, error) {
	from := source{shown: nameOrPath}
	for _, assignment := range sets {
		from.overrides = append(from.overrides, override{assignment, "--set " + assignment})
	}
	dir := filepath.Dir(nameOrPath)
	info, err := os.Stat(nameOrPath)
	switch isFile := err == nil && !info.IsDir(); {
	case !isFile && slices.Contains(BundledNames(), nameOrPath):
		from.shown, dir = nameOrPath+".toml", Bundled
		from.text, err = configs.Files.ReadFile(from.shown)
	case err == nil && !isFile:
		err = input.Errorf(nameOrPath, 0, "is a folder: name the config in it, such as %s", filepath.Join(nameOrPath, "study.toml"))
	case err != nil && dir == "." && filepath.Ext(nameOrPath) == "":
		err = input.Errorf(nameOrPath, 0, "no such file or bundled config (%s)", strings.Join(BundledNames(), ", "))
	default:
		from.text, err = input.ReadFile(nameOrPath)
	}
	if err != nil {
		return nil, err
	}
	return from.build(strings.TrimSuffix(filepath.Base(from.shown), filepath.Ext(from.shown)), dir)
}

// Parse reads back what Resolved returned.
func Parse(resolved []byte, name, dir string) (*Config, error) {
	return source{shown: name + ".toml", text: resolved}.build(name, dir)
}

func (s source) build(name, dir string) (*Config, error) {
	var err error
	if s.file, err = tomlfile.Parse(s.shown, s.text); err != nil {
		return nil, err
	}
	for _, o := range s.overrides {
		key, value, ok := strings.Cut(o.assignment, "=")
		if !ok {
			return nil, input.Errorf("", 0, "%s: want KEY=VALUE", o.origin)
		}
		if key = strings.TrimSpace(key); key == "budget" {
			key = "target.budget"
		}
		if err := s.file.Set(reflect.TypeFor[Config](), key, strings.TrimSpace(value), o.origin); err != nil {
			return nil, err
		}
	}
	c := defaults()
	if err := s.file.Decode(c); err != nil {
		return nil, err
	}
	c.Name, c.Dir, c.source = name, dir, s
	return c, c.validate()
}

// Resolved returns the config as TOML, with defaults and overrides written out.
func (c *Config) Resolved() []byte {
	text, err := toml.Marshal(c)
	if err != nil {
		panic(err) // every field has a type that TOML can hold
	}
	return text
}

// Science is Resolved without the settings that change no number: wording,
// the look of figures, and where the work runs.
func (c *Config) Science() []byte {
	bare := *c
	bare.Title, bare.Notes, bare.Figures, bare.Slurm = "", nil, figures.Style{}, slurm.Settings{}
	return bare.Resolved()
}

// Errorf returns an input error that points to a value, by its path in package tomlfile's form.
func (c *Config) Errorf(path, format string, args ...any) error {
	return c.source.file.Errorf(path, format, args...)
}

// Path returns the name by which to open a file that the config mentions.
func (c *Config) Path(relative string) string {
	switch {
	case filepath.IsAbs(relative):
		return relative
	case c.Dir == Bundled: // only --set can bring a user's path into one
		return filepath.Clean(relative)
	}
	return filepath.Join(c.Dir, relative)
}

// ReadFile reads a file that the config mentions, from beside it if it is bundled.
func (c *Config) ReadFile(relative string) ([]byte, error) {
	if c.Dir == Bundled {
		if text, err := configs.Files.ReadFile(relative); err == nil {
			return text, nil
		}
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

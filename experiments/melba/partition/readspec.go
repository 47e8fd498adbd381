package partition

import (
	"path/filepath"
	"strings"

	"onoff/internal/input"
)

// Limits on a specification. The largest in the paper has 582 choices.
const (
	MaxSpecBytes  = 4 << 20
	MaxChoices    = 20_000
	MaxProperties = 2_000 // exclusions count as properties
)

// ReadSpec reads the specification at path.
func ReadSpec(path string) (*Spec, error) {
	text, err := input.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return ParseSpec(path, text)
}

// ParseSpec reads a specification, which messages call file. It is TOML if
// the name or a [[category]] table says so, and otherwise TSL.
func ParseSpec(file string, content []byte) (*Spec, error) {
	if len(content) > MaxSpecBytes {
		return nil, input.Errorf(file, 0, "the specification is larger than %d MiB", MaxSpecBytes>>20)
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content))
	parse := parseTSL
	if strings.EqualFold(filepath.Ext(file), ".toml") || strings.Contains("\n"+text, "\n[[category]]") {
		parse = parseTOML
	}
	spec, err := parse(file, text)
	if err != nil {
		return nil, err
	}
	choices := 0
	for _, category := range spec.Categories {
		choices += len(category.Choices)
	}
	switch {
	case choices == 0:
		return nil, input.Errorf(file, 0, "there is no category with a choice")
	case choices > MaxChoices:
		return nil, input.Errorf(file, 0, "there are %d choices; the limit is %d", choices, MaxChoices)
	case len(spec.Properties)+len(spec.Exclusions) > MaxProperties:
		return nil, input.Errorf(file, 0, "there are more than %d properties and exclusions", MaxProperties)
	}
	return spec, nil
}

// CheckNames returns an error if a name could stand for two categories, or for
// two choices of one. TSL allows that, but a suite or a tree cannot.
func (s *Spec) CheckNames() error {
	categories := make([]Choice, len(s.Categories))
	for i, category := range s.Categories {
		categories[i] = Choice{Name: category.Name, Line: category.Line}
		if err := s.checkDistinct("choice", category.Choices); err != nil {
			return err
		}
	}
	return s.checkDistinct("category", categories)
}

func (s *Spec) checkDistinct(what string, named []Choice) error {
	lines := map[string]int{}
	for _, n := range named {
		if first, twice := lines[n.Name]; twice {
			return input.Errorf(s.File, n.Line, "the %s %q is already on line %d; give each a name of its own", what, n.Name, first)
		}
		lines[n.Name] = n.Line
	}
	return nil
}

// Package condition evaluates a specification's conditions on the tests of a
// suite. Conditions are written in Expr (https://expr-lang.org).
package condition

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/expr-lang/expr/file"

	"onoff/experiments/melba/partition"
	"onoff/internal/input"
	"onoff/internal/table"
)

// A Scope binds the names in a specification's conditions to a suite's
// columns and to the values computed from them. It is safe for concurrent use.
type Scope struct {
	spec      *partition.Spec
	suite     *partition.Suite
	variables map[string]*variable
	parsed    map[string]*expression // by source
}

// Bind prepares the conditions of some output classes and, if withCategories,
// the spec's values and the conditions of its categories.
func Bind(spec *partition.Spec, suite *partition.Suite, withCategories bool, outputs []partition.Choice) (*Scope, error) {
	s := &Scope{spec: spec, suite: suite, variables: map[string]*variable{}, parsed: map[string]*expression{}}
	conditions := slices.Clone(outputs)
	var values []partition.Choice
	if withCategories {
		values = spec.Values
		for _, category := range spec.Categories {
			if category.HasConditions() {
				conditions = append(conditions, category.Choices...)
			}
		}
	}
	for _, value := range values {
		if err := s.declare(value); err != nil {
			return nil, err
		}
		if suite.Find(value.Name) != nil {
			return nil, input.Errorf(spec.File, value.Line, "%q names both a value and a column of %s", value.Name, suite.File())
		}
		s.variables[value.Name] = &variable{}
	}
	for _, choice := range conditions {
		if err := s.declare(choice); err != nil {
			return nil, err
		}
	}
	if err := s.typeColumns(values, conditions); err != nil {
		return nil, err
	}
	for _, value := range values {
		if err := s.compute(value); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// declare parses a condition and finds the columns that it reads.
func (s *Scope) declare(choice partition.Choice) error {
	e, err := parse(choice.When, choice.Line)
	if err != nil {
		return s.specError(&expression{source: choice.When, line: choice.Line}, err)
	}
	if s.parsed[e.source] == nil {
		s.parsed[e.source] = e
	}
	for _, name := range e.names {
		if s.variables[name] != nil {
			continue
		}
		column := s.suite.Find(name)
		if column == nil {
			return s.specError(e, s.unknownColumn(name))
		}
		if err := s.suite.Require(column); err != nil {
			return err
		}
		s.variables[name] = &variable{column: column}
	}
	return nil
}

func (s *Scope) unknownColumn(name string) error {
	nearest, how := input.Nearest(name, s.suite.Header()), ""
	if strings.ContainsFunc(table.Key(nearest), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }) {
		how = fmt.Sprintf(", which a condition writes as %s[%q]", allNames, nearest)
	}
	return fmt.Errorf("%s has no column %q (the nearest is %q%s)", s.suite.File(), name, nearest, how)
}

func (s *Scope) specError(e *expression, err error) error {
	return input.Errorf(s.spec.File, e.line, "in %.200q: %s", e.source, cause(err))
}

// cause returns an error's message without the picture of the source that Expr adds.
func cause(err error) string {
	if located, ok := errors.AsType[*file.Error](err); ok {
		return located.Message
	}
	return err.Error()
}

// Columns returns the columns that the choices' conditions read, directly or
// through values.
func (s *Scope) Columns(choices []partition.Choice) []*partition.Column {
	var columns []*partition.Column
	for _, choice := range choices {
		columns = s.appendColumns(columns, s.parsed[choice.When])
	}
	return columns
}

func (s *Scope) appendColumns(columns []*partition.Column, e *expression) []*partition.Column {
	for _, name := range e.names {
		v := s.variables[name]
		from := v.sources
		if v.column != nil {
			from = []*partition.Column{v.column}
		}
		for _, column := range from {
			if !slices.Contains(columns, column) {
				columns = append(columns, column)
			}
		}
	}
	return columns
}

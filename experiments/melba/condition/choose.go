package condition

import (
	"encoding/binary"
	"fmt"

	"onoff/experiments/melba/partition"
)

// Choose returns, for each test, the index of the choice that it meets, or
// len(choices) if it meets none. Messages call the choices "of" something.
func (s *Scope) Choose(choices []partition.Choice, of string) ([]int32, error) {
	conditions := make([]*expression, len(choices))
	for i, choice := range choices {
		conditions[i] = s.parsed[choice.When]
	}
	return s.choose(choices, conditions, of)
}

func (s *Scope) choose(choices []partition.Choice, conditions []*expression, of string) ([]int32, error) {
	c := chooser{scope: s, choices: choices, of: of}
	for _, e := range conditions {
		if err := c.compile(e); err != nil {
			return nil, err
		}
	}
	choose := c.choose
	if c.usesMachine {
		choose = remember(s.Columns(choices), choose)
	}
	chosen := make([]int32, s.suite.Len())
	for row := range chosen {
		if chosen[row] = choose(row); c.err != nil {
			return nil, c.err
		}
	}
	return chosen, nil
}

type chooser struct {
	scope       *Scope
	choices     []partition.Choice
	of          string
	tests       []func(row int) bool
	usesMachine bool
	err         error // the first
}

func (c *chooser) compile(e *expression) error {
	if test := c.scope.directTest(e.root); test != nil {
		c.tests = append(c.tests, test)
		return nil
	}
	run, err := c.scope.program(e, true)
	if err != nil {
		return c.scope.specError(e, err)
	}
	c.usesMachine = true
	c.tests = append(c.tests, func(row int) bool {
		result, err := run(row)
		met, isTruth := result.(bool)
		if err == nil && !isTruth {
			err = fmt.Errorf("it gives %v, not true or false", result)
		}
		if err != nil && c.err == nil {
			c.err = c.scope.testError(row, e, err)
		}
		return met
	})
	return nil
}

func (c *chooser) choose(row int) int32 {
	chosen := len(c.tests)
	for i, meets := range c.tests {
		if !meets(row) {
			continue
		}
		if chosen < i && c.err == nil {
			c.err = c.overlap(row, c.choices[chosen], c.choices[i])
		}
		chosen = i
	}
	return int32(chosen)
}

func (c *chooser) overlap(row int, first, second partition.Choice) error {
	test := "this test"
	if suite := c.scope.suite; suite.IDs != nil {
		test = fmt.Sprintf("test %q", suite.Name(row))
	}
	return c.scope.suite.Errorf(row, "%s meets both %q (%s:%d) and %q (line %d) of %s; they must exclude each other",
		test, first.Name, c.scope.spec.File, first.Line, second.Name, second.Line, c.of)
}

// remember calls choose once for each distinct content of the columns.
func remember(columns []*partition.Column, choose func(row int) int32) func(row int) int32 {
	known := map[string]int32{}
	var key []byte
	return func(row int) int32 {
		key = key[:0]
		for _, column := range columns {
			cell := column.Cell(row)
			key = append(binary.AppendUvarint(key, uint64(len(cell))), cell...)
		}
		chosen, seen := known[string(key)]
		if !seen {
			chosen = choose(row)
			known[string(key)] = chosen
		}
		return chosen
	}
}

package partition

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Selector is a Boolean expression over properties.
type Selector struct {
	source   string // of a whole selector
	negated  bool
	property int // of a selector without terms
	all      bool
	terms    []*Selector // joined by "and" if all, else by "or"
}

// Holds evaluates the selector, given which properties are set.
func (s *Selector) Holds(set func(property int) bool) bool {
	if s.terms == nil {
		return set(s.property) != s.negated
	}
	for _, term := range s.terms {
		if term.Holds(set) != s.all {
			return s.all == s.negated
		}
	}
	return s.all != s.negated
}

// Properties returns the properties that the selector reads.
func (s *Selector) Properties() []int {
	if s.terms == nil {
		return []int{s.property}
	}
	var read []int
	for _, term := range s.terms {
		read = append(read, term.Properties()...)
	}
	return read
}

const maxSelectorLength = 10_000

// parseSelector reads an expression over the properties defined so far.
// Property names are any words: SIR has one called "f&Cfoff".
func parseSelector(text string, properties []string) (*Selector, error) {
	if len(text) > maxSelectorLength {
		return nil, fmt.Errorf("the selector is longer than %d characters", maxSelectorLength)
	}
	spaced := strings.NewReplacer("&&", " && ", "||", " || ", "(", " ( ", ")", " ) ").Replace(text)
	p := selectorParser{words: strings.Fields(spaced), properties: properties}
	selector, err := p.list(false)
	if err == nil && len(p.words) > 0 {
		err = fmt.Errorf("expected && or || before %q", p.words[0])
	}
	if err != nil {
		return nil, fmt.Errorf("selector %q: %w", strings.TrimSpace(text), err)
	}
	selector.source = text
	return selector, nil
}

type selectorParser struct {
	words      []string
	properties []string
}

func (p *selectorParser) take(spellings ...string) bool {
	if len(p.words) == 0 || !slices.Contains(spellings, p.words[0]) {
		return false
	}
	p.words = p.words[1:]
	return true
}

// list reads terms joined by "and" if all, else by "or", which binds less tightly.
func (p *selectorParser) list(all bool) (*Selector, error) {
	next, joiners := p.operand, []string{"&&", "and"}
	if !all {
		next, joiners = func() (*Selector, error) { return p.list(true) }, []string{"||", "or"}
	}
	list := &Selector{all: all}
	for more := true; more; more = p.take(joiners...) {
		term, err := next()
		if err != nil {
			return nil, err
		}
		list.terms = append(list.terms, term)
	}
	if len(list.terms) == 1 {
		return list.terms[0], nil
	}
	return list, nil
}

func (p *selectorParser) operand() (*Selector, error) {
	if len(p.words) == 0 {
		return nil, errors.New("it ends where a property should be")
	}
	word := p.words[0]
	switch {
	case word[0] == '!':
		if !p.take("!") {
			p.words[0] = word[1:]
		}
		operand, err := p.operand()
		if err == nil {
			operand.negated = !operand.negated
		}
		return operand, err
	case p.take("("):
		inner, err := p.list(false)
		if err == nil && !p.take(")") {
			err = errors.New("a parenthesis is not closed")
		}
		return inner, err
	}
	p.take(word)
	property := slices.Index(p.properties, word)
	if property < 0 {
		return nil, fmt.Errorf("no earlier choice defines the property %q", word)
	}
	return &Selector{property: property}, nil
}

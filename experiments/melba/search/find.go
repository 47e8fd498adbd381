package search

import (
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"onoff/experiments/melba/condition"
	"onoff/experiments/melba/partition"
)

// A Goal says what a test must have. It must also have no error or single
// choice but those named, since one could hide what the others do.
type Goal struct {
	Choices partition.Combination
	// WithMarks allows other error and single choices.
	WithMarks bool

	edge int32 // a boundary value plus 1, or 0
}

// EdgeGoal returns the goal of having a boundary value.
func EdgeGoal(value int32) Goal { return Goal{WithMarks: true, edge: value + 1} }

// Meets reports whether a test meets a goal.
func (s *Searcher) Meets(t *Test, goal Goal) bool {
	if !t.Has(goal.Choices) || goal.edge > 0 && !slices.Contains(t.Edges, goal.edge-1) {
		return false
	}
	marks := t.Marks
	for _, pair := range goal.Choices {
		if s.Spec.Categories[pair.Category].Alone(pair.Choice) {
			marks--
		}
	}
	return goal.WithMarks || marks == 0
}

// Best returns the test of the pool that meets a goal with the highest score, or nil.
func (s *Searcher) Best(goal Goal, score func(*Test) int) (best *Test) {
	highest := math.MinInt
	for _, t := range s.Pool {
		if s.Meets(t, goal) {
			if points := score(t); points > highest {
				best, highest = t, points
			}
		}
	}
	return best
}

const (
	effort   = 3000 // evaluations for one goal
	stalled  = 100  // evaluations without progress, after which a search starts again
	variants = 12   // for each input of a test that was found, to choose the best among
)

// Find is Best, but searches if no test of the pool meets the goal.
func (s *Searcher) Find(goal Goal, score func(*Test) int) *Test {
	if best := s.Best(goal, score); best != nil || s.exhaustive {
		return best
	}
	c := climb{Searcher: s, goal: goal, terms: s.terms(goal), left: effort}
	starts := s.nearest(goal)
	for c.left > 0 && c.found == nil {
		if s.rng.IntN(4) == 0 {
			c.from(s.draw())
		} else {
			c.from(pick(s.rng, starts).Cells)
		}
	}
	if c.found == nil {
		return nil
	}
	s.Offer(c.found.Cells)
	s.Vary(c.found, variants)
	return s.Best(goal, score)
}

// nearest returns the tests of the pool that have the most of a goal's choices.
func (s *Searcher) nearest(goal Goal) (tests []*Test) {
	most := math.MinInt
	for _, t := range s.Pool {
		points := -t.Marks
		for i := range goal.Choices {
			if t.Has(goal.Choices[i : i+1]) {
				points++
			}
		}
		if points > most {
			tests, most = tests[:0], points
		}
		if points == most {
			tests = append(tests, t)
		}
	}
	return tests
}

// terms returns distances that are all 0 for a test that meets the goal.
func (s *Searcher) terms(goal Goal) (terms []condition.Distance) {
	own := -1 // the category of the boundary value
	if goal.edge > 0 {
		e := s.edges[s.edgeOf[goal.edge-1]]
		own, terms = e.category, append(terms, func(ev *condition.Evaluator) float64 { return e.Distance(ev, int(goal.edge-1-e.first)) })
	}
	for c, category := range s.Spec.Categories {
		at := slices.IndexFunc(goal.Choices, func(p partition.Pair) bool { return p.Category == c })
		for i, choice := range category.Choices {
			pair := partition.Pair{Category: c, Choice: i}
			switch {
			case at >= 0 && goal.Choices[at] == pair:
				terms = append(terms, s.distance(wanted{pair, true}))
			case at >= 0 && goal.Choices[at].Choice == len(category.Choices), // N/A
				at < 0 && !goal.WithMarks && choice.Alone(),
				own >= 0 && own != c && category.Rejects(i):
				terms = append(terms, s.distance(wanted{pair, false}))
			}
		}
	}
	return terms
}

func (s *Searcher) distance(w wanted) condition.Distance {
	if s.distances[w] == nil {
		s.distances[w] = s.Scope.Distance(s.Spec.Categories[w.Category].Choices[w.Choice], w.met)
	}
	return s.distances[w]
}

// A climb is a local search for one goal.
type climb struct {
	*Searcher
	goal  Goal
	terms []condition.Distance
	left  int // evaluations
	found *Test

	cells []string // the nearest so far
	gap   float64  // their distance
}

func (c *climb) from(start []string) {
	c.cells, c.gap = nil, math.Inf(1)
	c.try(start)
	for progress := c.left; c.found == nil && c.left > max(0, progress-stalled); {
		before := c.gap
		if direction := c.direction(); direction != nil && c.rng.IntN(3) > 0 {
			c.along(direction)
		} else {
			c.try(c.change(c.cells, c.gap))
		}
		if c.gap < before {
			progress = c.left
		}
	}
}

// try returns the distance of some inputs, and moves to them unless they are further.
func (c *climb) try(cells []string) (gap float64) {
	if c.left--; slices.Equal(cells, c.cells) {
		return c.gap
	}
	if gap = math.Inf(1); c.ev.Set(cells) == nil {
		gap = 0
		for _, term := range c.terms {
			gap += term(c.ev)
		}
	}
	if gap == 0 {
		if t := c.Usable(cells); t != nil && c.Meets(t, c.goal) {
			c.found = t
		} else {
			gap = 1
		}
	}
	if gap <= c.gap {
		c.cells, c.gap = cells, gap
	}
	return gap
}

// direction draws a change to one number, or the same change to several: where
// a == b holds already, the two can only move together. It is nil if the input
// that it draws is no number.
func (c *climb) direction() []float64 {
	first := c.rng.IntN(len(c.domains))
	if d := c.domains[first]; d.Values != nil || math.IsNaN(partition.Number(c.cells[first])) {
		return nil
	}
	direction := make([]float64, len(c.domains))
	direction[first] = c.domains[first].stride()
	for c.rng.IntN(3) == 0 {
		if other := c.rng.IntN(len(direction)); other != first {
			direction[other] = direction[first] * pick(c.rng, []float64{1, 1, 1, -1, 2})
		}
	}
	return direction
}

// along takes a step, and then goes to where the distance would be 0 if it
// changed evenly along that line, as it does under linear conditions.
func (c *climb) along(direction []float64) {
	start, before := c.cells, c.gap
	moved := func(times float64) []string {
		cells := slices.Clone(start)
		for i, amount := range direction {
			if amount != 0 {
				cells[i] = c.domains[i].add(cells[i], times*amount)
			}
		}
		return cells
	}
	after := c.try(moved(1))
	if times := before / (before - after); c.found == nil && !math.IsNaN(times) && !math.IsInf(times, 0) {
		c.try(moved(times))
	}
}

// change returns the inputs with one of them drawn again, edited, or made like another.
func (s *Searcher) change(cells []string, distance float64) []string {
	i := s.rng.IntN(len(cells))
	d := s.domains[i]
	switch kind := s.rng.IntN(8); {
	case kind < 2 && len(cells) > 1:
		other := s.rng.IntN(len(cells))
		cell := cells[other]
		if d.IsRange() && s.domains[other].Type == "text" {
			cell = strconv.Itoa(utf8.RuneCountInString(cell))
		}
		if d.contains(cell) {
			return with(cells, i, cell)
		}
	case kind < 7 && d.pattern != nil:
		return with(cells, i, d.edit(cells[i], distance))
	}
	return with(cells, i, d.draw())
}

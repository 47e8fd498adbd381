// Package frames lists and counts the test frames of a category-partition
// specification, and decides which combinations its constraints allow.
//
// A frame is one choice of each category, or one choice that is marked error or
// single. [NewSpace] works the frames out without listing them. The [Space] then
// counts them, yields them one by one, or says whether any has some given choices.
package frames

import (
	"iter"
	"math/big"
	"slices"

	"onoff/experiments/melba/partition"
	"onoff/internal/input"
)

// A Single is the frame of a choice that is marked error or single.
type Single struct {
	partition.Pair
	Mark    partition.Mark
	Follows string // "if" or "else" where the mark follows a selector
}

// Singles returns the frames of marked choices, which come before the others.
func Singles(spec *partition.Spec) []Single {
	var singles []Single
	for c, category := range spec.Categories {
		for i, choice := range category.Choices {
			pair, follows := partition.Pair{Category: c, Choice: i}, ""
			if choice.If != nil {
				follows = "if"
			}
			if choice.Then.Mark != "" {
				singles = append(singles, Single{pair, choice.Then.Mark, follows})
			}
			if choice.Else != nil && choice.Else.Mark != "" {
				singles = append(singles, Single{pair, choice.Else.Mark, "else"})
			}
		}
	}
	return singles
}

// Combined yields the frames that hold one choice for every category, the
// last category varying fastest. The slice is reused from frame to frame.
func (s *Space) Combined() iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		frame := make([]int, len(s.spec.Categories))
		at := make([]int32, len(s.groups)) // each group's state
		var extend func(category int) bool
		extend = func(category int) bool {
			if category == len(frame) {
				return yield(frame)
			}
			group := s.groupOf[category]
			from := at[group]
			for _, step := range s.steps[category][from] {
				frame[category], at[group] = int(step.choice), step.to
				if !extend(category + 1) {
					return false
				}
			}
			at[group] = from
			return true
		}
		if s.combined.Sign() > 0 {
			extend(0)
		}
	}
}

// Allows reports whether some frame has all of the choices. The constraints
// say nothing of N/A in a category without selectors, so that is allowed.
func (s *Space) Allows(combination partition.Combination) bool {
	wanted := map[int]int32{}
	involved := map[int]bool{}
	for _, pair := range combination {
		category := &s.spec.Categories[pair.Category]
		if pair.Choice < len(category.Choices) || category.HasSelectors() {
			wanted[pair.Category] = int32(pair.Choice)
			involved[s.groupOf[pair.Category]] = true
		}
	}
	for group := range involved {
		if !s.groupAllows(s.groups[group], wanted) {
			return false
		}
	}
	return true
}

// groupAllows searches the group's graph depth first for a path with the wanted choices.
func (s *Space) groupAllows(group []int, wanted map[int]int32) bool {
	type place struct {
		depth int
		state int32
	}
	failed := map[place]bool{}
	var completes func(at place) bool
	completes = func(at place) bool {
		if at.depth == len(group) {
			return true
		}
		if failed[at] {
			return false
		}
		category := group[at.depth]
		choice, fixed := wanted[category]
		for _, step := range s.steps[category][at.state] {
			if (!fixed || step.choice == choice) && completes(place{at.depth + 1, step.to}) {
				return true
			}
		}
		failed[at] = true
		return false
	}
	return completes(place{})
}

// MaxSteps bounds the size of a Space. SIR's specifications need a few hundred.
const MaxSteps = 2_000_000

// A Space holds all of a specification's frames without listing them.
//
// Categories that constraints tie together form a group, and groups are
// independent. A group is a layered graph with a layer for each category, whose
// states are the distinct things that later categories need to know of earlier
// choices. A frame is one path through each group's graph.
type Space struct {
	spec     *partition.Spec
	groups   [][]int    // categories, ascending
	groupOf  []int      // by category
	steps    [][][]step // by category and state; every step lies on a whole path
	combined *big.Int
}

type step struct {
	choice, to int32
}

// NewSpace works out the frames of a specification.
func NewSpace(spec *partition.Spec) (*Space, error) {
	rules := newRules(spec)
	s := &Space{spec: spec, steps: make([][][]step, len(spec.Categories)), combined: big.NewInt(1)}
	s.groups, s.groupOf = rules.groups()
	budget := MaxSteps
	for _, group := range s.groups {
		states := []facts{rules.none()}
		for _, category := range group {
			if states, budget = s.addLayer(rules, category, states, budget); budget < 0 {
				return nil, input.Errorf(spec.File, spec.Categories[category].Line,
					"the constraints up to this category are too entangled to follow (over %d cases); "+
						"put each category near those whose properties it reads", MaxSteps)
			}
		}
		s.combined.Mul(s.combined, s.countPaths(group))
	}
	return s, nil
}

// Count returns the number of frames, single ones included.
func (s *Space) Count() *big.Int {
	return new(big.Int).Add(s.combined, big.NewInt(int64(len(Singles(s.spec)))))
}

// addLayer makes a category's steps and returns the states that they lead to.
func (s *Space) addLayer(rules *rules, category int, states []facts, budget int) ([]facts, int) {
	var next []facts
	index := map[facts]int32{}
	s.steps[category] = make([][]step, len(states))
	for i, state := range states {
		for choice, after := range rules.moves(category, state) {
			to, known := index[after]
			if !known {
				to = int32(len(next))
				index[after], next = to, append(next, after)
			}
			s.steps[category][i] = append(s.steps[category][i], step{int32(choice), to})
			if budget--; budget < 0 {
				return nil, budget
			}
		}
	}
	return next, budget
}

// countPaths counts from the last layer back, and drops the steps into dead ends.
func (s *Space) countPaths(group []int) *big.Int {
	paths := []big.Int{*big.NewInt(1)} // nothing is remembered after the last category
	for _, category := range slices.Backward(group) {
		layer := s.steps[category]
		before := make([]big.Int, len(layer))
		for i := range layer {
			layer[i] = slices.DeleteFunc(layer[i], func(st step) bool { return paths[st.to].Sign() == 0 })
			for _, st := range layer[i] {
				before[i].Add(&before[i], &paths[st.to])
			}
		}
		paths = before
	}
	return &paths[0]
}

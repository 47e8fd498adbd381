// Package frames lists and counts the test frames of a category-partition
// specification, and decides which combinations its constraints allow.
package frames

import (
	"iter"

	"onoff/experiments/melba/partition"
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

package frames

import (
	"math/big"
	"slices"

	"onoff/experiments/melba/partition"
	"onoff/internal/input"
)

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

package strategy

import (
	"slices"

	"onoff/datasets"
)

// gains tells how many of a profile's elements a session still lacks.
type gains interface {
	restart() // all are lacking
	cover(profile int)
	of(profile int) int
}

// prepareGains returns a maker of the kind of gains that is faster for these
// profiles. Between restarts, one kind reads each row of bits several times,
// and the other each member once.
func prepareGains(p *profiles, elements int) func() gains {
	const membersPerWord = 8 // where the two are about level
	sizes, members := make([]int32, len(p.tests)), 0
	for profile := range sizes {
		sizes[profile] = int32(len(p.set(profile)))
		members += int(sizes[profile])
	}
	if members > membersPerWord*wordsFor(elements)*len(sizes) {
		rows := p.matrix(elements)
		return func() gains { return &countedGains{rows: rows} }
	}
	holders := transpose(len(p.tests), elements, p.set)
	return func() gains {
		return &keptGains{profiles: p, holders: holders, sizes: sizes, covered: make([]bool, elements)}
	}
}

// countedGains counts a gain when asked for it.
type countedGains struct {
	rows    bitMatrix
	lacking bitset
}

func (g *countedGains) restart()           { g.lacking = fullBitset(g.rows.width) }
func (g *countedGains) cover(profile int)  { g.lacking.remove(g.rows.row(profile)) }
func (g *countedGains) of(profile int) int { return g.rows.row(profile).shared(g.lacking) }

// keptGains keeps every gain up to date.
type keptGains struct {
	*profiles
	holders datasets.Sets // by element
	sizes   []int32       // by profile

	covered []bool  // by element
	left    []int32 // by profile
}

func (g *keptGains) restart() {
	clear(g.covered)
	g.left = slices.Clone(g.sizes)
}

func (g *keptGains) cover(profile int) {
	left := g.left
	for _, element := range g.set(profile) {
		if !g.covered[element] {
			g.covered[element] = true
			for _, holder := range g.holders.At(int(element)) {
				left[holder]--
			}
		}
	}
}

func (g *keptGains) of(profile int) int { return int(g.left[profile]) }

package strategy

import (
	"math"
	"slices"

	"onoff/experiments/offline"
	"onoff/experiments/session"
	"onoff/experiments/stream"
)

// AdaptiveRandom is the name of adaptive random testing on coverage.
const AdaptiveRandom = "adaptive-random"

// AdaptiveParameters are the settings of AdaptiveRandom.
type AdaptiveParameters struct {
	Candidates int `toml:"candidates"` // the tests that it draws for each choice
}

var adaptiveRandom = Strategy{
	Name: AdaptiveRandom, Kind: ChoosesTests, Needs: needsCoverage, Prepare: prepareAdaptive,
	Reads: func(p Parameters) Parameters { return Parameters{AdaptiveRandom: p.AdaptiveRandom} },
}

func prepareAdaptive(s Setting) Start {
	p := newProfiles(s.Suite.Covers)
	rows := p.matrix(s.Suite.Blocks)
	return func(*offline.Prior, stream.Key) session.Chooser {
		nearest := slices.Repeat([]nearestRun{{distance: math.MaxInt32}}, len(p.tests))
		return &adaptive{AdaptiveParameters: s.Parameters.AdaptiveRandom, profiles: p, rows: rows, nearest: nearest}
	}
}

// adaptive draws some unused tests, and runs the one that is farthest from the
// nearest test already run. A distance counts the blocks that just one of two tests covers.
type adaptive struct {
	AdaptiveParameters
	*profiles
	rows bitMatrix

	chosen  int
	run     []sizedRow   // the distinct profiles run so far
	nearest []nearestRun // by profile
}

type sizedRow struct {
	profile, size int32
}

// nearestRun is a profile's distance from the first few profiles that were run.
type nearestRun struct {
	distance, among int32
}

func (a *adaptive) Choose(t *session.Tester) (session.Choice, error) {
	if a.chosen == t.Suite.Size {
		return session.Choice{}, session.ErrNoTest
	}
	best, farthest := int32(0), int32(-1)
	for range a.Candidates {
		test := anyUnused(t)
		if n := &a.nearest[a.of[test]]; n.distance > farthest {
			if a.update(n, a.of[test], farthest); n.distance > farthest {
				best, farthest = test, n.distance
			}
		}
	}
	a.chosen++
	if farthest > 0 {
		a.run = append(a.run, sizedRow{a.of[best], int32(len(a.sets.At(int(best))))})
	}
	return picked(best)
}

// update compares a profile with those run since its last update. It stops
// once the distance is within the bound, when the profile cannot be chosen.
func (a *adaptive) update(n *nearestRun, profile, bound int32) {
	row, size := a.rows.row(int(profile)), int32(len(a.set(int(profile))))
	for ; int(n.among) < len(a.run) && n.distance > bound; n.among++ {
		// The sizes alone often show that the two cannot be nearer.
		if other := a.run[n.among]; max(size-other.size, other.size-size) < n.distance {
			n.distance = min(n.distance, size+other.size-2*int32(row.shared(a.rows.row(int(other.profile)))))
		}
	}
}

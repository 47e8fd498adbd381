package strategy

import (
	"math/rand/v2"

	"onoff/datasets"
	"onoff/experiments/offline"
	"onoff/experiments/session"
	"onoff/experiments/stream"
)

// The names of the strategies that run the test that adds the most.
const (
	GreedyCoverage = "greedy-coverage"
	Oracle         = "oracle"
)

var (
	greedyCoverage = Strategy{Name: GreedyCoverage, Kind: ChoosesTests, Needs: needsCoverage, Prepare: func(s Setting) Start {
		return prepareGreedy(s.Suite.Covers, s.Suite.Blocks, true)
	}}
	oracle = Strategy{Name: Oracle, Kind: SeesFaults, PrepareWithFaults: func(s Setting, subject *datasets.Subject) Start {
		if s.Cost == session.Seconds {
			return prepareOracleOfSeconds(subject)
		}
		return prepareGreedy(subject.Reveals, len(subject.Faults), false)
	}}
)

func prepareGreedy(sets datasets.Sets, elements int, restarts bool) Start {
	p := newProfiles(sets)
	newGains := prepareGains(p, elements)
	return func(*offline.Prior, stream.Key) session.Chooser {
		g := &greedy{profiles: p, gains: newGains(), restarts: restarts, runs: make([]int32, len(p.tests))}
		g.restart()
		return g
	}
}

// greedy runs the test with the most elements that it still lacks. Gains only
// fall between restarts, so it measures a profile again only when its last
// known gain is the highest (Minoux's lazy greedy).
type greedy struct {
	*profiles
	gains    gains
	restarts bool // when no test adds anything; otherwise the session ends

	runs   []int32   // by profile
	byGain [][]int32 // profiles with tests left, by their last known gain
	top    int       // no list above this one has a profile
}

func (g *greedy) Choose(t *session.Tester) (session.Choice, error) {
	profile, ok := g.take(t.Rand, 1)
	if !ok && g.restarts {
		g.restart()
		profile, ok = g.take(t.Rand, 0)
	}
	if !ok {
		return session.Choice{}, session.ErrNoTest
	}
	g.runs[profile]++
	g.gains.cover(profile)
	return picked(unusedOf(g.tests[profile], t))
}

func (g *greedy) restart() {
	g.gains.restart()
	for gain := range g.byGain {
		g.byGain[gain] = g.byGain[gain][:0]
	}
	for profile, tests := range g.tests {
		if int(g.runs[profile]) < len(tests) {
			gain := len(g.set(profile))
			for len(g.byGain) <= gain {
				g.byGain = append(g.byGain, nil)
			}
			g.byGain[gain] = append(g.byGain[gain], int32(profile))
		}
	}
	g.top = len(g.byGain) - 1
}

// take removes a profile drawn uniformly from those with the highest gain, if
// that is at least the given one.
func (g *greedy) take(rng *rand.Rand, least int) (int, bool) {
	for ; g.top >= least; g.top-- {
		for list := g.byGain[g.top]; len(list) > 0; {
			i, last := rng.IntN(len(list)), len(list)-1
			profile := list[i]
			list[i], list = list[last], list[:last]
			gain := g.gains.of(int(profile))
			if gain == g.top {
				g.byGain[g.top] = list
				return int(profile), true
			}
			if gain > 0 {
				g.byGain[gain] = append(g.byGain[gain], profile)
			}
		}
		g.byGain[g.top] = g.byGain[g.top][:0]
	}
	return 0, false
}

// prepareOracleOfSeconds runs, of the tests that fit in the budget, the one with the most new faults a second.
func prepareOracleOfSeconds(subject *datasets.Subject) Start {
	p := newProfiles(subject.Reveals)
	newGains := prepareGains(p, len(subject.Faults))
	return func(*offline.Prior, stream.Key) session.Chooser {
		g := newGains()
		g.restart()
		return session.ChooserFunc(func(t *session.Tester) (session.Choice, error) {
			best, most := int32(0), 0.0
			for test, seconds := range t.Suite.Seconds {
				if rate := session.PerCost(float64(g.of(int(p.of[test]))), seconds); rate > most && t.Affords(seconds) {
					best, most = int32(test), rate
				}
			}
			if most == 0 {
				return session.Choice{}, session.ErrNoTest
			}
			g.cover(int(p.of[best]))
			return picked(best)
		})
	}
}

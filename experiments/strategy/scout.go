package strategy

import (
	"sync"

	"onoff/experiments/offline"
	"onoff/experiments/session"
	"onoff/experiments/stream"
)

// Scout is the name of the strategy that imagines faults from the coverage,
// and runs the tests that would reveal the most of them.
const Scout = "scout"

var scout = Strategy{
	Name: Scout, Kind: ChoosesTests, Prepare: prepareScout,
	Reads: func(p Parameters) Parameters { return Parameters{Scout: p.Scout, UCB: p.UCB} },
}

// ScoutParameters are the settings of Scout.
type ScoutParameters struct {
	Conditions int `toml:"conditions"` // the most that a suspect has
	Halvings   int `toml:"halvings"`   // a suspect's middle chance is 2^-Halvings
}

var defaultScout = ScoutParameters{Conditions: 3, Halvings: 4}

func (p ScoutParameters) rules() []rule {
	return []rule{
		{"scout.conditions", p.Conditions >= 0 && p.Conditions < len(suspect{}), "from 0 to 3"},
		{"scout.halvings", p.Halvings >= 1 && p.Halvings <= 8, "from 1 to 8"},
	}
}

// How many candidates scout compares. Choices matter most until the program
// is covered, which takes about one test for every five blocks.
const (
	earlyCandidates = 16
	lateCandidates  = 4
	leastEarlyTests = 100
	blocksPerTest   = 5
)

// Sessions share a few lists of suspects, since making one takes longer than a session.
const (
	mostLists     = 64
	allListsWords = 6 << 20
)

func prepareScout(s Setting) Start {
	if s.Suite.Blocks == 0 {
		return ucb.Prepare(s)
	}
	p := newProfiles(s.Suite.Covers)
	for _, pool := range s.Suite.Pools {
		p.splitBy(pool.Tests)
	}
	t, parameters := newTraits(s.Suite, p), s.Parameters.Scout
	lists := make([]func() *suspectList, min(max(allListsWords/(t.profiles*parameters.suspectWords(t)), 1), mostLists))
	for i := range lists {
		// The lists do not follow the seed: sessions that shared a random list
		// would not be independent, and their intervals would be too narrow.
		lists[i] = sync.OnceValue(func() *suspectList { return parameters.imagine(t, stream.Key{}.For(Scout).Nth(i).Rand()) })
	}
	return func(_ *offline.Prior, key stream.Key) session.Chooser {
		return &scouting{
			profiles: p, suspectList: lists[key.For("suspects").Rand().IntN(len(lists))](),
			hidden: newHiddenFaults(parameters.suspectWords(t), parameters.Halvings), runs: make([]int32, t.profiles),
		}
	}
}

// scouting is scout in one session.
type scouting struct {
	*profiles
	*suspectList

	hidden hiddenFaults
	runs   []int32 // by profile
	run    int     // tests
	tried  int     // profiles
}

// Choose spreads with a chance equal to the share of profiles tried, and otherwise explores.
func (s *scouting) Choose(t *session.Tester) (session.Choice, error) {
	s.observe(t)
	switch {
	case s.run == t.Suite.Size:
		return session.Choice{}, session.ErrNoTest
	case t.Rand.IntN(len(s.tests)) < s.tried:
		return picked(s.spread(t))
	}
	return picked(unusedOf(s.tests[s.explore(t)], t))
}

func (s *scouting) observe(t *session.Tester) {
	for ; s.run < len(t.Order); s.run++ {
		profile := int(s.of[t.Order[s.run]])
		if s.runs[profile] == 0 {
			s.tried++
		}
		s.runs[profile]++
		s.hidden.run(s.reached.row(profile), t.Rand)
	}
}

// explore returns the untried profile, of a few, that would clear the most suspects.
func (s *scouting) explore(t *session.Tester) int {
	var drawn [earlyCandidates]int
	candidates := drawn[:]
	if s.run >= max(leastEarlyTests, t.Suite.Blocks/blocksPerTest) {
		candidates = drawn[:lateCandidates]
	}
	for i := 0; i < len(candidates); i += 2 {
		candidates[i], candidates[i+1] = s.reachingNewSuspect(t), s.untried(t)
	}
	best, most := 0, -1
	for _, profile := range candidates {
		if yield := s.hidden.yield(s.reached.row(profile)); yield > most {
			best, most = profile, yield
		}
	}
	return best
}

// reachingNewSuspect draws a profile that reaches a suspect that no test has reached.
// This finds the profiles that are too rare to be drawn by chance.
func (s *scouting) reachingNewSuspect(t *session.Tester) int {
	if suspect, ok := s.hidden.unreached(t.Rand); ok {
		if reaching := s.reaching.At(suspect); len(reaching) > 0 {
			return int(reaching[t.Rand.IntN(len(reaching))])
		}
	}
	return s.untried(t)
}

func (s *scouting) untried(t *session.Tester) int {
	for {
		if profile := t.Rand.IntN(len(s.tests)); s.runs[profile] == 0 {
			return profile
		}
	}
}

// spread returns the unused test, of a few, whose profile has been run least.
// Large profiles are drawn more often, and hold more that coverage cannot see.
func (s *scouting) spread(t *session.Tester) int32 {
	best := anyUnused(t)
	for range lateCandidates - 1 {
		if test := anyUnused(t); s.runs[s.of[test]] < s.runs[s.of[best]] {
			best = test
		}
	}
	return best
}

package strategy

import (
	"math/bits"
	"math/rand/v2"

	"onoff/datasets"
)

// Limits on a list of suspects.
const (
	leastSuspects    = 1536
	suspectsPerBlock = 2
	mostListBits     = 1 << 30 // profiles times suspects
	reachingKept     = 64      // for each suspect
	narrowingTries   = 30
)

// A suspectList is a list of imagined faults. Each lies in one block, and
// shows only in the tests that also meet a few conditions, each of which
// is to cover another block or to be in a pool.
type suspectList struct {
	suspects []suspect
	reaching datasets.Sets // by suspect, some of the profiles that reach it
	reached  bitMatrix     // by profile, the suspects that it reaches
}

// A suspect is the traits that a test needs to reach it: its block, then its
// conditions. The block fills the places of those that it lacks.
type suspect [4]int32

// traits holds, for each block and then each pool, the profiles that have it.
type traits struct {
	bitMatrix
	blocks, all int
}

func newTraits(suite *datasets.Suite, p *profiles) traits {
	t := traits{blocks: suite.Blocks, all: suite.Blocks + len(suite.Pools)}
	t.bitMatrix = newBitMatrix(t.all, len(p.tests))
	for profile := range p.tests {
		for _, block := range p.set(profile) {
			t.row(int(block)).add(profile)
		}
	}
	for i, pool := range suite.Pools {
		for _, test := range pool.Tests {
			t.row(suite.Blocks + i).add(int(p.of[test]))
		}
	}
	return t
}

// suspectWords returns the length of a list, in words.
func (m *faultModel) suspectWords() int {
	return wordsFor(max(min(suspectsPerBlock*m.blocks, mostListBits/len(m.tests)), leastSuspects))
}

// imagine draws a list, in which each block has suspects in proportion to its size.
func (m *faultModel) imagine(rng *rand.Rand) *suspectList {
	t, suspects := m.traits, make([]suspect, m.suspectWords()*wordBits)
	list := &suspectList{suspects: suspects}
	var reach sparseBitset
	var reaching []int32
	for i, site := range systematicSample(m.shares, len(suspects), rng) {
		suspects[i] = suspect{site, site, site, site}
		reach.set(t.row(int(site)))
		for condition := range min(1+i%max(m.Conditions, 1), m.Conditions) {
			if trait, ok := t.divide(reach, rng); ok {
				suspects[i][1+condition] = int32(trait)
				reach.keep(t.row(trait))
			}
		}
		reaching = reach.appendMembers(reaching[:0])
		list.reaching.Append(thin(reaching, reachingKept, rng))
	}
	list.tabulate(t, len(m.tests))
	return list
}

// systematicSample draws n indexes, each as often as its share says, give or take one.
func systematicSample(shares []float32, n int, rng *rand.Rand) []int32 {
	sample, order := make([]int32, n), rng.Perm(len(shares))
	point, sum := rng.Float64(), float64(shares[order[0]])
	for i := range sample {
		for len(order) > 1 && sum*float64(n) < point+float64(i) {
			order = order[1:]
			sum += float64(shares[order[0]])
		}
		sample[i] = int32(order[0])
	}
	return sample
}

// tabulate works out the suspects that each profile reaches, a word of profiles at a time.
func (l *suspectList) tabulate(t traits, profiles int) {
	l.reached = newBitMatrix(profiles, len(l.suspects))
	for word := range t.width {
		having := func(trait int32) uint64 { return t.words[int(trait)*t.width+word] }
		rows := bitset(l.reached.words[word*wordBits*l.reached.width:])
		for i, s := range l.suspects {
			for all := having(s[0]) & having(s[1]) & having(s[2]) & having(s[3]); all != 0; all &= all - 1 {
				rows.add(bits.TrailingZeros64(all)*len(l.suspects) + i)
			}
		}
	}
}

// divide draws a trait that some of the profiles have, but not all.
func (t traits) divide(profiles sparseBitset, rng *rand.Rand) (int, bool) {
	for range narrowingTries {
		if trait := rng.IntN(t.all); profiles.straddles(t.row(trait)) {
			return trait, true
		}
	}
	return 0, false
}

// thin keeps at most n of the values, in place: one from each of n equal stretches.
func thin(values []int32, n int, rng *rand.Rand) []int32 {
	if len(values) <= n {
		return values
	}
	for i := range n {
		from, to := i*len(values)/n, (i+1)*len(values)/n
		values[i] = values[from+rng.IntN(to-from)]
	}
	return values[:n]
}

// hiddenFaults holds the imagined faults that a session has not yet revealed.
// Each suspect stands for two. A test that reaches it always reveals the certain
// one, and the unlikely one with a chance of 2^-halvings.
type hiddenFaults struct {
	certain, unlikely bitset
	halvings          int
	unit              float64 // the yield of one unlikely fault
}

func newHiddenFaults(words int, halvings int) hiddenFaults {
	return hiddenFaults{fullBitset(words), fullBitset(words), halvings, 1 / float64(words*wordBits<<halvings)}
}

// yield returns the faults that a test is expected to reveal, over the number of suspects.
func (h *hiddenFaults) yield(reached bitset) float64 {
	certain, unlikely := h.certain[:len(reached)], h.unlikely[:len(reached)]
	certainFaults, unlikelyFaults := 0, 0
	for i, word := range reached {
		certainFaults += bits.OnesCount64(word & certain[i])
		unlikelyFaults += bits.OnesCount64(word & unlikely[i])
	}
	return float64(certainFaults<<h.halvings+unlikelyFaults) * h.unit
}

// run clears the faults that a test would have revealed.
func (h *hiddenFaults) run(reached bitset, rng *rand.Rand) {
	revealed := sparseBits(h.halvings, rng)
	for i, word := range reached {
		h.certain[i] &^= word
		// One draw, rotated, serves every word: each bit has the same chance.
		h.unlikely[i] &^= word & bits.RotateLeft64(revealed, i)
	}
}

// sparseBits returns a word whose bits are each set with a chance of 2^-halvings.
func sparseBits(halvings int, rng *rand.Rand) uint64 {
	word := ^uint64(0)
	for range halvings {
		word &= rng.Uint64()
	}
	return word
}

// unreached returns a suspect that no test has reached yet, if a short search finds one.
func (h *hiddenFaults) unreached(rng *rand.Rand) (int, bool) {
	const tries = 8
	for range tries {
		from := rng.IntN(len(h.certain) * wordBits)
		if word := h.certain[from/wordBits]; word != 0 {
			bit := (from + bits.TrailingZeros64(bits.RotateLeft64(word, -from))) % wordBits
			return from/wordBits*wordBits + bit, true
		}
	}
	return 0, false
}

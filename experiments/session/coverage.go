package session

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"onoff/datasets"
)

func prepareCoverage(suite *datasets.Suite) Technique {
	index := newCoverageIndex(suite)
	return Technique{Name: Coverage, newDrawer: func() drawer {
		words := (suite.Blocks + 63) / 64
		return &coverageDrawer{index: index, reachable: make([]uint64, words), uncovered: make([]uint64, words), pairsByWord: make([]int, words)}
	}}
}

// coverageDrawer draws uniformly from the unused tests that add a block to
// its current suite, and starts a new suite when there is none.
//
// It samples by rejection, so that a draw rarely has to list those tests.
type coverageDrawer struct {
	index       *coverageIndex
	reachable   []uint64 // blocks not yet known to have only used tests
	uncovered   []uint64 // reachable blocks that the current suite lacks
	pairs       int      // (block, test) pairs among the uncovered blocks
	pairsByWord []int    // the same, for each word of uncovered
	candidates  []int32
}

func (c *coverageDrawer) reset() {
	clear(c.uncovered)
	clear(c.pairsByWord)
	c.pairs = 0
	copy(c.reachable, c.index.allBlocks)
}

func (c *coverageDrawer) draw(used []bool, rng *rand.Rand) (int32, bool) {
	if test, ok := c.extend(used, rng); ok {
		return test, true
	}
	c.completeSuite()
	return c.extend(used, rng)
}

func (c *coverageDrawer) drawable(used []bool) []int32 {
	if c.listCandidates(used); len(c.candidates) == 0 {
		c.completeSuite()
		c.listCandidates(used)
	}
	return c.candidates
}

func (c *coverageDrawer) ran(test int32) {
	if c.firstUncovered(test) < 0 { // in a live session, whose tester has begun a new suite
		c.startSuite()
	}
	for _, w := range c.index.wordsOf(test) {
		if adds := c.uncovered[w.position] & w.blocks; adds != 0 {
			pairs := c.index.pairsIn(int(w.position), adds)
			c.pairs -= pairs
			c.pairsByWord[w.position] -= pairs
			c.uncovered[w.position] &^= adds
		}
	}
}

// completeSuite starts a new suite when no unused test covers what this one lacks.
func (c *coverageDrawer) completeSuite() {
	for i, blocks := range c.uncovered {
		c.reachable[i] &^= blocks
	}
	c.startSuite()
}

func (c *coverageDrawer) startSuite() {
	c.pairs = 0
	for i, blocks := range c.reachable {
		c.uncovered[i], c.pairsByWord[i] = blocks, c.index.pairsIn(i, blocks)
		c.pairs += c.pairsByWord[i]
	}
}

// extend draws a test that adds to the suite. It lists them all only when
// sampling has failed for about as long as that takes.
func (c *coverageDrawer) extend(used []bool, rng *rand.Rand) (int32, bool) {
	if c.pairs >= len(used) {
		// Most tests add something to a young suite.
		for range len(used) / 2 {
			if test := int32(rng.IntN(len(used))); !used[test] && c.firstUncovered(test) >= 0 {
				return test, true
			}
		}
	} else {
		// The suite lacks only rare blocks. A (block, test) pair is accepted only for the
		// test's first uncovered block, so that every test has one chance (Karp and Luby).
		for range c.pairs / 2 {
			if block, test := c.pair(rng.IntN(c.pairs)); !used[test] && c.firstUncovered(test) == block {
				return test, true
			}
		}
	}
	if c.listCandidates(used); len(c.candidates) == 0 {
		return 0, false
	}
	return c.candidates[rng.IntN(len(c.candidates))], true
}

// listCandidates lists the unused tests that add to the suite.
func (c *coverageDrawer) listCandidates(used []bool) {
	c.candidates = c.candidates[:0]
	if c.pairs >= len(used) {
		for test := range int32(len(used)) {
			if !used[test] && c.firstUncovered(test) >= 0 {
				c.candidates = append(c.candidates, test)
			}
		}
		return
	}
	for i, word := range c.uncovered {
		for ; word != 0; word &= word - 1 {
			block := i*64 + bits.TrailingZeros64(word)
			for _, test := range c.index.testsOf.At(block) {
				if !used[test] && c.firstUncovered(test) == block {
					c.candidates = append(c.candidates, test)
				}
			}
		}
	}
}

// pair returns the nth (block, test) pair among the uncovered blocks.
func (c *coverageDrawer) pair(n int) (block int, test int32) {
	i := 0
	for ; n >= c.pairsByWord[i]; i++ {
		n -= c.pairsByWord[i]
	}
	for word := c.uncovered[i]; ; word &= word - 1 {
		block = i*64 + bits.TrailingZeros64(word)
		size := c.index.sizes[block]
		if n < size {
			return block, c.index.testsOf.At(block)[n]
		}
		n -= size
	}
}

// firstUncovered returns the first block that the test would add, or -1.
func (c *coverageDrawer) firstUncovered(test int32) int {
	for _, w := range c.index.wordsOf(test) {
		if adds := w.blocks & c.uncovered[w.position]; adds != 0 {
			return int(w.position)*64 + bits.TrailingZeros64(adds)
		}
	}
	return -1
}

// A blockWord is a non-empty word of a test's bitset of blocks.
type blockWord struct {
	blocks   uint64
	position int32
}

// coverageIndex holds coverage by test and by block. It renumbers the blocks
// from the most covered to the least, which shortens the search in pair.
type coverageIndex struct {
	words     []blockWord
	firstWord []int32 // by test, with one more at the end
	testsOf   datasets.Sets
	sizes     []int // by block, how many tests cover it
	allBlocks []uint64
}

func newCoverageIndex(suite *datasets.Suite) *coverageIndex {
	counts, order := make([]int32, suite.Blocks), make([]int, suite.Blocks)
	for _, block := range suite.Covers.Members {
		counts[block]++
	}
	for block := range order {
		order[block] = block
	}
	slices.SortStableFunc(order, func(a, b int) int { return int(counts[b] - counts[a]) })

	x := &coverageIndex{firstWord: []int32{0}, allBlocks: make([]uint64, (suite.Blocks+63)/64)}
	x.words = make([]blockWord, 0, min(len(suite.Covers.Members), suite.Size*len(x.allBlocks)))
	x.testsOf = datasets.Sets{Offsets: []int32{0}, Members: make([]int32, len(suite.Covers.Members))}
	rank := make([]int, suite.Blocks)
	for r, block := range order {
		rank[block] = r
		x.sizes = append(x.sizes, int(counts[block]))
		x.allBlocks[r/64] |= 1 << (r % 64)
		x.testsOf.Offsets = append(x.testsOf.Offsets, x.testsOf.Offsets[r]+counts[block])
	}
	next, row := slices.Clone(x.testsOf.Offsets), make([]uint64, len(x.allBlocks))
	for test := range suite.Size {
		for _, block := range suite.Covers.At(test) {
			r := uint(rank[block])
			row[r/64] |= 1 << (r % 64)
			x.testsOf.Members[next[r]] = int32(test)
			next[r]++
		}
		x.appendTest(row)
		clear(row)
	}
	return x
}

func (x *coverageIndex) appendTest(row []uint64) {
	for position, blocks := range row {
		if blocks != 0 {
			x.words = append(x.words, blockWord{blocks, int32(position)})
		}
	}
	x.firstWord = append(x.firstWord, int32(len(x.words)))
}

func (x *coverageIndex) wordsOf(test int32) []blockWord {
	return x.words[x.firstWord[test]:x.firstWord[test+1]]
}

// pairsIn counts the (block, test) pairs of the blocks in one word of a bitset.
func (x *coverageIndex) pairsIn(position int, blocks uint64) int {
	pairs := 0
	for ; blocks != 0; blocks &= blocks - 1 {
		pairs += x.sizes[position*64+bits.TrailingZeros64(blocks)]
	}
	return pairs
}

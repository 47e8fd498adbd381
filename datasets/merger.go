package datasets

import (
	"slices"
	"sync"
)

// A merger is mergeBlocks for tests that come one at a time, in any order. It
// works in a goroutine of its own, and never holds the unmerged coverage.
type merger struct {
	partition *partition
	order     []int32 // the tests, as they came

	filling     coverBatch
	full, empty chan coverBatch
	working     sync.WaitGroup
}

type coverBatch struct {
	covers   [][]int32
	members  []int32 // that the covers are parts of
	elements int     // known so far
}

func startMerger() *merger {
	const batches = 4
	m := &merger{partition: newPartition(), full: make(chan coverBatch, batches), empty: make(chan coverBatch, batches)}
	for range batches - 1 {
		m.empty <- coverBatch{}
	}
	m.working.Go(func() {
		for batch := range m.full {
			for _, covered := range batch.covers {
				m.partition.refine(covered, batch.elements)
			}
			m.empty <- coverBatch{covers: batch.covers[:0], members: batch.members[:0]}
		}
	})
	return m
}

// add records that a test covers some of the elements known so far.
func (m *merger) add(test int32, covered []int32, known int) {
	const batchSize = 1 << 16
	b := &m.filling
	b.members = append(b.members, covered...)
	b.covers, b.elements = append(b.covers, b.members[len(b.members)-len(covered):]), known
	m.order = append(m.order, test)
	if len(b.members) >= batchSize {
		m.full <- *b
		*b = <-m.empty
	}
}

// finish must be called once, between add and blocks.
func (m *merger) finish() {
	m.full <- m.filling
	close(m.full)
	m.working.Wait()
}

// blocks returns what mergeBlocks would for a suite of that many tests.
func (m *merger) blocks(tests int, size func(element int32) int32) ([]int32, Sets) {
	sizes, asAdded := m.partition.blocks(size)
	if len(sizes) == 0 || len(m.order) == tests && slices.IsSorted(m.order) {
		return sizes, asAdded
	}
	covers := make([][]int32, tests)
	for i, test := range m.order {
		covers[test] = asAdded.At(i)
	}
	return mergeBlocks(covers, len(sizes), func(block int32) int32 { return sizes[block] })
}

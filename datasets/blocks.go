package datasets

import (
	"math"
	"math/bits"
	"slices"
)

// mergeBlocks groups the elements that exactly the same tests cover, and returns
// the sum of the sizes in each block and the blocks of each test. Blocks are
// ordered by the first test that tells them apart, so the result depends on
// neither the elements' names, nor their order, nor on earlier merging.
func mergeBlocks(covers [][]int32, elements int, size func(element int32) int32) (sizes []int32, blocks Sets) {
	if elements == 0 {
		return nil, Sets{}
	}
	p := newPartition()
	for _, covered := range covers {
		p.refine(covered, elements)
	}
	return p.blocks(size)
}

// A partition holds the classes of elements that no test has yet told apart.
// Class 0 holds those that none has covered, and heads the list of classes.
// Of each test it keeps only the classes, which are often far fewer than the elements.
type partition struct {
	elements []element
	classes  []class
	tests    []refinement
	pairs    int64   // of a test and an element
	touched  []int32 // the classes of the current test's elements
}

type element struct {
	class  int32
	seenBy int32 // the last test that covered it, from 1
}

type class struct {
	size, covered int32
	into          int32 // the class that its covered elements move to
	next          int32 // 0 ends the list
}

// A refinement is the classes that a test covered, and how many there then were in all.
type refinement struct {
	covered []int32
	classes int32
}

func newPartition() *partition {
	return &partition{classes: []class{{size: math.MaxInt32}}} // never wholly covered
}

// refine adds a test that covers some of the elements known so far. It splits
// each class of which the test covers only a part.
func (p *partition) refine(covered []int32, known int) {
	p.elements = append(p.elements, make([]element, known-len(p.elements))...)
	p.pairs += int64(len(covered))
	p.count(covered)
	before, kept := len(p.classes), make([]int32, len(p.touched))
	for i, c := range p.touched {
		old := &p.classes[c]
		part := old.covered
		old.into, old.covered = c, 0
		if part < old.size {
			split := class{size: part, into: int32(len(p.classes)), next: old.next}
			old.into, old.next, old.size = split.into, split.into, old.size-part
			p.classes = append(p.classes, split)
		}
		kept[i] = p.classes[c].into
	}
	if len(p.classes) > before {
		for _, e := range covered {
			p.elements[e].class = p.classes[p.elements[e].class].into
		}
	}
	p.tests = append(p.tests, refinement{kept, int32(len(p.classes))})
}

// count finds the classes that the next test touches, and how much of each it covers.
func (p *partition) count(covered []int32) {
	test, elements, classes := int32(len(p.tests)+1), p.elements, p.classes
	p.touched = p.touched[:0]
	for _, i := range covered {
		if e := &elements[i]; e.seenBy != test {
			e.seenBy = test
			if classes[e.class].covered++; classes[e.class].covered == 1 {
				p.touched = append(p.touched, e.class)
			}
		}
	}
}

// blocks numbers the covered classes from the end of their list, and returns
// their sizes and each test's numbers.
func (p *partition) blocks(size func(element int32) int32) ([]int32, Sets) {
	count := len(p.classes) - 1
	if count == 0 {
		return nil, Sets{}
	}
	blockOf, classOf := make([]int32, count+1), make([]int32, count)
	for c, block := p.classes[0].next, int32(count-1); c != 0; c, block = p.classes[c].next, block-1 {
		blockOf[c], classOf[block] = block, c
	}
	sizes := make([]int32, count)
	for i, e := range p.elements {
		if e.class != 0 {
			sizes[blockOf[e.class]] += size(int32(i))
		}
	}
	// Most subjects are stored merged, or shrink to a small part of their size.
	likely := p.pairs * int64(count) / int64(len(p.elements))
	sets := Sets{Offsets: make([]int32, 1, len(p.tests)+1), Members: make([]int32, 0, likely)}
	marks := make([]uint64, (count+63)/64)
	var set []int32
	for _, test := range p.tests {
		set = set[:0]
		for _, c := range test.covered {
			// The classes that later tests split from c follow it in the list.
			set = append(set, blockOf[c])
			for block := blockOf[c] - 1; block >= 0 && classOf[block] >= test.classes; block-- {
				set = append(set, block)
			}
		}
		sortDistinct(set, marks)
		sets.Append(set)
	}
	return sizes, sets
}

// sortDistinct sorts numbers that each have their own bit in marks.
// It finds marks clear and leaves them so. On dense coverage, the marks save
// about 30% of the time that a subject takes to read.
func sortDistinct(set []int32, marks []uint64) {
	if len(set)*16 < len(marks) {
		slices.Sort(set)
		return
	}
	for _, member := range set {
		marks[member>>6] |= 1 << (member & 63)
	}
	set = set[:0]
	for i, word := range marks {
		for ; word != 0; word &= word - 1 {
			set = append(set, int32(i<<6+bits.TrailingZeros64(word)))
		}
	}
	clear(marks)
}

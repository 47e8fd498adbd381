package strategy

import (
	"math/bits"
	"slices"
)

const wordBits = 64

// A bitset is a set of small numbers. Those that meet in one call have the same length.
type bitset []uint64

func wordsFor(members int) int { return (members + wordBits - 1) / wordBits }

// fullBitset returns a bitset of the given number of words, with every bit set.
func fullBitset(words int) bitset { return slices.Repeat(bitset{^uint64(0)}, words) }

func (b bitset) add(i int) { b[uint(i)/wordBits] |= 1 << (uint(i) % wordBits) }

func (b bitset) has(i int) bool { return b[uint(i)/wordBits]&(1<<(uint(i)%wordBits)) != 0 }

func (b bitset) size() int { return b.shared(b) }

// shared counts the members of both sets.
func (b bitset) shared(other bitset) int {
	n := 0
	other = other[:len(b)]
	for i, word := range b {
		n += bits.OnesCount64(word & other[i])
	}
	return n
}

// count returns how many of the numbers are members.
func (b bitset) count(numbers []int32) int {
	n := 0
	for _, i := range numbers {
		if b.has(int(i)) {
			n++
		}
	}
	return n
}

// A sparseBitset is the words of a bitset that are not 0.
type sparseBitset []placedWord

type placedWord struct {
	word  uint64
	place int
}

func (s *sparseBitset) set(b bitset) {
	words, n := slices.Grow((*s)[:0], len(b))[:len(b)], 0
	for place, word := range b {
		if words[n] = (placedWord{word, place}); word != 0 {
			n++
		}
	}
	*s = words[:n]
}

func (s *sparseBitset) keep(other bitset) {
	words, n := *s, 0
	for _, w := range words {
		w.word &= other[w.place]
		if words[n] = w; w.word != 0 {
			n++
		}
	}
	*s = words[:n]
}

// straddles reports whether s has members both in and outside the other set.
func (s sparseBitset) straddles(other bitset) bool {
	var in, out uint64
	for _, w := range s {
		in, out = in|w.word&other[w.place], out|w.word&^other[w.place]
		if in != 0 && out != 0 {
			return true
		}
	}
	return false
}

// appendMembers appends the members in ascending order.
func (s sparseBitset) appendMembers(members []int32) []int32 {
	for _, w := range s {
		for word := w.word; word != 0; word &= word - 1 {
			members = append(members, int32(w.place*wordBits+bits.TrailingZeros64(word)))
		}
	}
	return members
}

// A bitMatrix is a list of bitsets of one length.
type bitMatrix struct {
	words []uint64
	width int // in words
}

func newBitMatrix(rows, columns int) bitMatrix {
	return bitMatrix{words: make([]uint64, rows*wordsFor(columns)), width: wordsFor(columns)}
}

func (m bitMatrix) row(i int) bitset { return m.words[i*m.width:][:m.width] }

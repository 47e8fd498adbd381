package datasets

import (
	"errors"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"
)

func checkWords(t rapid.TB, lines []string) {
	var all names
	r := newWordReader(&all)
	for _, line := range lines {
		var got []string
		for _, number := range r.appendAll(nil, []byte(line)) {
			got = append(got, all.list[number])
		}
		if want := strings.FieldsFunc(line, func(c rune) bool { return c <= ' ' }); !slices.Equal(got, want) {
			t.Fatalf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestWordsAreWhatLiesBetweenSpaces(t *testing.T) {
	words := []string{"1", "01", "10", "!", "é", "abcdefg", "abcdefgh", "abcdefghi", " ", " ", " ", " ", "\t", "\x1f"}
	line := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(words), 0, 40), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) { checkWords(t, rapid.SliceOf(line).Draw(t, "lines")) })
}

func TestMoreWordsThanSlots(t *testing.T) {
	var line strings.Builder
	for word := range 3 << slotBits {
		line.WriteString(strconv.Itoa(word) + " ")
	}
	checkWords(t, []string{line.String(), line.String()})
}

func TestTestsMergeAlikeInAnyOrder(t *testing.T) {
	const tests, elements = 3000, 400 // several batches
	rng, covers := rand.New(rand.NewPCG(1, 2)), make([][]int32, tests)
	for test := range covers {
		for range 60 {
			pair := 2 * rng.Int32N(min(1+int32(test), elements/2))
			covers[test] = append(covers[test], pair, pair+1)
		}
	}
	wantBlocks, want := mergeBlocks(covers, elements, new(Builder).elementSize)
	shuffled := rng.Perm(tests)
	for _, order := range [][]int{shuffled, slices.Sorted(slices.Values(shuffled))} {
		m := startMerger()
		for _, test := range order {
			m.add(int32(test), covers[test], elements)
		}
		m.finish()
		if blocks, got := m.blocks(tests, new(Builder).elementSize); !slices.Equal(blocks, wantBlocks) || !reflect.DeepEqual(got, want) {
			t.Errorf("from test %d on: %d blocks, want %d, or other sets", order[0], blocks, wantBlocks)
		}
	}
}

func TestReadingAheadKeepsTextAndError(t *testing.T) {
	text, broken := strings.Repeat("t1 a b\n", 100_000), errors.New("broken")
	ahead, stop := readAhead(io.MultiReader(strings.NewReader(text), iotest.ErrReader(broken)))
	defer stop()
	if got, err := io.ReadAll(ahead); string(got) != text || !errors.Is(err, broken) {
		t.Errorf("read %d of %d bytes, then %v", len(got), len(text), err)
	}
}

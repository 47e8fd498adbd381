package datasets

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestWordsAreWhatLiesBetweenSpaces(t *testing.T) {
	_, suite, err := ReadSuite(folderOf(texts{coverageFile: "t1 a\u00a0b  ab\t1,2\nt2 a b\nt3 a bb e\u0301\nt4 \u00e9 bb\n"}), "suite")
	want := Suite{Size: 4, Blocks: 4, BlockSizes: []int32{1, 1, 2, 2}, Covers: Sets{[]int32{0, 3, 5, 7, 8}, []int32{0, 1, 2, 0, 1, 0, 3, 3}}}
	if err != nil || !reflect.DeepEqual(suite, want) {
		t.Errorf("got %+v, %v", suite, err)
	}
}

func TestListsWithCommasAreRefused(t *testing.T) {
	for _, text := range []string{"t0 a\nt1 a,b,c\n", "t0 a\nt1 a, b, c\n", "t0 a\nt1,a,b\n", "t0\nt1\ta;b\n"} {
		if _, _, err := ReadSuite(folderOf(texts{coverageFile: text}), ""); err == nil || !strings.HasPrefix(err.Error(), "coverage.txt:2: the line seems to be a list") {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestTestsMergeAlikeInAnyOrder(t *testing.T) {
	const tests, elements = 300, 400
	rng, covers := rand.New(rand.NewPCG(1, 2)), make([][]int32, tests)
	for test := range covers {
		for range 60 {
			pair := 2 * rng.Int32N(min(1+int32(test), elements/2))
			covers[test] = append(covers[test], pair, pair+1)
		}
	}
	wantSizes, want := mergeBlocks(covers, elements, new(Builder).elementSize)
	shuffled := rng.Perm(tests)
	for _, order := range [][]int{shuffled, slices.Sorted(slices.Values(shuffled))} {
		ids, lines := "test\n", ""
		for i, test := range order {
			ids += fmt.Sprintln("t", i)
			lines += fmt.Sprintln("t", test, strings.Trim(fmt.Sprint(covers[test]), "[]"))
		}
		_, got, err := ReadSuite(folderOf(texts{poolsFile: ids, coverageFile: lines}), "")
		if err != nil || !slices.Equal(got.BlockSizes, wantSizes) || !reflect.DeepEqual(got.Covers, want) {
			t.Errorf("from test %d on: %d blocks, want %d, or other sets (%v)", order[0], got.Blocks, len(wantSizes), err)
		}
	}
}

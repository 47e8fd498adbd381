package frames

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"onoff/experiments/melba/partition"
	"onoff/internal/input"
)

func space(t *testing.T, text string) *Space {
	t.Helper()
	spec, err := partition.ParseSpec("spec", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	s, err := NewSpace(spec)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestConstraints(t *testing.T) {
	s := space(t, `
A:
  a1. [property P]
  a2.
  a3. [single] [if P] [property Never]
B:
  b1. [if P] [property Q] [else] [error]
  b2. [if Never]
C:
  c1. [if Q] [single] [else] [property R]
  c2. [if Q]
D:
  d1. [if R]
`)
	table := s.Table()
	got := fmt.Sprint(table.Texts("frame_kind"), table.Texts("frame_key")[3:], table.Texts("B"))
	if want := "[single error single normal normal] [1.1.2.0. 2.0.1.1.] [N/A b1 N/A b1 N/A]"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestCountingDoesNotBuildTheFrames(t *testing.T) {
	var setters, readers string
	for i := range 50 {
		setters += fmt.Sprintf("S%d:\non. [property p%d]\noff.\n", i, i)
		readers += fmt.Sprintf("R%d:\nx. [if p%d]\ny. [if p%d]\n", i, i, i)
	}
	if got := space(t, setters+readers).Count().String(); got != "717897987691852588770249" { // 3^50
		t.Errorf("counted %s", got)
	}
}

// randomSpec has three choices in each of five categories.
func randomSpec(rng *rand.Rand) string {
	text := ""
	for c := range 5 {
		text += fmt.Sprintf("[[category]]\nname = 'c%d'\nchoices = [\n", c)
		for i := range 3 {
			selector := ""
			if c > 0 && rng.IntN(2) == 0 {
				selector = fmt.Sprintf("p%d %s !p%d", rng.IntN(3), []string{"&&", "||"}[rng.IntN(2)], rng.IntN(3))
			}
			sets := []int{i, rng.IntN(6)}[min(c, 1)]
			text += fmt.Sprintf("{ name = 'x%d', if = '%s', properties = ['p%d'], error = %v },\n", i, selector, sets, rng.IntN(8) == 0)
		}
		text += "]\n"
	}
	for range rng.IntN(6) {
		c := rng.Perm(5)
		text += fmt.Sprintf("[[exclude]]\nchoices = { c%d = 'x%d', c%d = 'x%d' }\n", c[0], rng.IntN(3), c[1], rng.IntN(3))
	}
	return text
}

func hasAll(frame []int, combination partition.Combination) bool {
	return !slices.ContainsFunc(combination, func(p partition.Pair) bool { return frame[p.Category] != p.Choice })
}

// isFrame is the definition, applied to one tuple.
func isFrame(spec *partition.Spec, tuple []int) bool {
	set := map[int]bool{}
	for c, category := range spec.Categories {
		var open []int
		for i, choice := range category.Choices {
			if choice.Then.Mark == "" && (choice.If == nil || choice.If.Holds(func(p int) bool { return set[p] })) {
				open = append(open, i)
			}
		}
		if slices.Contains(open, tuple[c]) {
			set[category.Choices[tuple[c]].Then.Sets[0]] = true
		} else if open != nil || tuple[c] != len(category.Choices) {
			return false
		}
	}
	return !slices.ContainsFunc(spec.Exclusions, func(e partition.Combination) bool { return hasAll(tuple, e) })
}

func TestAgainstBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		text := randomSpec(rng)
		s := space(t, text)
		var got, want [][]int
		for n := range 1 << 10 {
			if tuple := []int{n >> 8, n >> 6 & 3, n >> 4 & 3, n >> 2 & 3, n & 3}; isFrame(s.spec, tuple) {
				want = append(want, tuple)
			}
		}
		for frame := range s.Combined() {
			got = append(got, slices.Clone(frame))
		}
		if !slices.EqualFunc(got, want, slices.Equal) || s.Count().Int64() != int64(len(want)+len(Singles(s.spec))) {
			t.Fatalf("%s\ncounted %d, listed %v\nwant %v", text, s.Count(), got, want)
		}
		for i := 0; i < 20 && want != nil; i++ {
			c := rng.Perm(5)
			pairs := partition.Combination{{Category: c[0], Choice: rng.IntN(3)}, {Category: c[1], Choice: rng.IntN(3)}}
			if s.Allows(pairs) != slices.ContainsFunc(want, func(frame []int) bool { return hasAll(frame, pairs) }) {
				t.Fatalf("%s\nwrong about %v", text, pairs)
			}
		}
	}
}

const samples = "../../../../shared/formats"

func sample(t *testing.T, path string) string {
	t.Helper()
	if _, err := os.Stat(samples); err != nil {
		t.Skip("other people's specifications are not in ../shared/formats")
	}
	text, err := input.ReadFile(filepath.Join(samples, path))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r", "")
}

func TestPublishedFrames(t *testing.T) {
	for _, frames := range []string{"course-encode-a.frames", "course-encode-b.frames", "course-replace-a.frames", "course-replace-b.frames",
		"grep2.frames.gz", "grep3.frames", "grep4.frames", "siena.frames", "split.frames"} {
		name, _, _ := strings.Cut(frames, ".")
		var got strings.Builder
		if err := space(t, sample(t, "tsl/"+name+".spec")).WriteText(&got); err != nil || got.String() != sample(t, "tsl/"+frames) {
			t.Errorf("%s is not the generator's text (%v)", name, err)
		}
	}
}

// The counts are the TSL generator's.
func TestPublishedCounts(t *testing.T) {
	for path, want := range map[string]int64{"tsl/example.spec": 567, "tsl/grep1.spec": 7776, "sir/flex/v0.tsl": 525, "sir/flex/v2.tsl": 103,
		"sir/grep/v0_1.tsl": 473, "sir/grep/v0_2.tsl": 140, "sir/make/v0_1.tsl": 795, "sir/make/v0_2.tsl": 2} {
		if got := space(t, sample(t, path)).Count().Int64(); got != want {
			t.Errorf("%s has %d frames, want %d", path, got, want)
		}
	}
}

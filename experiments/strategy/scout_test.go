package strategy

import (
	"math"
	"slices"
	"testing"

	"onoff/experiments/stream"
)

func TestProfilesGroupTestsThatLookAlike(t *testing.T) {
	forSmallSubjects(t, func(t *testing.T, target *target) {
		suite := target.Setting.Suite
		p, pool := newProfiles(suite.Covers), suite.Pools[0].Tests
		p.splitBy(pool)
		for a := range int32(suite.Size) {
			for b := range int32(suite.Size) {
				alike := slices.Equal(suite.Covers.At(int(a)), suite.Covers.At(int(b))) && slices.Contains(pool, a) == slices.Contains(pool, b)
				if (p.of[a] == p.of[b]) != alike || slices.Contains(p.tests[p.of[a]], b) != alike {
					t.Fatalf("tests %d and %d: alike is %v, but their profiles are %d and %d", a, b, alike, p.of[a], p.of[b])
				}
			}
		}
	})
}

func TestHiddenFaultsAreRevealedAtTheirChances(t *testing.T) {
	const words, runs, trials = 4, 8, 2000
	reached, rng, mean := fullBitset(words), stream.Seed(1).Rand(), 0.0
	for range trials {
		d := newHiddenFaults(words, 3)
		for range runs {
			d.run(reached, rng)
		}
		mean += float64(d.yield(reached)) / (words * wordBits * trials)
	}
	if want := 8*math.Pow(7.0/8, runs) + math.Pow(63.0/64, runs); math.Abs(mean-want) > 0.05 {
		t.Errorf("yield of a suspect = %.3f, want %.3f", mean, want)
	}
}

func TestScoutSeeksOutRareCombinations(t *testing.T) {
	// Blocks 0 and 1 are common, but only one test of 2,000 covers both.
	rng := stream.Seed(1).Rand()
	covers := func(test, block int) bool {
		return block < 2 && (test == 777 || test%2 == block) || block >= 2 && rng.IntN(2) == 0
	}
	target := newTarget(t, madeUp(2000, 14, 1, covers, func(test, _ int) bool { return test == 777 }), 40)
	if found := target.meanCurve(scout.Prepare(target.Setting), stream.Seed(1), 100)[39]; found < 0.9 {
		t.Errorf("found in %.2f of sessions; chance alone gives 0.02", found)
	}
}

func TestScoutFindsOnOffsFaultsSooner(t *testing.T) {
	// On tcas coverage says little, and scout must at least keep up.
	for name, least := range map[string]float64{"printtokens": 4, "tcas": 1} {
		target, key := bundledTarget(t, name), stream.Seed(1)
		reference := target.meanCurve(onOff.Prepare(target.Setting), key, 500)
		testsNeeded := func(curve []float64) float64 {
			steps, _ := slices.BinarySearch(curve, reference[len(reference)-1])
			return float64(steps + 1)
		}
		if saving := testsNeeded(reference) / testsNeeded(target.meanCurve(scout.Prepare(target.Setting), key, 500)); saving < least {
			t.Errorf("%s: saving %.2f, want %v", name, saving, least)
		}
	}
}

package onoff

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"onoff/experiments/benchmark"
	"onoff/experiments/strategy"
	"onoff/experiments/verdict"
)

// How far a value may be from the paper's and still reproduce it.
const (
	balanceTolerance = 10
	alphaTolerance   = 0.1
	gapToFull        = 1
)

func claim(text, paper, measured string, judged verdict.Verdict) verdict.Claim {
	return verdict.Claim{Claim: text, Paper: paper, Measured: measured, Verdict: judged}
}

// onlineClaims judges section IV's claims about strategies on each target,
// as far as the strategies concerned were run.
func (a *analysis) onlineClaims(r reading) verdict.Claims {
	var claims verdict.Claims
	paper := a.paper
	for _, target := range r.Targets {
		if a.untestable(r.Repetitions, target) != "" {
			continue
		}
		t := target.Outcomes(a.c)
		first := len(claims)
		if onOff, ok := t.Of(strategy.OnOff); ok {
			if alpha := onOff.Mean("alpha"); t.Name == paper.Target && paper.Alpha > 0 && len(t.History) > 0 && !math.IsNaN(alpha) {
				claims = append(claims, claim(
					"The weight α that on-off gives to history", fmt.Sprint("around ", paper.Alpha), verdict.Decimal(alpha, 2)+" on average over the session",
					verdict.Near(alpha, paper.Alpha, alphaTolerance),
				))
			}
			for _, other := range t.All {
				claims = append(claims, claimsAgainst(t, onOff, other)...)
			}
		}
		if t.Name == paper.Target {
			claims = append(claims, bestTechniqueClaim(t, paper.BestTechnique)...)
		}
		for i := first; i < len(claims); i++ {
			if t.Name != paper.Target {
				// The paper did not study this subject: the row says whether its finding carries over.
				claims[i].Paper = "found the like, on its own subject and techniques"
			}
			if t.Name != paper.Target || len(r.Targets) > 1 {
				claims[i].Claim = "On " + t.Name + ", " + strings.ToLower(claims[i].Claim[:1]) + claims[i].Claim[1:]
			}
		}
	}
	return claims
}

// untestable says why no claim about strategies can be judged on the target, or returns "".
func (a *analysis) untestable(repetitions int, t benchmark.Target) string {
	switch {
	case repetitions < 2:
		return "one repetition gives no interval"
	case len(t.Subject.Data.Get(a.c).Reveals.Members) == 0:
		return "no test reveals a fault"
	case len(t.Techniques) < 2:
		return "with one technique there is nothing to combine"
	}
	return ""
}

// claimsAgainst returns what the paper says of On-Off and one other strategy.
func claimsAgainst(t benchmark.Outcomes, onOff, other benchmark.Outcome) verdict.Claims {
	switch {
	case other.Name == strategy.Full:
		gap := other.Faults() - onOff.Faults()
		return verdict.Claims{
			beats(t, other, onOff, fmt.Sprintf("full, with %d times the budget, beats on-off", len(t.Techniques)), "by one fault"),
			claim("on-off ends within one fault of full", "one fault behind", behind(gap), verdict.AtMost(gap, gapToFull)),
		}
	case other.Name == strategy.PureOnline:
		return verdict.Claims{beats(t, onOff, other, "on-off beats "+other.Name, "more faults"), saturationClaim(t, onOff, other)}
	case other.Kind == strategy.OneTechnique, other.Name == strategy.AllRan, other.Name == strategy.PureOffline:
		return verdict.Claims{beats(t, onOff, other, "on-off beats "+other.Name, "more faults")}
	}
	return nil
}

func beats(t benchmark.Outcomes, a, b benchmark.Outcome, text, paper string) verdict.Claim {
	faults, curve := t.Subtract(a, b, benchmark.Faults), t.Subtract(a, b, benchmark.Area)
	measured := fmt.Sprintf("%s vs %s faults: %s, A12 %s; area %s",
		verdict.Decimal(a.Faults(), 2), verdict.Decimal(b.Faults(), 2), verdict.Signed(faults), verdict.Decimal(faults.A12, 2), verdict.Signed(curve))
	return claim(text, paper, measured, verdict.BeatsOverSession(faults, curve))
}

// saturationClaim reads "saturates" as: On-Off beats it in the faults found late in the session.
func saturationClaim(t benchmark.Outcomes, onOff, pure benchmark.Outcome) verdict.Claim {
	late := t.Subtract(onOff, pure, "late_faults")
	alone := 0
	for _, left := range pure.Sessions.Numbers("techniques_left") {
		if left == 1 {
			alone++
		}
	}
	measured := fmt.Sprintf("%s late faults to on-off's %s: %s, A12 %s; one technique left in %.0f%% of sessions",
		verdict.Decimal(pure.Mean("late_faults"), 2), verdict.Decimal(onOff.Mean("late_faults"), 2), verdict.Signed(late), verdict.Decimal(late.A12, 2),
		100*float64(alone)/float64(pure.Sessions.Len()))
	return claim(
		fmt.Sprintf("pure-online saturates: after %.0f%% of the budget it finds less than on-off", 100*earlyShare),
		"saturated, one technique left", measured, verdict.Beats(late),
	)
}

func bestTechniqueClaim(t benchmark.Outcomes, paper string) verdict.Claims {
	singles := slices.DeleteFunc(slices.Clone(t.All), func(r benchmark.Outcome) bool { return r.Kind != strategy.OneTechnique })
	slices.SortStableFunc(singles, func(a, b benchmark.Outcome) int { return cmp.Compare(b.Faults(), a.Faults()) })
	var ranking ranking
	for _, r := range singles {
		ranking.add(r.Name, verdict.Decimal(r.Faults(), 2))
	}
	if len(singles) < 2 || !slices.Contains(ranking.names, paper) {
		return nil
	}
	return verdict.Claims{claim("The best single technique", paper, ranking.text, verdict.Chose(ranking.names[0], paper))}
}

// A ranking is names in order, and the same for readers, each with its value.
type ranking struct {
	names []string
	text  string
}

func (r *ranking) add(name, value string) {
	if r.text != "" {
		r.text += ", "
	}
	r.names, r.text = append(r.names, name), r.text+name+" "+value
}

func behind(gap float64) string {
	if gap < 0 {
		return verdict.Decimal(-gap, 2) + " ahead"
	}
	return verdict.Decimal(gap, 2) + " behind"
}

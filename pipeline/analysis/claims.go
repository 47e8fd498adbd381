package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"onoff/experiments/strategy"
	"onoff/experiments/trial"
	"onoff/experiments/verdict"
	"onoff/figures/results"
	"onoff/pipeline/config"
)

// How far a value may be from the paper's and still reproduce it.
const (
	balanceTolerance = 10
	alphaTolerance   = 0.1
	gapToFull        = 1
)

type claim struct {
	claim, paper, measured string
	verdict                verdict.Verdict
}

func (s *Study) claimsTable() *results.Table {
	t := results.New("claims", results.Text("claim"), results.Text("paper"), results.Text("measured"), results.Text("verdict"))
	for _, c := range slices.Concat(s.offlineClaims(), s.base().onlineClaims(s.paper())) {
		t.Row().Text(c.claim).Text(c.paper).Text(c.measured).Text(string(c.verdict))
	}
	return t
}

// onlineClaims judges section IV's claims about strategies on each target,
// as far as the strategies concerned were run.
func (e Experiment) onlineClaims(paper config.Paper) []claim {
	var claims []claim
	for _, t := range e.Targets {
		if e.untestable(t) != "" {
			continue
		}
		first := len(claims)
		if onOff, ok := t.run(strategy.OnOff); ok {
			if alpha := onOff.Mean("alpha"); t.Name == paper.Target && paper.Alpha > 0 && len(t.History) > 0 && !math.IsNaN(alpha) {
				claims = append(claims, claim{
					"The weight α that on-off gives to history", fmt.Sprint("around ", paper.Alpha), decimal(alpha, 2) + " on average over the session",
					verdict.Near(alpha, paper.Alpha, alphaTolerance),
				})
			}
			for _, other := range t.Runs {
				claims = append(claims, e.claimsAgainst(t, onOff, other)...)
			}
		}
		if t.Name == paper.Target {
			claims = append(claims, t.bestTechniqueClaim(paper.BestTechnique)...)
		}
		for i := first; i < len(claims); i++ {
			if t.Name != paper.Target {
				// The paper did not study this subject: the row says whether its finding carries over.
				claims[i].paper = "found the like, on its own subject and techniques"
			}
			if t.Name != paper.Target || len(e.Targets) > 1 {
				claims[i].claim = "On " + t.Name + ", " + strings.ToLower(claims[i].claim[:1]) + claims[i].claim[1:]
			}
		}
	}
	return claims
}

// untestable says why no claim about strategies can be judged on the target, or returns "".
func (e Experiment) untestable(t *Target) string {
	switch {
	case e.Config.Repetitions < 2:
		return "one repetition gives no interval"
	case len(t.Reveals.Members) == 0:
		return "no test reveals a fault"
	case len(t.Techniques) < 2:
		return "with one technique there is nothing to combine"
	}
	return ""
}

// claimsAgainst returns what the paper says of On-Off and one other strategy.
func (e Experiment) claimsAgainst(t *Target, onOff, other Run) []claim {
	switch {
	case other.Name == strategy.Full:
		gap := other.Faults() - onOff.Faults()
		return []claim{
			e.beats(t, other, onOff, fmt.Sprintf("full, with %d times the budget, beats on-off", len(t.Techniques)), "by one fault"),
			{"on-off ends within one fault of full", "one fault behind", behind(gap), verdict.AtMost(gap, gapToFull)},
		}
	case other.Name == strategy.PureOnline:
		return []claim{e.beats(t, onOff, other, "on-off beats "+other.Name, "more faults"), e.saturationClaim(t, onOff, other)}
	case other.Kind == strategy.OneTechnique, other.Name == strategy.AllRan, other.Name == strategy.PureOffline:
		return []claim{e.beats(t, onOff, other, "on-off beats "+other.Name, "more faults")}
	}
	return nil
}

func (e Experiment) beats(t *Target, a, b Run, text, paper string) claim {
	faults, curve := e.less(t, a, b, finalFaults), e.less(t, a, b, area)
	measured := fmt.Sprintf("%s vs %s faults: %s, A12 %s; area %s",
		decimal(a.Faults(), 2), decimal(b.Faults(), 2), signed(faults), decimal(faults.A12, 2), signed(curve))
	return claim{text, paper, measured, verdict.Beats(faults.Low, faults.A12, curve.Low)}
}

// saturationClaim reads "saturates" as: On-Off beats it in the faults found late in the session.
func (e Experiment) saturationClaim(t *Target, onOff, pure Run) claim {
	late := e.less(t, onOff, pure, lateFaults)
	alone := 0
	for _, left := range pure.Sessions.Numbers("techniques_left") {
		if left == 1 {
			alone++
		}
	}
	measured := fmt.Sprintf("%s late faults to on-off's %s: %s, A12 %s; one technique left in %.0f%% of sessions",
		decimal(pure.Mean(lateFaults), 2), decimal(onOff.Mean(lateFaults), 2), signed(late), decimal(late.A12, 2),
		100*float64(alone)/float64(pure.Sessions.Len()))
	return claim{
		fmt.Sprintf("pure-online saturates: after %.0f%% of the budget it finds less than on-off", 100*trial.EarlyShare),
		"saturated, one technique left", measured, verdict.Beats(late.Low, late.A12, math.NaN()),
	}
}

func (t *Target) bestTechniqueClaim(paper string) []claim {
	singles := slices.DeleteFunc(slices.Clone(t.Runs), func(r Run) bool { return r.Kind != strategy.OneTechnique })
	slices.SortStableFunc(singles, func(a, b Run) int { return cmp.Compare(b.Faults(), a.Faults()) })
	var ranking ranking
	for _, r := range singles {
		ranking.add(r.Name, decimal(r.Faults(), 2))
	}
	if len(singles) < 2 || !slices.Contains(ranking.names, paper) {
		return nil
	}
	return []claim{{"The best single technique", paper, ranking.text, verdict.Ranked(ranking.names, paper)}}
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

func decimal(value float64, decimals int) string {
	if math.IsNaN(value) {
		return "undefined"
	}
	return strconv.FormatFloat(value, 'f', decimals, 64)
}

func behind(gap float64) string {
	if gap < 0 {
		return decimal(-gap, 2) + " ahead"
	}
	return decimal(gap, 2) + " behind"
}

func signed(d trial.Difference) string {
	return fmt.Sprintf("%+.2f [%.2f, %.2f]", d.Mean, d.Low, d.High)
}

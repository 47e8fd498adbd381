package onoff

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"onoff/datasets"
	"onoff/experiments/benchmark"
	"onoff/experiments/session"
	"onoff/experiments/strategy"
	"onoff/experiments/trial"
	"onoff/experiments/verdict"
	"onoff/figures/results"
)

// How far a value may be from the paper's and still reproduce it. Twice as far is partly.
const (
	balanceTolerance = 10
	alphaTolerance   = 0.1
	// allocationTolerance is a share of the first iteration's tests. Equal shares,
	// which need no learning, are 0.19 from the paper's, and so fail.
	allocationTolerance = 0.05
)

// leastSubjects is the number of targets from which claims are judged over all of them, and not on each.
const leastSubjects = 6

// A judgement is what one reading makes of the claims about strategies.
type judgement struct {
	claims   verdict.Claims
	untested []verdict.Untested
}

func (j *judgement) add(claim, paper, measured string, judged verdict.Verdict, evidence ...string) {
	j.claims = append(j.claims, verdict.Claim{Claim: claim, Paper: paper, Measured: measured, Verdict: judged, Evidence: evidence})
}

func (j *judgement) skip(claim, reason string) {
	j.untested = append(j.untested, verdict.Untested{Claim: claim, Reason: "Not judged: " + reason + "."})
}

// evidenceOf returns what a reading's claims are judged on: the paper's own target
// if it is there, and then either all targets together or each of the others.
func (a *analysis) evidenceOf(r reading, means *results.Table) (all []evidence) {
	together := len(r.Targets) >= leastSubjects
	var techniques []string
	for _, t := range r.Targets {
		for _, run := range t.Runs {
			if run.Kind == strategy.OneTechnique && !slices.Contains(techniques, run.Name) {
				techniques = append(techniques, run.Name)
			}
		}
		if together && t.Name != a.paper.Target {
			continue
		}
		sessions, own := t.Outcomes(a.c), means.Where("subject", t.Name)
		e := evidence{name: t.Name, overall: benchmark.NewOverall(own, own.Texts("strategy")), sessions: &sessions, oneFault: 1}
		e.margin, e.techniques = a.Margin, slices.DeleteFunc(slices.Clone(techniques), func(name string) bool { return !e.ran(name) })
		if all = append(all, e); t.Name == a.paper.Target {
			slices.Reverse(all)
			slices.Reverse(all[1:])
		}
	}
	if together {
		all = append(all, evidence{
			name: fmt.Sprintf("%d subjects", len(r.Targets)), overall: benchmark.NewOverall(means, means.Distinct("strategy")),
			techniques: techniques, margin: a.Margin, oneFault: 100. / paperFaults,
		})
	}
	return all
}

// paperFaults is how many faults the paper's target has. Over other subjects, its one fault is that share.
const paperFaults = 33

// judge gives the verdicts on section IV's claims about strategies, as far as those were run.
func (a *analysis) judge(r reading, evidence []evidence, online results.Set) (all judgement) {
	for _, e := range evidence {
		j := a.judgeOn(r, e, online)
		if e.name != a.paper.Target || len(r.Targets) > 1 {
			for i := range j.claims {
				j.claims[i].Claim = e.prefix(j.claims[i].Claim)
			}
			for i := range j.untested {
				j.untested[i].Claim = e.prefix(j.untested[i].Claim)
			}
		}
		for i := range j.claims {
			if j.claims[i].Caveats = slices.Concat([]string{oneSession}, a.paper.Caveats.Strategies); e.name != a.paper.Target {
				j.claims[i].Paper += ", on its own subject and techniques"
				j.claims[i].Caveats[0] = "The paper did not study this case, so the verdict says only whether its finding carries over."
			}
		}
		all.claims, all.untested = append(all.claims, j.claims...), append(all.untested, j.untested...)
	}
	return all
}

const oneSession = "The paper shows only one session of each strategy, so its result may be chance."

func (e evidence) prefix(claim string) string {
	where := "On "
	if e.sessions == nil {
		where = "Over "
	}
	return where + e.name + ", " + strings.ToLower(claim[:1]) + claim[1:]
}

// cannotJudge says why no claim about strategies can be judged, or returns "".
func cannotJudge(r reading, e evidence) string {
	switch {
	case e.sessions == nil:
		return ""
	case r.Repetitions < 2:
		return "one repetition gives no interval"
	case len(e.sessions.Revealed) == 0:
		return "no test reveals a fault"
	case len(e.sessions.Techniques) < 2:
		return "with one technique there is nothing to combine"
	}
	return ""
}

func (a *analysis) judgeOn(r reading, e evidence, online results.Set) (j judgement) {
	if reason := cannotJudge(r, e); reason != "" {
		j.skip("Every claim about strategies", reason)
		return j
	}
	onOff := strategy.OnOff
	for _, technique := range e.techniques {
		j.beats(e, onOff, technique, "more faults", "fig4-techniques")
	}
	j.beats(e, onOff, strategy.AllRan, "more faults", "fig5-combinations")
	j.againstFull(e)
	j.beats(e, onOff, strategy.PureOnline, "more faults", "fig7-pure")
	j.beats(e, onOff, strategy.PureOffline, "more faults", "fig7-pure")
	j.beats(e, strategy.PureOnline, strategy.PureOffline, "more faults", "fig7-pure")
	j.late(e)
	if e.name == a.paper.Target {
		j.bestTechnique(e, a.paper.BestTechnique)
	}
	if a.paper.Alpha > 0 && e.ran(onOff) && (e.sessions == nil || e.name == a.paper.Target && len(e.sessions.History) > 0) {
		if alpha := e.mean(onOff, trial.Alpha); len(a.History) > 0 && !math.IsNaN(alpha) {
			j.add(alphaClaim, fmt.Sprint("around ", a.paper.Alpha), verdict.Decimal(alpha, 2), verdict.Near(alpha, a.paper.Alpha, alphaTolerance), "fig3-alpha", "alpha")
		}
	}
	if e.name == a.paper.Target && len(e.sessions.History) > 0 {
		j.firstAllocation(online.Table("allocation").Where("subject", e.name).Where("strategy", onOff), a.paper.FirstTests)
	}
	return j
}

// links returns the figure that shows a claim, and the tables behind it.
func (e evidence) links(figure string) []string {
	if e.sessions == nil {
		return []string{"overall", "overall_comparisons"}
	}
	return []string{figure, "comparisons"}
}

func (j *judgement) beats(e evidence, a, b, paper, figure string) {
	if e.ran(a, b) {
		final, area := e.contest(a, b, trial.Faults), e.contest(a, b, trial.Area)
		j.add(a+" beats "+b, paper, final.words("faults")+"; area "+verdict.Signed(area.Difference), verdict.BeatsOverSession(final.Difference, area.Difference), e.links(figure)...)
	}
}

func (j *judgement) againstFull(e evidence) {
	const near = "on-off ends within one fault of full"
	if !e.ran(strategy.OnOff, strategy.Full) {
		return
	}
	// Within two faults is partly, so the claim can fail only if a larger gap is possible.
	switch s := e.sessions; {
	case s != nil && len(s.Revealed) <= 2:
		j.skip(near, "its tests reveal only "+datasets.Counted(len(s.Revealed), "fault", "faults")+", so it could not fail")
	case s != nil && s.Budget.Amount >= s.Cost.OfSuite(&s.Data.Suite):
		j.skip(near, "the budget covers the whole suite, so it could not fail")
	case s == nil && e.mean(strategy.OnOff, trial.Faults) > 100-1e-9:
		j.skip(near, "every session finds every fault, so it could not fail")
	default:
		gap := e.contest(strategy.Full, strategy.OnOff, trial.Faults)
		paper := "one fault behind"
		if s == nil {
			paper = fmt.Sprintf("one fault of %d behind, which is %.1f%%", paperFaults, e.oneFault)
		}
		j.add(near, paper, "full has "+gap.words("faults"), verdict.AtMost(gap.Mean, e.oneFault), e.links("fig5-combinations")...)
	}
	j.beats(e, strategy.Full, strategy.OnOff, "by one fault, with three times the budget", "fig5-combinations")
}

// late judges the two claims about the faults found after earlyShare of the budget.
func (j *judgement) late(e evidence) {
	after := fmt.Sprintf("after %.0f%% of the budget", 100*earlyShare)
	if e.ran(strategy.OnOff, strategy.PureOnline) {
		late := e.contest(strategy.OnOff, strategy.PureOnline, trial.LateFaults)
		j.add("pure-online saturates: "+after+" it finds less than on-off", "saturated, with one technique left",
			fmt.Sprintf("on-off finds %s; pure-online has one technique left in %.0f%% of sessions", late.words("faults in that time"), 100*e.mean(strategy.PureOnline, oneLeft)),
			verdict.Beats(late.Difference), e.links("fig7-pure")[0], "fig6-pure-online-allocation")
	}
	if e.ran(strategy.OnOff) && len(e.techniques) > 0 {
		// The claim is about every technique, so the one that does best decides it.
		rival := slices.MaxFunc(e.techniques, func(a, b string) int { return cmp.Compare(e.mean(a, trial.LateFaults), e.mean(b, trial.LateFaults)) })
		late := e.contest(strategy.OnOff, rival, trial.LateFaults)
		j.add("on-off finds more than each technique alone "+after, "single techniques weaken there",
			fmt.Sprintf("against %s, which finds most in that time, %s", rival, late.words("faults")), verdict.Beats(late.Difference), e.links("fig4-techniques")[0])
	}
}

func (j *judgement) bestTechnique(e evidence, paper string) {
	const claim = "The best single technique"
	if !slices.Contains(e.techniques, paper) {
		return
	}
	if len(e.techniques) < 2 {
		j.skip(claim, "only one technique ran alone")
		return
	}
	order := slices.Clone(e.techniques)
	slices.SortStableFunc(order, func(a, b string) int { return cmp.Compare(e.mean(b, trial.Faults), e.mean(a, trial.Faults)) })
	var measured []string
	for _, name := range order {
		r, _ := e.sessions.Of(name)
		measured = append(measured, name+" "+verdict.Decimal(r.Faults(), 2))
	}
	if lead := e.contest(order[0], order[1], trial.Faults); verdict.Relate(lead.Estimate, 0) != verdict.Leads && slices.Contains(order[:2], paper) {
		j.skip(claim, fmt.Sprintf("the data do not tell %s and %s apart", order[0], order[1]))
		return
	}
	j.add(claim, paper, strings.Join(measured, ", "), verdict.Chose(order[0], paper), "fig4-techniques", "strategies")
}

// The two claims that depend on which model guides the session.
const (
	alphaClaim      = "The weight α that on-off gives to history"
	allocationClaim = "The first iteration's tests for each technique"
)

// firstAllocation judges Equation 1's result by the share of its tests that would have to move to give the paper's.
func (j *judgement) firstAllocation(allocation *results.Table, paper map[string]int) {
	first := allocation.Filter(func(row int) bool { return allocation.Numbers("iteration")[row] == 1 })
	techniques, tests := first.Texts("technique"), first.Numbers("tests_mean")
	if len(paper) == 0 || len(techniques) != len(paper) || slices.ContainsFunc(techniques, func(name string) bool { _, ok := paper[name]; return !ok }) {
		return
	}
	var printed, measured []string
	var ours, theirs, moved float64
	for i, technique := range techniques {
		printed, measured = append(printed, fmt.Sprint(technique, " ", paper[technique])), append(measured, verdict.Decimal(tests[i], 1))
		ours, theirs = ours+tests[i], theirs+float64(paper[technique])
	}
	for i, technique := range techniques {
		moved += math.Abs(session.Ratio(tests[i], ours)-session.Ratio(float64(paper[technique]), theirs)) / 2
	}
	j.add(allocationClaim, strings.Join(printed, ", "), fmt.Sprintf("%s (%.0f%% of them differ)", strings.Join(measured, ", "), 100*moved),
		verdict.AtMost(moved, allocationTolerance), "fig2-allocation")
}

// underPapersModel judges the claims that depend on the model by the readings that
// use the paper's own, if there are any. The best of those verdicts counts.
func underPapersModel(own judgement, readings []reading, judged []judgement) verdict.Claims {
	claims, order := slices.Clone(own.claims), []verdict.Verdict{verdict.Reproduced, verdict.Partly, verdict.NotReproduced}
	for i, claim := range claims {
		var measured []string
		best := len(order) - 1
		for k, r := range readings {
			at := slices.IndexFunc(judged[k].claims, func(c verdict.Claim) bool { return c.Claim == claim.Claim })
			if r.PapersModel && at >= 0 && (claim.Claim == alphaClaim || claim.Claim == allocationClaim) {
				measured = append(measured, fmt.Sprintf("%s with features `%s`", judged[k].claims[at].Measured, r.Features))
				best = min(best, slices.Index(order, judged[k].claims[at].Verdict))
			}
		}
		if measured != nil {
			claims[i].Measured = fmt.Sprintf("With the paper's model: %s. With the models that our histories choose: %s", strings.Join(measured, "; "), claim.Measured)
			claims[i].Verdict, claims[i].Evidence = order[best], slices.Concat(claim.Evidence, []string{"readings"})
			claims[i].Caveats = append([]string{"The paper's model was learnt from one session of the authors' own, which we do not have. Ours are learnt from simulated sessions on the same program."}, claim.Caveats[1:]...)
		}
	}
	return claims
}

// strategyControls tests whether On-Off is level with the simpler strategies, which no claim of the paper asks.
func strategyControls(r reading, all []evidence) (controls verdict.Controls) {
	for _, e := range all {
		for _, other := range []string{strategy.AllRan, strategy.PureOnline, strategy.PureOffline} {
			for _, measure := range []string{trial.Faults, trial.Area} {
				if cannotJudge(r, e) != "" || !e.ran(strategy.OnOff, other) {
					continue
				}
				c, what := e.contest(strategy.OnOff, other, measure), map[string]string{trial.Faults: "final faults", trial.Area: "area"}[measure]
				control := verdict.Control{
					Control:  fmt.Sprintf("on-off against %s, in %s", other, what),
					Measured: fmt.Sprintf("difference %s, with a margin of %.2f", verdict.Signed(c.Difference), e.marginOf(measure)),
					Outcome:  verdict.Relate(c.Estimate, e.marginOf(measure)).Sentence(strategy.OnOff, other), Evidence: e.links("")[1:],
				}
				if len(r.Targets) > 1 {
					control.Control = e.prefix(control.Control)
				}
				controls = append(controls, control)
			}
		}
	}
	return controls
}

// byGroup judges the claims over subjects again within each group that has enough of them.
func (a *analysis) byGroup(r reading, all []evidence) *results.Table {
	t := results.New("claims_by_group", results.Text("claim"), results.Text("group"), results.Text("measured"), results.Text("verdict"))
	e := all[len(all)-1]
	if e.sessions != nil {
		return t
	}
	names, within := e.overall.Groups()
	for i, group := range within {
		if e.overall = group; len(group.Subjects) >= leastSubjects && len(names) > 1 {
			for _, c := range a.judgeOn(r, e, nil).claims {
				t.Row().Text(c.Claim).Text(names[i]).Text(c.Measured).Text(string(c.Verdict))
			}
		}
	}
	return t
}

// mainFinding words how On-Off stands to each technique alone and to picking techniques at random.
func mainFinding(r reading, e evidence) string {
	rivals := append(slices.Clone(e.techniques), strategy.AllRan)
	if rivals = slices.DeleteFunc(rivals, func(name string) bool { return !e.ran(name) }); len(rivals) == 0 || !e.ran(strategy.OnOff) || cannotJudge(r, e) != "" {
		return ""
	}
	own, related := "", map[verdict.Relation][]string{}
	for _, rival := range rivals {
		c := e.contest(strategy.OnOff, rival, trial.Faults)
		relation, theirs := verdict.Relate(c.Estimate, e.marginOf(trial.Faults)), c.second
		if e.sessions == nil && c.subjects < len(e.overall.Subjects) {
			theirs += fmt.Sprintf(" to On-Off's %s, on the %d subjects where both ran", c.first, c.subjects)
		}
		own, related[relation] = c.first, append(related[relation], fmt.Sprintf("%s (%s)", rival, theirs))
	}
	var parts []string
	for _, relation := range []verdict.Relation{verdict.Leads, verdict.Level, verdict.Unclear, verdict.Trails} {
		if names := related[relation]; names != nil {
			parts = append(parts, relation.Sentence("It", benchmark.List(names))+".")
		}
	}
	holds, counted := "holds only in part", own+" faults"
	if n := len(related[verdict.Leads]); n == len(rivals) {
		holds = "holds"
	} else if n == 0 || related[verdict.Trails] != nil {
		holds = "does not hold"
	}
	if e.sessions == nil {
		counted = verdict.Decimal(e.mean(strategy.OnOff, trial.Faults), 1) + "% of the faults, as a mean over subjects"
	}
	return fmt.Sprintf("The paper's main claim is that On-Off finds more faults than each technique alone, and than picking a technique at random (all-ran). "+
		"%s: On-Off ends with %s. %s", e.prefix("that "+holds), counted, strings.Join(parts, " "))
}

// neverTested lists the paper's statements that no run can test.
var neverTested = []verdict.Untested{
	{Claim: "The sessions on grep, flex and make find all their faults but one (section IV-C).",
		Reason: "The authors' tests and faulty versions are not published. This describes their data, and is an input here."},
	{Claim: "The three distances from Space are 2.77, 3.04 and 3.67 (section IV-C).",
		Reason: "They come from Understand's metrics and an unstated scaling. Only their order is judged."},
	{Claim: "The first iteration has 46 tests, and 32 once a technique is dropped (section IV-D).",
		Reason: "This is arithmetic from Equation 3. Our reading of that equation was chosen to give these numbers, so they are inputs."},
	{Claim: "On-Off drops robustness testing at iteration 9, and ends after 12 iterations with most tests going to random testing (Figure 2).",
		Reason: "These are events of one session, whose random choices are not published. The figure of allocations shows our means."},
	{Claim: "On-Off is sometimes ahead of full (Figure 5).",
		Reason: "With two single sessions this happens by chance, and the paper does not say how often."},
	{Claim: "Pure online learning drops robustness testing after 92 tests and coverage after about 200, and its allocation fluctuates more (Figure 6).",
		Reason: "These are events of one session, and no measure of fluctuation is given. Its saturation is judged."},
	{Claim: "Pure offline learning starts worse than pure online learning, and its curve is more linear (Figure 7).",
		Reason: "The paper gives no point or measure for either. Their final faults are judged."},
	{Claim: "Random testing was the best technique on the three past programs too (section IV-D).",
		Reason: "The paper gives no figures for this, and does not say by what measure."},
	{Claim: "The method is robust to poor predictions, and predictions improve as history grows (section III).",
		Reason: "The paper argues both, but gives no experiment or criterion for either."},
	{Claim: "The method costs little to set up where sessions are already logged (section III-C).",
		Reason: "It is about people's effort, which a simulation does not measure."},
}

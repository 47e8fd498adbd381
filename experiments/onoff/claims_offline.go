package onoff

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"onoff/experiments/benchmark"
	"onoff/experiments/offline"
	"onoff/experiments/session"
	"onoff/experiments/stats"
	"onoff/experiments/verdict"
)

// offlineClaims judges section IV's claims about learning from history. Each
// needs a value that the paper printed, so a config without [paper] has none.
func (a *analysis) offlineClaims() verdict.Claims {
	target, ok := a.paperTarget()
	if !ok || len(target.History) == 0 {
		return nil
	}
	claims := a.nearestClaim(target)
	for _, about := range []func(benchmark.Target, session.Timing) verdict.Claims{a.accuracyClaim, a.topMetricsClaim, a.predictionClaim, a.learnerClaim} {
		for _, timing := range timings {
			for _, c := range about(target, timing) {
				c.Claim += fmt.Sprintf(" (%s)", timing)
				claims = append(claims, c)
			}
		}
	}
	return claims
}

func (a *analysis) nearestClaim(t benchmark.Target) verdict.Claims {
	var ranking ranking
	distances := a.distancesOf(t)
	for _, i := range nearestFirst(distances) {
		ranking.add(a.History[t.History[i]].Name, verdict.Decimal(distances[i], 2))
	}
	paper := a.paper.Nearest
	if !slices.Contains(ranking.names, paper) {
		return nil
	}
	return verdict.Claims{claim("The program nearest to "+t.Name, paper, ranking.text, verdict.Chose(ranking.names[0], paper))}
}

// accuracyClaim judges Table III by the mean distance of its Balances from
// ours, cell by cell, so that gaps in both directions cannot cancel.
func (a *analysis) accuracyClaim(_ benchmark.Target, timing session.Timing) verdict.Claims {
	rows := a.tables.Table("classifiers").Where("features", string(timing))
	ours, paper := rows.Numbers("balance"), rows.Numbers("paper_balance")
	rows = rows.Filter(func(row int) bool { return !math.IsNaN(ours[row] - paper[row]) })
	if rows.Len() == 0 {
		return nil
	}
	ours, paper = rows.Numbers("balance"), rows.Numbers("paper_balance")
	gap := 0.0
	for i := range ours {
		gap += math.Abs(ours[i]-paper[i]) / float64(len(ours))
	}
	return verdict.Claims{claim(
		"The accuracy of the learners", balances(paper),
		fmt.Sprintf("%s; %.1f from the paper's on average", balances(ours), gap), verdict.AtMost(gap, balanceTolerance),
	)}
}

func balances(values []float64) string {
	mean, _ := stats.Mean(values)
	return fmt.Sprintf("Balance %.1f (%.1f to %.1f)", mean, slices.Min(values), slices.Max(values))
}

func (a *analysis) topMetricsClaim(_ benchmark.Target, timing session.Timing) verdict.Claims {
	paper := a.paper.TopMetrics
	if len(paper) == 0 {
		return nil
	}
	var ours []string
	shared := 0
	for _, g := range a.rankedGains(timing)[:5] {
		if ours = append(ours, g.metric); slices.Contains(paper, g.metric) {
			shared++
		}
	}
	return verdict.Claims{claim(
		"The top five metrics by InfoGain", strings.Join(paper, ", "),
		fmt.Sprintf("%s: %d shared", strings.Join(ours, ", "), shared), verdict.TopFive(shared),
	)}
}

func (a *analysis) predictionClaim(t benchmark.Target, timing session.Timing) verdict.Claims {
	paper, rows := a.paper, a.tables.Table("cross_prediction")
	if rows == nil || paper.Predicted[paper.Learner] == 0 {
		return nil
	}
	rows = rows.Where("subject", t.Name).Where("features", string(timing)).
		Where("from", paper.Nearest).Where("to", weightedMean).Where("learner", paper.Learner)
	if rows.Len() == 0 || math.IsNaN(rows.Numbers("balance")[0]) {
		return nil
	}
	ours, theirs := rows.Numbers("balance")[0], paper.Predicted[paper.Learner]
	return verdict.Claims{claim(
		fmt.Sprintf("How well %s's %s model predicts the other programs", paper.Nearest, paper.Learner),
		"Balance "+verdict.Decimal(theirs, 1), fmt.Sprintf("Balance %.1f, %+.1f from the paper's", ours, ours-theirs), verdict.Near(ours, theirs, balanceTolerance),
	)}
}

func (a *analysis) learnerClaim(t benchmark.Target, timing session.Timing) verdict.Claims {
	paper := a.paper.Learner
	if paper == "" || a.Procedure.Learner != offline.AnyLearner || len(a.Settings.Learners) < 2 {
		return nil
	}
	votes, lessons := map[string]int{}, a.lessons(t.Name, timing)
	for _, c := range lessons {
		votes[c.Learner]++
	}
	var ranking ranking
	for _, learner := range slices.SortedFunc(maps.Keys(votes), func(a, b string) int { return cmp.Or(votes[b]-votes[a], cmp.Compare(a, b)) }) {
		ranking.add(learner, fmt.Sprint(votes[learner]))
	}
	return verdict.Claims{claim(
		"The learner chosen", paper, fmt.Sprintf("%s of %d histories", ranking.text, len(lessons)), verdict.Voted(votes, paper),
	)}
}

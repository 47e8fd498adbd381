package analysis

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"onoff/experiments/stats"
	"onoff/experiments/strategy"
	"onoff/figures/results"
)

// A standing is one strategy's results on every target, in order.
type standing struct {
	strategy.Strategy
	runs []Run
}

// standings returns the strategies that ran on all targets with the same budget as the rest.
func (e Experiment) standings() []standing {
	var all []standing
	for _, first := range e.Targets[0].Runs {
		s := standing{Strategy: first.Strategy}
		for _, t := range e.Targets {
			if r, ok := t.run(first.Name); ok {
				s.runs = append(s.runs, r)
			}
		}
		if len(s.runs) == len(e.Targets) && s.Kind != strategy.LargerBudget {
			all = append(all, s)
		}
	}
	return all
}

func (e Experiment) rank(standings []standing, measure string) stats.Ranking {
	blocks := make([][]float64, len(e.Targets))
	for _, s := range standings {
		for i, r := range s.runs {
			blocks[i] = append(blocks[i], r.Mean(measure))
		}
	}
	return stats.Friedman(blocks)
}

// meanSaving returns the geometric mean of a strategy's savings.
func (e Experiment) meanSaving(s standing) float64 {
	savings := make([]float64, len(s.runs))
	for i, r := range s.runs {
		savings[i] = e.Targets[i].saving(r)
	}
	return stat.GeometricMean(savings, nil)
}

// leastShare returns a strategy's smallest share of On-Off's final faults, and where that is.
func (e Experiment) leastShare(s standing) (share float64, subject string) {
	share = math.NaN()
	for i, t := range e.Targets {
		if onOff, ok := t.run(strategy.OnOff); ok && onOff.Faults() > 0 {
			if here := s.runs[i].Faults() / onOff.Faults(); here < share || math.IsNaN(share) {
				share, subject = here, t.Name
			}
		}
	}
	return share, subject
}

// ranks compares the strategies over all targets, if there are several of each.
func (s *Study) ranks() results.Set {
	e := s.base()
	standings := e.standings()
	if len(e.Targets) < 2 || len(standings) < 2 {
		return nil
	}
	friedman := results.New("friedman", results.Text("measure"), results.Int("subjects"), results.Int("strategies"),
		results.Real("statistic", 1), results.PValue("p"), results.Real("critical_difference", 2))
	meanRanks := map[string][]float64{}
	for _, measure := range measures {
		ranking := e.rank(standings, measure)
		meanRanks[measure] = ranking.MeanRanks
		friedman.Row().Text(measure).Int(ranking.N).Int(len(standings)).Real(ranking.Statistic).Real(ranking.P).
			Real(stats.NemenyiCD(len(standings), ranking.N, e.Config.Significance))
	}
	ranks := results.New("ranks", results.Text("strategy"), results.Text("kind"), results.Real("rank_faults", 2),
		results.Real("rank_area", 2), results.Real("saving", 2), results.Real("least_faults_share", 3))
	for i, st := range standings {
		share, _ := e.leastShare(st)
		ranks.Row().Text(st.Name).Text(string(st.Kind)).Real(meanRanks[finalFaults][i]).Real(meanRanks[area][i]).
			Real(e.meanSaving(st)).Real(share)
	}
	return results.Set{ranks, friedman}
}

// goals judges the config's goals, if their strategy and On-Off ran on every target.
func (s *Study) goals() *results.Table {
	t := results.New("goals", results.Text("goal"), results.Text("measured"), results.Text("verdict"))
	e := s.base()
	goals, standings := e.Config.Goals, e.standings()
	place := func(name string) int {
		return slices.IndexFunc(standings, func(s standing) bool { return s.Name == name })
	}
	if goals == nil || place(goals.Strategy) < 0 || place(strategy.OnOff) < 0 {
		return t
	}
	own := standings[place(goals.Strategy)]
	add := func(goal, measured string, met bool) {
		t.Row().Text(own.Name + " " + goal).Text(measured).Text(map[bool]string{true: "met", false: "missed"}[met])
	}
	if saving := e.meanSaving(own); goals.Saving > 0 {
		add(fmt.Sprintf("saves a factor of %g (geometric mean)", goals.Saving), decimal(saving, 2), saving >= goals.Saving)
	}
	for _, name := range slices.Sorted(maps.Keys(goals.SavingOn)) {
		if target := e.target(name); target != nil {
			r, _ := target.run(own.Name)
			add(fmt.Sprintf("saves a factor of %g on %s", goals.SavingOn[name], name), decimal(target.saving(r), 2), target.saving(r) >= goals.SavingOn[name])
		}
	}
	if share, subject := e.leastShare(own); goals.FaultsShare > 0 {
		add(fmt.Sprintf("finds %.4g%% of on-off's faults on every subject", 100*goals.FaultsShare),
			fmt.Sprintf("%s%% on %s", decimal(100*share, 1), subject), share >= goals.FaultsShare)
	}
	for _, measure := range measures {
		ranks := e.rank(standings, measure).MeanRanks
		if rival := bestRival(standings, ranks, append([]string{own.Name}, goals.RankBehind...)); goals.RankBehind != nil && rival >= 0 {
			rank := ranks[place(own.Name)]
			add("leads the baselines in mean rank by "+measure,
				fmt.Sprintf("%.2f, to %.2f for %s", rank, ranks[rival], standings[rival].Name), rank < ranks[rival])
		}
	}
	return t
}

// bestRival returns the best-ranked strategy that is not exempt, or -1.
func bestRival(standings []standing, ranks []float64, exempt []string) int {
	rival := -1
	for i, s := range standings {
		if !slices.Contains(exempt, s.Name) && (rival < 0 || ranks[i] < ranks[rival]) {
			rival = i
		}
	}
	return rival
}

package benchmark

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"onoff/experiments/stats"
	"onoff/experiments/strategy"
	"onoff/experiments/verdict"
	"onoff/figures/results"
	"onoff/pipeline"
	"onoff/pipeline/sources"
	"onoff/pipeline/work"
)

// Goals are what a strategy should achieve over all targets, measured against On-Off.
type Goals struct {
	Strategy    string             `toml:"strategy"`
	Saving      float64            `toml:"saving,omitzero"`       // as a geometric mean
	SavingOn    map[string]float64 `toml:"saving_on,omitempty"`   // by subject
	FaultsShare float64            `toml:"faults_share,omitzero"` // on every subject
	RankBehind  []string           `toml:"rank_behind,omitempty"` // the only strategies that may rank ahead
}

func (s *Study) validateGoals() error {
	if s.Goals == nil {
		return nil
	}
	strategies := append(strategy.Names(), s.Strategies...)
	err := s.Known("goals.strategy", "a strategy", s.Goals.Strategy, strategies)
	for _, name := range s.Goals.RankBehind {
		err = cmp.Or(err, s.Known("goals.rank_behind", "a strategy", name, strategies))
	}
	return err
}

// Tables plans the result tables.
func (p *Plan) Tables() pipeline.Tables {
	task := summarise{Goals: p.Study.Goals, Significance: p.Study.Significance}
	for _, h := range p.history {
		if h.simulated != nil && !slices.ContainsFunc(p.Targets, func(t Target) bool { return t.Name == h.Name }) {
			task.History = append(task.History, h.simulated.Data)
		}
	}
	for _, t := range p.Targets {
		task.Targets, task.Notes = append(task.Targets, work.AddLocal("analyse", t.Name, analyse{t})), append(task.Notes, t.Notes...)
	}
	return work.AddLocal("analyse", "all targets", task)
}

// summarise joins the targets' tables, and adds those over all targets.
type summarise struct {
	History      []work.Ref[sources.Data] // the subjects that are not targets
	Targets      []pipeline.Tables
	Notes        []string
	Goals        *Goals
	Significance float64
}

func (t summarise) Run(c *work.Context) (all results.Set, _ error) {
	for _, subject := range t.History {
		all.Merge(results.Set{describe(subject.Get(c).Subject)})
	}
	for _, target := range t.Targets {
		all.Merge(target.Get(c))
	}
	s := newStandings(all.Table("strategies"))
	goals, notes := s.goals(t.Goals)
	all = append(all, s.ranks(t.Significance)...)
	all = append(all, goals, s.numbers(), results.New("notes", results.Text("note").WithTexts(append(t.Notes, notes...))))
	return slices.DeleteFunc(all, func(t *results.Table) bool { return t.Len() == 0 }), nil
}

// standings are the rows of the table strategies for those that ran on all targets with the same budget.
type standings struct {
	all        *results.Table
	subjects   []string
	strategies []string
	rows       map[string]*results.Table // by strategy
}

func newStandings(t *results.Table) standings {
	s := standings{all: t, subjects: t.Distinct("subject"), rows: t.Split("strategy")}
	s.strategies = slices.DeleteFunc(t.Distinct("strategy"), func(name string) bool {
		return s.rows[name].Len() < len(s.subjects) || s.rows[name].Texts("kind")[0] == string(strategy.LargerBudget)
	})
	return s
}

func (s standings) rank(measure string) stats.Ranking {
	blocks := make([][]float64, len(s.subjects))
	for _, name := range s.strategies {
		for i, value := range s.rows[name].Numbers(measure + "_mean") {
			blocks[i] = append(blocks[i], value)
		}
	}
	return stats.Friedman(blocks)
}

func (s standings) meanSaving(name string) float64 {
	return stat.GeometricMean(s.rows[name].Numbers("saving"), nil)
}

// leastShare returns a strategy's smallest share of On-Off's final faults, and where that is.
func (s standings) leastShare(name string) (share float64, subject string) {
	share = math.NaN()
	if !slices.Contains(s.strategies, strategy.OnOff) {
		return share, ""
	}
	for i, reference := range s.rows[strategy.OnOff].Numbers("faults_mean") {
		if here := s.rows[name].Numbers("faults_mean")[i] / reference; reference > 0 && (here < share || math.IsNaN(share)) {
			share, subject = here, s.subjects[i]
		}
	}
	return share, subject
}

// ranks compares the strategies over all targets, if there are several of each.
func (s standings) ranks(significance float64) results.Set {
	if len(s.subjects) < 2 || len(s.strategies) < 2 {
		return nil
	}
	friedman := results.New("friedman", results.Text("measure"), results.Int("subjects"), results.Int("strategies"),
		results.Real("statistic", 1), results.PValue("p"), results.Real("critical_difference", 2))
	meanRanks := map[string][]float64{}
	for _, measure := range measures {
		ranking := s.rank(measure)
		meanRanks[measure] = ranking.MeanRanks
		friedman.Row().Text(measure).Int(ranking.N).Int(len(s.strategies)).Real(ranking.Statistic).Real(ranking.P).
			Real(stats.NemenyiCD(len(s.strategies), ranking.N, significance))
	}
	ranks := results.New("ranks", results.Text("strategy"), results.Text("kind"), results.Real("rank_faults", 2),
		results.Real("rank_area", 2), results.Real("saving", 2), results.Real("least_faults_share", 3))
	for i, name := range s.strategies {
		share, _ := s.leastShare(name)
		ranks.Row().Text(name).Text(s.rows[name].Texts("kind")[0]).Real(meanRanks[Faults][i]).Real(meanRanks[Area][i]).Real(s.meanSaving(name)).Real(share)
	}
	return results.Set{ranks, friedman}
}

// goals judges the config's goals, if their strategy and On-Off ran on every target.
func (s standings) goals(goals *Goals) (t *results.Table, notes []string) {
	t = results.New("goals", results.Text("goal"), results.Text("measured"), results.Text("verdict"))
	if goals == nil {
		return t, nil
	}
	own := slices.Index(s.strategies, goals.Strategy)
	if own < 0 || !slices.Contains(s.strategies, strategy.OnOff) {
		return t, []string{fmt.Sprintf("The goals are not judged: they need %s and on-off to run on every target.", goals.Strategy)}
	}
	add := func(goal, measured string, met bool) {
		t.Row().Text(goals.Strategy + " " + goal).Text(measured).Text(map[bool]string{true: "met", false: "missed"}[met])
	}
	if saving := s.meanSaving(goals.Strategy); goals.Saving > 0 {
		add(fmt.Sprintf("saves a factor of %g (geometric mean)", goals.Saving), verdict.Decimal(saving, 2), saving >= goals.Saving)
	}
	for _, name := range slices.Sorted(maps.Keys(goals.SavingOn)) {
		if at := slices.Index(s.subjects, name); at < 0 {
			notes = append(notes, fmt.Sprintf("The goal on %q is not judged: it is not a target.", name))
		} else {
			saving := s.rows[goals.Strategy].Numbers("saving")[at]
			add(fmt.Sprintf("saves a factor of %g on %s", goals.SavingOn[name], name), verdict.Decimal(saving, 2), saving >= goals.SavingOn[name])
		}
	}
	if share, subject := s.leastShare(goals.Strategy); goals.FaultsShare > 0 {
		add(fmt.Sprintf("finds %.4g%% of on-off's faults on every subject", 100*goals.FaultsShare),
			fmt.Sprintf("%s%% on %s", verdict.Decimal(100*share, 1), subject), share >= goals.FaultsShare)
	}
	for _, measure := range measures {
		ranks := s.rank(measure).MeanRanks
		if rival := s.bestRival(ranks, append([]string{goals.Strategy}, goals.RankBehind...)); goals.RankBehind != nil && rival >= 0 {
			add("leads the baselines in mean rank by "+measure,
				fmt.Sprintf("%.2f, to %.2f for %s", ranks[own], ranks[rival], s.strategies[rival]), ranks[own] < ranks[rival])
		}
	}
	return t, notes
}

// bestRival returns the best-ranked strategy that is not exempt, or -1.
func (s standings) bestRival(ranks []float64, exempt []string) int {
	rival := -1
	for i, name := range s.strategies {
		if !slices.Contains(exempt, name) && (rival < 0 || ranks[i] < ranks[rival]) {
			rival = i
		}
	}
	return rival
}

// numbers holds the headline results, as they should read in a paper.
func (s standings) numbers() *results.Table {
	t := results.New("numbers", results.Text("name"), results.Text("value"))
	t.Row().Text("repetitions").Text(fmt.Sprint(int(s.all.Numbers("repetitions")[0])))
	for row, subject := range s.all.Texts("subject") {
		add := func(name, column string, decimals int) {
			t.Row().Text(subject + " " + name).Text(verdict.Decimal(s.all.Numbers(column)[row], decimals))
		}
		if row == 0 || s.all.Texts("subject")[row-1] != subject {
			add("budget", "budget", 0)
		}
		add(s.all.Texts("strategy")[row]+" faults", "faults_mean", 1)
		add(s.all.Texts("strategy")[row]+" saving", "saving", 2)
	}
	for _, name := range s.strategies {
		t.Row().Text(name + " mean saving").Text(verdict.Decimal(s.meanSaving(name), 2))
	}
	return t
}

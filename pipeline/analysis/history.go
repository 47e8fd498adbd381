package analysis

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"onoff/datasets"
	"onoff/experiments/offline"
	"onoff/experiments/session"
	"onoff/experiments/stats"
	"onoff/figures/results"
)

var timings = []session.Timing{session.Before, session.After}

// subjects is the paper's Table II.
func (s *Study) subjects() *results.Table {
	t := results.New("subjects", results.Text("subject"), results.Int("tests"), results.Int("faults"), results.Int("revealed"),
		results.Int("lines"), results.Int("code_lines"), results.Int("functions"), results.Real("cyclomatic", 2),
		results.Int("paper_faults"), results.Int("paper_lines"), results.Int("paper_functions"), results.Real("paper_cyclomatic", 2))
	var subjects []*datasets.Subject
	for _, past := range s.History {
		if past.Subject != nil && s.base().target(past.Name) == nil {
			subjects = append(subjects, past.Subject)
		}
	}
	for _, target := range s.base().Targets {
		subjects = append(subjects, target.Subject)
	}
	for _, subject := range subjects {
		revealed := slices.Compact(slices.Sorted(slices.Values(subject.Reveals.Members)))
		row := t.Row().Text(subject.Name).Int(len(subject.Tests)).Int(len(subject.Faults)).Int(len(revealed))
		for _, metric := range []string{"CountLine", "CountLineCode", "CountDeclFunction", "AvgCyclomatic"} {
			row = row.Real(offline.MetricValue(subject.Metrics, metric))
		}
		paper := s.paper().Programs[subject.Name]
		row.Real(printed(paper.Faults)).Real(printed(paper.Lines)).Real(printed(paper.Functions)).Real(printed(paper.Cyclomatic))
	}
	return t
}

func (s *Study) distances() *results.Table {
	t := results.New("distances", results.Text("subject"), results.Text("program"), results.Real("distance", 2), results.Real("paper_distance", 2))
	for _, target := range s.base().Targets {
		for _, i := range target.nearestFirst() {
			paper := math.NaN()
			if target.Name == s.paper().Target {
				paper = printed(s.paper().Programs[target.History[i]].Distance)
			}
			t.Row().Text(target.Name).Text(target.History[i]).Real(target.Distances[i]).Real(paper)
		}
	}
	return t
}

// nearestFirst returns the indexes of the history's programs, or none if there are no distances.
func (t *Target) nearestFirst() []int {
	order := make([]int, len(t.Distances))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(t.Distances[a], t.Distances[b]) })
	return order
}

// historyCurves is the data of the paper's Figure 1.
func (s *Study) historyCurves() *results.Table {
	t := results.New("history_curves", results.Text("subject"), results.Int("tests"),
		results.Real("failures_mean", 2), results.Real("failures_low", 2), results.Real("failures_high", 2), results.Int("failures_first"))
	for _, past := range s.History {
		longest := slices.MaxFunc(past.Draws, func(a, b *datasets.Log) int { return len(a.Executions) - len(b.Executions) })
		sofar := make([]float64, len(past.Draws))
		for step := range longest.Executions {
			for draw, log := range past.Draws {
				if step < len(log.Executions) && log.Executions[step].Failed {
					sofar[draw]++
				}
			}
			mean, _ := stats.Mean(sofar)
			interval := stats.MeanInterval(sofar)
			t.Row().Text(past.Name).Int(step + 1).Real(mean).Real(interval.Low).Real(interval.High).Real(sofar[0])
		}
	}
	return t
}

// choices counts how often each program and learner was chosen, under each
// procedure and kind of features that the study tried.
func (s *Study) choices() *results.Table {
	t := results.New("choices", results.Text("subject"), results.Text("selection"), results.Text("features"),
		results.Text("program"), results.Text("learner"), results.Int("histories"), results.Text("in_first"))
	shown := map[[3]string]bool{}
	for _, e := range s.Experiments {
		for _, target := range e.Targets {
			for _, timing := range timings {
				group := [3]string{target.Name, e.Config.Selection, string(timing)}
				if choices := target.Choices[timing]; len(choices) > 0 && !shown[group] {
					shown[group] = true
					target.addChoices(t, group, choices)
				}
			}
		}
	}
	return t
}

func (t *Target) addChoices(to *results.Table, group [3]string, choices []offline.Choice) {
	counts := map[offline.Choice]int{}
	for _, c := range choices {
		counts[c]++
	}
	for _, c := range slices.SortedFunc(maps.Keys(counts), func(a, b offline.Choice) int {
		return cmp.Or(counts[b]-counts[a], a.Program-b.Program, cmp.Compare(a.Learner, b.Learner))
	}) {
		first := "no"
		if c == choices[0] {
			first = "yes"
		}
		to.Row().Text(group[0]).Text(group[1]).Text(group[2]).Text(t.History[c.Program]).Text(c.Learner).Int(counts[c]).Text(first)
	}
}

// A gain is a dynamic metric's information gain, as a mean over the history's programs.
type gain struct {
	metric string
	bits   float64
}

func (s *Study) rankedGains(timing session.Timing) []gain {
	bySubject := s.learning.Table("infogain_by_subject")
	if bySubject == nil {
		return nil
	}
	var gains []gain
	for _, metric := range session.MetricNames {
		mean, _ := stats.Mean(bySubject.Where("features", string(timing)).Where("metric", metric).Numbers("gain"))
		gains = append(gains, gain{metric, mean})
	}
	slices.SortStableFunc(gains, func(a, b gain) int { return cmp.Compare(b.bits, a.bits) })
	return gains
}

func (s *Study) infoGainRanking() *results.Table {
	t := results.New("infogain", results.Text("features"), results.Int("rank"), results.Text("metric"), results.Real("gain", 4), results.Int("paper_rank"))
	for _, timing := range timings {
		for i, g := range s.rankedGains(timing) {
			paperRank := slices.Index(s.paper().TopMetrics, g.metric) + 1
			t.Row().Text(string(timing)).Int(i + 1).Text(g.metric).Real(g.bits).Real(printed(float64(paperRank)))
		}
	}
	return t
}

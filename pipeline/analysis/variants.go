package analysis

import (
	"cmp"
	"math"
	"slices"

	"onoff/figures/results"
	"onoff/pipeline/config"
)

func (e Experiment) label() string { return cmp.Or(e.Name, config.Unvaried) }

// readings judges the claims about strategies again under each reading.
func (s *Study) readings() *results.Table {
	t := results.New("readings", results.Text("claim"), results.Text("reading"), results.Text("measured"), results.Text("verdict"))
	if len(s.base().Config.Readings) == 0 {
		return t
	}
	for _, e := range s.Experiments {
		if e.Setting == "" {
			for _, c := range e.onlineClaims(s.paper()) {
				t.Row().Text(c.claim).Text(e.label()).Text(c.measured).Text(string(c.verdict))
			}
		}
	}
	return t
}

// sweep gives each strategy's results at each swept value, and their
// difference from those at the config's own value.
func (s *Study) sweep() *results.Table {
	t := results.New("sweep", slices.Concat([]results.Column{
		results.Text("setting"), results.Text("value"), results.Text("subject"), results.Text("strategy"), results.Int("budget"),
	}, estimate("faults", 2), []results.Column{results.Real("area_mean", 2), results.Real("alpha_mean", 2)}, estimate("change", 2))...)
	for _, e := range s.Experiments {
		if e.Setting == "" {
			continue
		}
		for target, r := range e.runs {
			row := t.Row().Text(e.Setting).Text(e.Value).Text(target.Name).Text(r.Name).Int(target.Budget)
			row = addEstimate(row, &r.Curve, target.Budget-1).Real(r.Mean(area)).Real(r.Mean("alpha"))
			s.addChange(row, target, r)
		}
	}
	return t
}

func (s *Study) addChange(row results.Row, target *Target, r Run) {
	var own Run
	if t := s.base().target(target.Name); t != nil {
		own, _ = t.run(r.Name)
	}
	switch own.Outcome {
	case nil:
		row.Real(math.NaN()).Real(math.NaN()).Real(math.NaN())
	case r.Outcome: // the very same sessions
		row.Real(0).Real(0).Real(0)
	default:
		d := s.base().less(target, r, own, finalFaults)
		row.Real(d.Mean).Real(d.Low).Real(d.High)
	}
}

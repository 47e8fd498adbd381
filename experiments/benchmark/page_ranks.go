package benchmark

import (
	"fmt"

	"onoff/experiments/strategy"
	"onoff/figures"
)

const mostRanksInAColumn = 8

// Ranks returns the section on all targets together.
func (c Composer) Ranks() figures.Section {
	ranks, friedman := c.Set.Table("ranks"), c.Set.Table("friedman")
	if ranks == nil {
		return figures.Section{}
	}
	s := figures.Section{
		Heading: "Over all subjects",
		Paragraphs: []string{"Strategies of different kinds use different information. Those that choose techniques know only the outcomes so far, " +
			"and history. Those that choose tests also know each test's coverage. Those that see the faults are limits, not methods."},
		Tables: []figures.Table{
			{
				Data: ranks, View: Defined(ranks), Caption: "Mean ranks (1 is best) and savings over on-off.",
				Headers: map[string]string{"rank_faults": "Rank by faults", "rank_area": "Rank by area", "least_faults_share": "Least share of faults"},
				Note:    "Saving is the geometric mean over the subjects. The least share is of on-off's final faults, on the strategy's worst subject.",
			},
			{Data: friedman, Caption: "Friedman's test that the strategies rank alike, with Nemenyi's critical difference."},
		},
	}
	for row, measure := range friedman.Texts("measure") {
		s.Figures = append(s.Figures, figures.Figure{
			Name: "ranks-" + measure, Data: ranks.Name, Wide: ranks.Len() > mostRanksInAColumn,
			Caption: fmt.Sprintf("Mean ranks by %s. Bars join strategies that Nemenyi's test at %g does not tell apart.", measure, c.Significance),
			Chart:   figures.CriticalDifference{Table: ranks, Series: "strategy", Rank: "rank_" + measure, CD: friedman.Numbers("critical_difference")[row]},
		})
	}
	if ranks.Where("strategy", strategy.OnOff).Len() > 0 {
		savings := c.Set.Table("strategies").Select("subject", "strategy", "saving")
		savings.Name = "savings"
		s.Tables = append(s.Tables, figures.Table{Data: savings, View: savings.Pivot("subject", "saving", "strategy"), Caption: "Saving over on-off on each subject."})
		s.Figures = append(s.Figures, figures.Figure{
			Name: "savings", Data: ranks.Name, Caption: "Saving over on-off, as the geometric mean over the subjects.",
			Chart: figures.Dots{
				Table: ranks, Row: "strategy", Group: "kind", X: "saving", XLabel: "Saving", LogX: true,
				Rule: &figures.Rule{Value: 1, Label: strategy.OnOff},
			},
		})
	}
	return s
}

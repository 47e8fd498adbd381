package benchmark

import (
	"cmp"
	"fmt"
	"slices"

	"onoff/experiments/session"
	"onoff/experiments/strategy"
	"onoff/experiments/trial"
	"onoff/figures"
	"onoff/figures/results"
)

// figureNames lists every figure that this study may draw. Each has strategies as its series.
var figureNames = []string{
	"overall", "overall-difference", "box-faults", "box-apfd", "savings", "ranks-faults", "ranks-area", "groups", "curves", "final-faults", "fault-chances", "survival",
	"fig4-techniques", "fig5-combinations", "fig7-pure", "technique-choosers", "test-choosers", "hindsight",
}

var headers = map[string]string{
	"faults_mean": "Faults", "faults_low": "Low", "faults_high": "High", "area_mean": "Area", "faults_share": "Share of faults", "area_share": "Area",
	"apfd": "APFD", "apfd_low": "Low", "apfd_high": "High", "apfdc": "APFDc", "apfdc_low": "Low", "apfdc_high": "High",
	"faults_share_low": "Low", "faults_share_high": "High", "saving_low": "Low", "saving_high": "High", "never_reached": "Never",
	"rank_faults": "Rank by faults", "rank_area": "Rank by area", "b": "Against", "a12": "A12", "p_holm": "p (Holm)", "p_equivalence": "p (equivalence)",
}

const meanCurves = "Mean faults found, with 95% intervals"

// percentage is the one of APFD and APFDc that matches the cost.
func (s Setup) percentage() (column, label string) {
	if s.Cost == session.Seconds {
		return trial.APFDc, "APFDc"
	}
	return trial.APFD, "APFD"
}

func (s Setup) savingNote() string {
	return fmt.Sprintf("A saving is the %[1]s that %[2]s's mean curve needs to reach its final value, over the %[1]s that this strategy's needs. "+
		"Never means that it does not get there within the budget.", s.Cost, s.Baseline)
}

func (s Setup) relationNote(family string) string {
	return fmt.Sprintf("Leads and trails mean that the 95%% interval leaves out 0. Level with means that an equivalence test puts the difference "+
		"within %.3g%% of the revealed faults. p comes from the same standard error as the interval. With many pairs some lead by chance, so p (Holm) adjusts it for all pairs %s. "+
		"The CSV file has every pair.", 100*s.Margin, family)
}

// fullCaveat keeps a figure from reading as a win for full at equal cost.
func fullCaveat(shown []string) string {
	if !slices.Contains(shown, strategy.Full) {
		return ""
	}
	return " `full` has a whole budget for each technique, so one step of its curve is several tests."
}

// foremost returns all strategies if one figure can tell them apart, and
// otherwise the baseline, the leader and the best of each kind. A note says so.
func (c Composer) foremost() (names []string, note string) {
	const mostLines = 8
	all := c.Set.Table("strategies").Distinct("strategy")
	if len(all) <= mostLines || c.standings() == nil {
		return all, fullCaveat(all)
	}
	names = []string{c.Baseline, c.Leader}
	for kind, most := range map[strategy.Kind]int{strategy.ChoosesTests: 2, strategy.ChoosesTechniques: 2, strategy.OneTechnique: 1, strategy.SeesFaults: 1} {
		names = append(names, c.best(string(kind)).Head(most).Texts("strategy")...)
	}
	return slices.DeleteFunc(all, func(name string) bool { return !slices.Contains(names, name) }), " The baseline and the best of each kind are shown."
}

// Overall returns the section on all targets together.
func (c Composer) Overall() figures.Section {
	ranks, t := c.Set.Table("ranks"), c.Set.Table("strategies")
	if ranks == nil {
		return figures.Section{}
	}
	percentage, label := c.percentage()
	s := figures.Section{Heading: "Over all subjects", Paragraphs: []string{fmt.Sprintf(
		"Each of %.0f subjects counts once, with the mean of its sessions, and intervals are over subjects. Strategies of different kinds know different things, "+
			"so compare each with others of its kind. Those that see the faults are references, which no tester could use.", ranks.Numbers("subjects")[0])}}
	if slices.Contains(c.Setup.Strategies, strategy.Full) {
		s.Paragraphs[0] += " `full` has a larger budget, so it is not ranked."
	}
	s.Tables = []figures.Table{{
		Data: ranks, Headers: headers, Caption: "Each strategy over all subjects: mean ranks (1 is best), means, and the median saving over " + c.Baseline + ".",
		View: View(withSavingText(ranks), "strategy", "kind", "rank_area", "faults_share", "area_share", percentage, percentage+"_low", percentage+"_high",
			"saving", "saving_low", "saving_high", "never_reached"),
		Note: c.savingNote() + " Such subjects count as the lowest savings, and the column Never gives their number. The interval of a median needs six subjects; " +
			"an end that falls on such a subject is undefined.",
	}, {Data: c.Set.Table("overall_curves"), CSVOnly: true, Caption: "The share of faults found, as a mean over subjects."}}
	ranked := t.Where("strategy", ranks.Texts("strategy")...)
	s.Figures = append(c.overallCurves(), []figures.Figure{{
		Name: "box-faults", Data: t.Name, Caption: "The share of faults found at the end of the budget: a box plot over the subjects.",
		Chart: figures.BoxPlot{Table: ranked, Series: "strategy", Value: "faults_share", XLabel: "Share of faults found", Percent: true},
	}, {
		Name: "box-apfd", Data: t.Name, Caption: label + ": a box plot over the subjects.",
		Chart: figures.BoxPlot{Table: ranked, Series: "strategy", Value: percentage, XLabel: label},
	}}...)
	c.addRanks(&s, ranks)
	c.addSavings(&s, ranked)
	if pairs := c.Set.Table("overall_comparisons"); pairs != nil {
		s.Tables = append(s.Tables, figures.Table{
			Data: pairs, Headers: headers, Caption: c.Leader + " against each other strategy, subject by subject.",
			View: View(against(pairs.Where("measure", "faults_share", "area_share"), c.Leader), "measure", "b", "difference", "low", "high", "wins", "ties", "losses", "p", "p_holm", "relation"),
			Note: "Wins, ties and losses count subjects. " + c.relationNote("in one measure") + " It also compares APFD and APFDc.",
		})
	}
	return s
}

func (c Composer) overallCurves() []figures.Figure {
	curves, budgets := c.Set.Table("overall_curves"), c.Set.Table("strategies").Numbers("budget")
	shown, note := c.foremost()
	chart := figures.Curves{
		Table: curves, X: "budget_share", Y: "faults_share", Low: "faults_share_low", High: "faults_share_high", Series: "strategy", Only: shown,
		XLabel: "Share of the budget", YLabel: "Share of faults found", PercentX: true, PercentY: true, FromZero: true,
	}
	if slices.Min(budgets) == slices.Max(budgets) {
		costs := slices.Clone(curves.Numbers("budget_share"))
		for i := range costs {
			costs[i] *= budgets[0]
		}
		chart.Table = results.New(curves.Name, append(slices.Clone(curves.Columns), results.Real("cost", 1).WithNumbers(costs))...)
		chart.X, chart.XLabel, chart.PercentX = "cost", c.CostLabel(), false
	}
	all := []figures.Figure{{Name: "overall", Data: curves.Name, Chart: chart, Caption: "The share of faults found: the mean over subjects, with its 95% interval." + note}}
	// Subjects differ far more than strategies do, which the paired difference removes. Weak single techniques would fill its scale.
	order := c.best(string(strategy.OneTechnique), string(strategy.ChoosesTechniques), string(strategy.ChoosesTests))
	weak := order.Filter(func(row int) bool { return row > slices.Index(order.Texts("strategy"), c.Baseline) })
	singles := weak.Where("kind", string(strategy.OneTechnique)).Texts("strategy")
	chart.Only = slices.DeleteFunc(slices.Clone(shown), func(name string) bool { return name == c.Baseline || slices.Contains(singles, name) })
	if len(chart.Only) > 0 && slices.Contains(curves.Texts("strategy"), c.Baseline) {
		chart.Y, chart.Low, chart.High, chart.YLabel = "difference", "difference_low", "difference_high", "Share of faults, less the baseline's"
		chart.Rule = &figures.Rule{Label: c.Baseline}
		all = append(all, figures.Figure{Name: "overall-difference", Data: curves.Name, Chart: chart,
			Caption: "The share of faults found, less that of " + c.Baseline + " on the same subject: the mean over subjects, with its 95% interval. Single techniques that trail it are left out." +
				fullCaveat(chart.Only)})
	}
	return all
}

func (c Composer) addRanks(s *figures.Section, ranks *results.Table) {
	const mostRanksInAColumn = 8
	friedman := c.Set.Table("friedman")
	if friedman == nil {
		return
	}
	s.Tables = append(s.Tables, figures.Table{Data: friedman, Caption: "Friedman's test that the strategies rank alike, with Nemenyi's critical difference."})
	for row, measure := range friedman.Texts("measure") {
		s.Figures = append(s.Figures, figures.Figure{
			Name: "ranks-" + measure, Data: ranks.Name, Wide: ranks.Len() > mostRanksInAColumn,
			Caption: fmt.Sprintf("Mean ranks by %s. Bars join strategies that Nemenyi's test at %g does not tell apart. "+
				"It uses only ranks and allows for all pairs, so a paired test may still part two of them.", measure, c.Significance),
			Chart: figures.CriticalDifference{Table: ranks, Series: "strategy", Rank: "rank_" + measure, CD: friedman.Numbers("critical_difference")[row]},
		})
	}
}

func (c Composer) addSavings(s *figures.Section, ranked *results.Table) {
	savings := c.Set.Table("strategies").Select("subject", "strategy", "saving", "reached")
	savings.Name = "savings"
	table := figures.Table{Data: savings, CSVOnly: len(c.Targets) > MostPanels, Caption: "Saving over " + c.Baseline + " on each subject."}
	if !table.CSVOnly {
		table.View = withSavingText(savings).Pivot("subject", "saving", "strategy")
	}
	s.Tables = append(s.Tables, table)
	drawn := ranked.Filter(func(row int) bool { return ranked.Texts("strategy")[row] != c.Baseline })
	values := slices.Clone(drawn.Numbers("saving"))
	for row, word := range drawn.Texts("reached") {
		if word == never {
			values[row] = trial.Never
		}
	}
	drawn.SetNumbers("saving", values)
	if slices.ContainsFunc(values, func(v float64) bool { return v > 0 }) {
		s.Figures = append(s.Figures, figures.Figure{
			Name: "savings", Data: savings.Name,
			Caption: "Saving over " + c.Baseline + ": a box plot over the subjects. Those on which a strategy never gets there are drawn at the left end.",
			Chart:   figures.BoxPlot{Table: drawn, Series: "strategy", Value: "saving", XLabel: "Saving", LogX: true, Rule: &figures.Rule{Value: 1, Label: c.Baseline}},
		})
	}
}

// Groups returns the section on each group of targets.
func (c Composer) Groups() figures.Section {
	groups, t := c.Set.Table("groups"), c.Set.Table("strategies")
	if groups == nil {
		return figures.Section{}
	}
	percentage, label := c.percentage()
	grouped := t.Where("group", groups.Distinct("group")...).Where("strategy", groups.Distinct("strategy")...)
	return figures.Section{
		Heading: "By group",
		Paragraphs: []string{"The subjects of one group, such as versions of one project, are not independent, so intervals over all subjects may be too narrow. " +
			"A finding is safer if it holds in every group."},
		Figures: []figures.Figure{{
			Name: "groups", Data: t.Name, Wide: true, Caption: label + " in each group: box plots over its subjects.",
			Chart: figures.BoxPlot{Table: grouped, Series: "strategy", Value: percentage, Facet: "group", XLabel: label},
		}},
		Tables: []figures.Table{{
			Data: groups, Headers: headers, Caption: "Each strategy within each group.",
			View: View(withSavingText(groups), "group", "subjects", "strategy", "rank_area", "faults_share", percentage, "saving", "saving_low", "saving_high", "never_reached"),
		}},
	}
}

// Strategies returns the section on the faults found on each target.
func (c Composer) Strategies() figures.Section {
	s := figures.Section{Heading: "Faults found", Tables: c.strategyTables()}
	if len(c.Targets) > 1 {
		s.Heading = "Faults found on each subject"
	}
	if t := c.Set.Table("strategies"); len(c.Targets) == 1 {
		s.Figures = []figures.Figure{c.allCurves(), {
			Name: "final-faults", Data: t.Name, Caption: meanCurves + ", at the end of the budget.",
			Chart: figures.Dots{Table: t, Row: "strategy", Group: "kind", X: "faults_mean", Low: "faults_low", High: "faults_high", XLabel: "Faults found"},
		}}
	}
	if len(c.Targets) <= MostPanels {
		s.Figures = append(s.Figures, c.curvesByKind()...)
	}
	return s
}

func (c Composer) strategyTables() []figures.Table {
	t, many := c.Set.Table("strategies"), len(c.Targets) > MostPanels
	tables := []figures.Table{{
		Data: t, Headers: headers, Caption: "Faults found at the end of the budget, and how early.", CSVOnly: many,
		View: c.TargetView(withSavingText(t), "strategy", "kind", "faults_mean", "faults_low", "faults_high", "area_mean", "apfd", "apfdc", "first_failure", "saving"),
		Note: c.savingNote() + " First failure is in " + string(c.Cost) + ". The CSV file has an interval for every measure.",
	}, {Data: c.long("curves"), CSVOnly: true, Caption: "Faults found at each step." + fullCaveat(t.Distinct("strategy"))}}
	if pairs := c.Set.Table("comparisons"); pairs != nil {
		leader := c.Leader
		if !slices.Contains(t.Texts("strategy"), leader) {
			leader = t.Texts("strategy")[0]
		}
		table := figures.Table{Data: pairs, Headers: headers, Caption: "Each pair of strategies, on each subject.", CSVOnly: many}
		if !many {
			table.View = c.TargetView(against(pairs, leader), "measure", "b", "difference", "low", "high", "a12", "p", "p_holm", "relation")
			table.Caption, table.Note = leader+" against each other strategy.", c.relationNote("of one subject and measure")
		}
		tables = append(tables, table)
	}
	return tables
}

// curvesOf draws some strategies' curves, with a panel for each target.
func (c Composer) curvesOf(names []string) figures.Curves {
	return figures.Curves{
		Table: c.Set.Table("curves"), X: Axis(c.Cost), Y: "faults_mean", Low: "faults_low", High: "faults_high", Series: "strategy", Facet: c.Facet(),
		XLabel: c.CostLabel(), YLabel: "Faults found", FromZero: true, Only: names, LogX: c.Cost == session.Seconds,
	}
}

func (c Composer) allCurves() figures.Figure {
	shown, note := c.foremost()
	return figures.Figure{Name: "curves", Data: "curves", Chart: c.curvesOf(shown), Caption: meanCurves + "." + note}
}

// curvesByKind draws the baseline with each set of strategies that use like information.
func (c Composer) curvesByKind() (all []figures.Figure) {
	t := c.Set.Table("strategies")
	ofKind := func(kind strategy.Kind) []string { return t.Where("kind", string(kind)).Distinct("strategy") }
	named := func(names ...string) []string { return t.Where("strategy", names...).Distinct("strategy") }
	plain, pure := named(strategy.AllRan, strategy.Full), named(strategy.PureOnline, strategy.PureOffline)
	for _, set := range []struct {
		name, about string
		members     []string
	}{
		{"fig4-techniques", "each technique alone", ofKind(strategy.OneTechnique)},
		{"fig5-combinations", "plain combinations of the techniques", plain},
		{"fig7-pure", "online or offline learning alone", pure},
		{"technique-choosers", "other strategies that only choose a technique",
			slices.DeleteFunc(ofKind(strategy.ChoosesTechniques), func(name string) bool { return slices.Contains(plain, name) || slices.Contains(pure, name) })},
		{"test-choosers", "strategies that choose single tests", ofKind(strategy.ChoosesTests)},
		{"hindsight", "references that see the faults, which no tester can", ofKind(strategy.SeesFaults)},
	} {
		others := slices.DeleteFunc(set.members, func(name string) bool { return name == c.Baseline })
		if len(others) == 0 {
			continue
		}
		chart := c.curvesOf(append([]string{c.Baseline}, others...))
		chart.Reference = c.Baseline
		all = append(all, figures.Figure{Name: set.name, Chart: chart, Data: "curves", Wide: len(c.Targets) > 1, Caption: fmt.Sprintf(
			"%s: %s against %s. Below, each is shown less %[2]s's mean, with the final difference at the right.%[4]s", meanCurves, c.Baseline, set.about, fullCaveat(others))})
	}
	return all
}

// Faults returns the section on single faults.
func (c Composer) Faults() figures.Section {
	chances, survival := c.long("fault_chances"), c.long("survival")
	if !Defined(c.Set.Table("strategies")).Has("faults_share") { // no test reveals a fault
		return figures.Section{}
	}
	s := figures.Section{Heading: "Each fault", Tables: []figures.Table{
		{Data: chances, CSVOnly: true, Caption: "The chance of finding each fault, and the restricted mean time to it, with 95% intervals."},
		{Data: survival, CSVOnly: true, Caption: "Kaplan-Meier curves: the chance that a fault is not yet found."},
	}}
	if len(c.Targets) > MostPanels {
		return s
	}
	s.Figures = []figures.Figure{{
		Name: "fault-chances", Data: chances.Name, Wide: len(c.Targets) > 1, Caption: "The chance that a session finds each fault, of those that some session found.",
		Chart: figures.Heatmap{Table: everFound(chances), Row: "strategy", Column: "fault", Value: "chance", Facet: c.Facet(), XLabel: "Faults, easiest first", ValueLabel: "Chance of finding it"},
	}}
	if len(c.Targets) == 1 {
		s.Figures = append(s.Figures, c.survivalFigure(survival, chances))
	}
	return s
}

// survivalFigure draws all faults together, and those that took longest, if each has a curve.
func (c Composer) survivalFigure(survival, chances *results.Table) figures.Figure {
	const mostFaults = 5
	found := everFound(chances)
	costs, hardest := map[string]float64{}, slices.DeleteFunc(survival.Distinct("fault"), func(fault string) bool { return fault == allFaults })
	for row, fault := range found.Texts("fault") {
		costs[fault] += found.Numbers("rmst")[row]
	}
	slices.SortStableFunc(hardest, func(a, b string) int { return cmp.Compare(costs[b], costs[a]) })
	shown, note := c.foremost()
	chart := figures.Curves{
		Table: survival.Where("fault", allFaults), X: Axis(c.Cost), Y: "survival", Low: "survival_low", High: "survival_high", Series: "strategy", Only: shown,
		XLabel: c.CostLabel(), YLabel: "Not yet found", Steps: true, PercentY: true, FromZero: true, LogX: c.Cost == session.Seconds,
	}
	caption := "Kaplan-Meier curves, with 95% intervals: the chance that a fault is not yet found, for all revealed faults together"
	for _, fault := range hardest[:min(len(hardest), mostFaults)] {
		chart.Table.Append(survival.Where("fault", fault))
		chart.Facet = "fault"
	}
	if chart.Facet != "" {
		caption += " and for those that took longest"
	}
	return figures.Figure{Name: "survival", Data: survival.Name, Wide: chart.Facet != "", Chart: chart, Caption: caption + "." + note}
}

// everFound returns the chances of the faults that any strategy found.
func everFound(chances *results.Table) *results.Table {
	subjects, faults := chances.Texts("subject"), chances.Texts("fault")
	found := map[[2]string]bool{}
	for row, chance := range chances.Numbers("chance") {
		if chance > 0 {
			found[[2]string{subjects[row], faults[row]}] = true
		}
	}
	return chances.Filter(func(row int) bool { return found[[2]string{subjects[row], faults[row]}] })
}

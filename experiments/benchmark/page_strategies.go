package benchmark

import (
	"fmt"
	"slices"

	"onoff/experiments/strategy"
	"onoff/figures"
	"onoff/figures/results"
)

const meanCurves = "Mean faults found, with 95% intervals"

// fullCaveat keeps a figure from reading as a win for full at equal cost.
func (c Composer) fullCaveat() string {
	if c.Set.Table("strategies").Where("strategy", strategy.Full).Len() == 0 {
		return ""
	}
	return " (at each step, full runs one test of every technique)"
}

// Labels states full's larger budget in its label.
func (p *Plan) Labels() map[string]string {
	var paces []int
	for _, t := range p.Targets {
		if slices.ContainsFunc(t.Runs, func(r Run) bool { return r.Name == strategy.Full }) {
			paces = append(paces, len(t.Techniques))
		}
	}
	switch {
	case len(paces) == 0 || slices.Max(paces) == 1:
		return nil
	case slices.Min(paces) == slices.Max(paces):
		return map[string]string{strategy.Full: fmt.Sprintf("full (%d× tests)", paces[0])}
	}
	return map[string]string{strategy.Full: "full (more tests)"}
}

// leader is the strategy whose comparisons with the others are shown.
func (c Composer) leader() string {
	ran := c.Set.Table("strategies").Distinct("strategy")
	if slices.Contains(ran, c.Leader) {
		return c.Leader
	}
	return ran[max(slices.Index(ran, strategy.OnOff), 0)]
}

// Strategies returns the section on the faults found.
func (c Composer) Strategies() figures.Section {
	t, chances := c.Set.Table("strategies"), c.Set.Table("fault_chances")
	s := figures.Section{Heading: "Faults found", Figures: c.curveFigures(), Tables: []figures.Table{
		{
			Data: t, Caption: "Faults found at the end of the budget.",
			View:    c.TargetView(t, "strategy", "kind", "faults_mean", "faults_low", "faults_high", "area_mean", "saving"),
			Headers: map[string]string{"faults_mean": "Faults", "faults_low": "Low", "faults_high": "High", "area_mean": "Area"},
			Note: "Area is the mean of the curve over the budget. Saving is the tests that on-off's mean curve needs to reach its final value, " +
				"over the tests that this one's needs; one that never gets there scores its share of that value.",
		},
		{Data: c.Set.Table("curves"), CSVOnly: true, Caption: "Faults found after each test."},
	}}
	if comparisons := c.Set.Table("comparisons"); comparisons != nil {
		s.Tables = append(s.Tables, figures.Table{
			Data: comparisons, View: c.TargetView(against(comparisons, c.leader()), "measure", "b", "difference", "low", "high", "a12", "p_holm"),
			Caption: c.leader() + " against each other strategy.",
			Headers: map[string]string{"b": "Against", "a12": "A12", "p_holm": "p (Holm)"},
			Note:    "p comes from the same standard error as the interval, and is corrected by Holm's method over all pairs of one subject and measure. The CSV file has every pair.",
		})
	}
	if len(c.Targets) == 1 {
		s.Figures = append(s.Figures, figures.Figure{
			Name: "final-faults", Data: t.Name, Caption: meanCurves + ", at the end of the budget.",
			Chart: figures.Dots{Table: t, Row: "strategy", Group: "kind", X: "faults_mean", Low: "faults_low", High: "faults_high", XLabel: "Faults found"},
		})
	}
	if chances != nil {
		s.Tables = append(s.Tables, figures.Table{Data: chances, CSVOnly: true, Caption: "The chance of finding each fault."})
		s.Figures = append(s.Figures, figures.Figure{
			Name: "fault-chances", Data: chances.Name, Wide: len(c.Targets) > 1, Caption: "The chance that a session finds each fault, of those that some session found.",
			Chart: figures.Heatmap{Table: everFound(chances), Row: "strategy", Column: "fault", Value: "chance", Facet: c.Facet(), XLabel: "Faults, easiest first", ValueLabel: "Chance of finding it"},
		})
	}
	return s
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

// against returns the comparisons that involve a strategy, turned so that it is a.
func against(comparisons *results.Table, name string) *results.Table {
	t := comparisons.Filter(func(row int) bool { return comparisons.Texts("a")[row] == name || comparisons.Texts("b")[row] == name })
	numbers := func(column string) []float64 { return slices.Clone(t.Numbers(column)) }
	a, b := slices.Clone(t.Texts("a")), slices.Clone(t.Texts("b"))
	difference, low, high, a12 := numbers("difference"), numbers("low"), numbers("high"), numbers("a12")
	for i := range a {
		if b[i] == name {
			a[i], b[i] = b[i], a[i]
			difference[i], low[i], high[i], a12[i] = 0-difference[i], 0-high[i], 0-low[i], 1-a12[i]
		}
	}
	t.SetTexts("a", a)
	t.SetTexts("b", b)
	t.SetNumbers("difference", difference)
	t.SetNumbers("low", low)
	t.SetNumbers("high", high)
	t.SetNumbers("a12", a12)
	return t
}

// A group is strategies that are shown together with On-Off, since they use like information.
type group struct {
	name, about string
	members     []string
}

func (c Composer) groups() []group {
	t := c.Set.Table("strategies")
	ofKind := func(kind strategy.Kind) []string { return t.Where("kind", string(kind)).Distinct("strategy") }
	named := func(names ...string) []string { return t.Where("strategy", names...).Distinct("strategy") }
	inPaper := []string{strategy.OnOff, strategy.AllRan, strategy.PureOnline, strategy.PureOffline}
	return []group{
		{"fig4-techniques", "each technique alone", ofKind(strategy.OneTechnique)},
		{"fig5-combinations", "plain combinations of the techniques" + c.fullCaveat(), named(strategy.AllRan, strategy.Full)},
		{"fig7-pure", "online or offline learning alone", named(strategy.PureOnline, strategy.PureOffline)},
		{"technique-choosers", "other strategies that only choose a technique",
			slices.DeleteFunc(ofKind(strategy.ChoosesTechniques), func(name string) bool { return slices.Contains(inPaper, name) })},
		{"test-choosers", "strategies that choose tests by their coverage", ofKind(strategy.ChoosesTests)},
		{"hindsight", "limits that see the faults, which no tester can", ofKind(strategy.SeesFaults)},
	}
}

func (c Composer) curveFigures() []figures.Figure {
	curves := c.Set.Table("curves")
	lead := curves.Where("strategy", strategy.OnOff).Distinct("strategy")
	groups := slices.DeleteFunc(c.groups(), func(g group) bool { return len(g.members) == 0 })
	if len(groups) == 0 {
		groups = []group{{name: "on-off", about: strategy.OnOff}}
	}
	var all []figures.Figure
	for _, g := range groups {
		chart := figures.Curves{
			Table: curves, X: "tests", Y: "faults_mean", Low: "faults_low", High: "faults_high", Series: "strategy", Facet: c.Facet(),
			XLabel: "Tests executed", YLabel: "Faults found", FromZero: true, Only: slices.Concat(lead, g.members),
		}
		caption := fmt.Sprintf("%s: %s.", meanCurves, g.about)
		if len(lead) > 0 && len(g.members) > 0 {
			chart.Reference, caption = strategy.OnOff, fmt.Sprintf("%s: on-off against %s. "+
				"Below, each is shown less on-off's mean, with the final difference at the right.", meanCurves, g.about)
		}
		all = append(all, figures.Figure{Name: g.name, Caption: caption, Chart: chart, Data: curves.Name, Wide: len(c.Targets) > 1})
	}
	return all
}

package benchmark

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"onoff/experiments/strategy"
	"onoff/experiments/trial"
	"onoff/experiments/verdict"
	"onoff/figures/results"
)

// A league is the kinds of strategy that have the same information, and so are each other's rivals.
type league struct {
	who   string
	kinds []string
}

var leagues = []league{
	{"choose single tests", []string{string(strategy.ChoosesTests)}},
	{"choose only a technique", []string{string(strategy.ChoosesTechniques), string(strategy.OneTechnique)}},
}

// standings returns the table with a row for each strategy, over all targets if there are several. It may be nil.
func (c Composer) standings() *results.Table {
	if len(c.Targets) > 1 {
		return c.Set.Table("ranks")
	}
	return c.Set.Table("strategies")
}

// best returns the standings of some kinds of strategy, from the largest area.
func (c Composer) best(kinds ...string) *results.Table {
	t := c.standings().Where("kind", kinds...)
	rows, areas := make([]int, t.Len()), t.Numbers("area_share")
	for row := range rows {
		rows[row] = row
	}
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(areas[b], areas[a]) })
	return t.Take(rows)
}

// Scope words the subjects and their budget.
func (c Composer) Scope() string {
	t := c.Set.Table("strategies")
	amount := func(budget float64) string { return verdict.Decimal(budget, t.Column("budget").Decimals) }
	least, most := slices.Min(t.Numbers("budget")), slices.Max(t.Numbers("budget"))
	if len(c.Targets) == 1 {
		subject := c.Set.Table("subjects").Where("subject", c.Targets[0])
		return fmt.Sprintf("the subject %s, with a budget of %s %s. Its %.0f tests reveal %.0f faults",
			c.Targets[0], amount(least), c.Cost, subject.Numbers("tests")[0], subject.Numbers("revealed")[0])
	}
	subjects := fmt.Sprintf("%d subjects", len(c.Targets))
	if groups := c.Set.Table("groups"); groups != nil && len(groups.Distinct("group")) > 1 {
		subjects += fmt.Sprintf(" in %d groups", len(groups.Distinct("group")))
	}
	if least == most {
		return fmt.Sprintf("%s, each with a budget of %s %s", subjects, amount(least), c.Cost)
	}
	return fmt.Sprintf("%s, with budgets of %s to %s %s", subjects, amount(least), amount(most), c.Cost)
}

// Findings returns what was compared, and a paragraph on the best strategy of
// each league beside its nearest rival.
func (c Composer) Findings() []string {
	ran := c.Set.Table("strategies").Distinct("strategy")
	compared := "The strategy " + ran[0] + " was"
	if len(ran) > 1 {
		compared = fmt.Sprintf("%d strategies were", len(ran))
	}
	findings := []string{fmt.Sprintf("%s simulated on %s.", compared, c.Scope())}
	if c.standings() == nil || c.standings().Len() == 0 || math.IsNaN(c.standings().Numbers("area_share")[0]) {
		return findings
	}
	for i, l := range leagues {
		best := c.best(l.kinds...)
		if best.Len() == 0 {
			continue
		}
		name := best.Texts("strategy")[0]
		text := "The strategy " + name
		if best.Len() > 1 {
			text = fmt.Sprintf("Of the strategies that %s, %s has the largest area, the measure of how early faults are found. It", l.who, name)
		} else if i+1 < len(leagues) { // it has no rival that knows as much
			best.Append(c.best(leagues[i+1].kinds...))
		}
		findings = append(findings, text+c.beside(best))
	}
	return findings
}

// beside words the results of the first of some strategies, and of the second as its rival.
func (c Composer) beside(best *results.Table) string {
	name, shares := best.Texts("strategy")[0], best.Numbers("faults_share")
	text, saving := fmt.Sprintf(" ends with %.1f%% of the faults", 100*shares[0]), "saving"
	if len(c.Targets) > 1 {
		text, saving = text+", as a mean over subjects", "median saving"
	}
	if name != c.Baseline && best.Texts("reached")[0] == reached {
		text += fmt.Sprintf(", and its %s over %s is %s", saving, c.Baseline, savingText(best, 0))
	}
	if best.Len() == 1 {
		return text + "."
	}
	rival := best.Texts("strategy")[1]
	text += fmt.Sprintf(". Its nearest rival is %s, with %.1f%%", rival, 100*shares[1])
	if rival != c.Baseline && best.Texts("reached")[1] == reached {
		text += fmt.Sprintf(" and a %s of %s", saving, savingText(best, 1))
	}
	return text + "." + c.relation(name, rival)
}

// relation words the test of one strategy's area against another's.
func (c Composer) relation(a, b string) string {
	pairs, measure, unit, scale := c.Set.Table("comparisons"), trial.Area, "faults", 1.0
	if len(c.Targets) > 1 {
		pairs, measure, unit, scale = c.Set.Table("overall_comparisons"), "area_share", "percentage points", 100
	}
	pair := against(pairs.Where("measure", measure), a).Where("b", b)
	if math.IsNaN(pair.Numbers("low")[0]) {
		return ""
	}
	// Enough decimals to show the interval's width.
	decimals := int(min(max(1-math.Floor(math.Log10(scale*(pair.Numbers("high")[0]-pair.Numbers("low")[0]))), 2), 6))
	show := func(column string) string { return verdict.Decimal(scale*pair.Numbers(column)[0], decimals) }
	return fmt.Sprintf(" In area, %s: the difference is %s %s, with a 95%% interval of %s to %s.",
		verdict.Relation(pair.Texts("relation")[0]).Sentence(a, b), show("difference"), unit, show("low"), show("high"))
}

// against returns the comparisons that involve a strategy, turned so that it is a.
func against(comparisons *results.Table, name string) *results.Table {
	t, turned := comparisons.Where("a", name), comparisons.Where("b", name)
	swap := func(a, b string) {
		if turned.Has(a) {
			first, second := turned.Column(a), turned.Column(b)
			first.Name, second.Name = b, a
		}
	}
	change := func(column string, to func(float64) float64) {
		if turned.Has(column) {
			values := slices.Clone(turned.Numbers(column))
			for i := range values {
				values[i] = to(values[i])
			}
			turned.SetNumbers(column, values)
		}
	}
	swap("a", "b")
	swap("low", "high")
	swap("wins", "losses")
	for _, column := range []string{"difference", "low", "high"} {
		change(column, func(v float64) float64 { return 0 - v }) // not -v, which gives -0
	}
	change("a12", func(v float64) float64 { return 1 - v })
	relations := slices.Clone(turned.Texts("relation"))
	for i := range relations {
		relations[i] = string(verdict.Relation(relations[i]).Reverse())
	}
	turned.SetTexts("relation", relations)
	// Rows of one subject and measure stay together, in the table's order.
	var order []int
	own := 0
	for row, a := range comparisons.Texts("a") {
		if a == name {
			order, own = append(order, own), own+1
		} else if comparisons.Texts("b")[row] == name {
			order = append(order, t.Len()+len(order)-own)
		}
	}
	t.Append(turned)
	return t.Take(order)
}

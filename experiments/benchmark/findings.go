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
		return fmt.Sprintf("%s, with a budget of %s %s. Its %.0f tests reveal %.0f faults",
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
	for _, l := range leagues {
		if c.standings() == nil {
			break
		}
		if best := c.best(l.kinds...); best.Len() > 0 && !math.IsNaN(best.Numbers("area_share")[0]) {
			findings = append(findings, c.winner(l, best))
		}
	}
	return findings
}

func (c Composer) winner(l league, best *results.Table) string {
	name := best.Texts("strategy")[0]
	text := fmt.Sprintf("%s finds %.1f%% of the faults", name, 100*best.Numbers("faults_share")[0])
	if best.Len() > 1 {
		text = fmt.Sprintf("Of the strategies that %s, %s has the largest area: it finds faults earliest. It ends with %.1f%% of them",
			l.who, name, 100*best.Numbers("faults_share")[0])
	}
	if len(c.Targets) > 1 {
		text += ", as a mean over subjects"
	}
	text += "."
	if best.Len() > 1 {
		rival := best.Texts("strategy")[1]
		text += fmt.Sprintf(" Its nearest rival is %s, with %.1f%%.%s", rival, 100*best.Numbers("faults_share")[1], c.relation(name, rival))
	}
	switch saving := best.Numbers("saving")[0]; {
	case name == c.Baseline || math.IsNaN(saving):
	case len(c.Targets) > 1:
		text += fmt.Sprintf(" Its median saving over %s is %.2f.", c.Baseline, saving)
	default:
		text += fmt.Sprintf(" Its saving over %s is %.2f.", c.Baseline, saving)
	}
	return text
}

// relation words the test of one strategy's area against another's.
func (c Composer) relation(a, b string) string {
	pairs, measure := c.Set.Table("comparisons"), trial.Area
	if len(c.Targets) > 1 {
		pairs, measure = c.Set.Table("overall_comparisons"), "area_share"
	}
	pair := against(pairs.Where("measure", measure), a).Where("b", b)
	if math.IsNaN(pair.Numbers("low")[0]) {
		return ""
	}
	show := func(column string) string { return pair.Column(column).Display(0) }
	return fmt.Sprintf(" In area, %s (difference %s, 95%% interval %s to %s).",
		verdict.Relation(pair.Texts("relation")[0]).Sentence(a, b), show("difference"), show("low"), show("high"))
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

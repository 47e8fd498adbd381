package analysis

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"onoff/datasets"
	"onoff/experiments/session"
	"onoff/experiments/strategy"
	"onoff/figures/results"
	"onoff/internal/table"
)

// notes says where the data made the run depart from the method.
func (s *Study) notes() *results.Table {
	t := results.New("notes", results.Text("note"))
	for _, target := range s.base().Targets {
		for _, note := range slices.Concat(target.Notes, s.historyNotes(target)) {
			t.Row().Text(note)
		}
		if reason := s.base().untestable(target); reason != "" {
			t.Row().Text(fmt.Sprintf("No claim about strategies is judged on %s: %s.", target.Name, reason))
		}
	}
	for _, past := range s.History {
		switch n := failures(past.Draws[0]); n {
		case 0, len(past.Draws[0].Executions):
			t.Row().Text(fmt.Sprintf("The session on %s has only one outcome, so it predicts only if no other can.", past.Name))
		case 1:
			t.Row().Text(fmt.Sprintf("The session on %s has one failure, too few to cross-validate.", past.Name))
		}
	}
	for _, note := range s.unjudged() {
		t.Row().Text(note)
	}
	return t
}

// unjudged names the goals and printed values that are about something this run lacks.
func (s *Study) unjudged() (notes []string) {
	e, paper := s.base(), s.paper()
	if target := e.target(paper.Target); e.Config.Paper != nil && target == nil {
		notes = append(notes, fmt.Sprintf("The paper's values are about %q, which is not a target, so they are not judged.", paper.Target))
	} else if paper.Nearest != "" && !slices.Contains(target.History, paper.Nearest) {
		notes = append(notes, fmt.Sprintf("The paper's nearest program, %q, is not in the history, so the claims about it are not judged.", paper.Nearest))
	}
	if goals := e.Config.Goals; goals != nil {
		if s.goals().Len() == 0 {
			notes = append(notes, fmt.Sprintf("The goals are not judged: they need %s and on-off to run on every target.", goals.Strategy))
		}
		for _, name := range slices.Sorted(maps.Keys(goals.SavingOn)) {
			if e.target(name) == nil {
				notes = append(notes, fmt.Sprintf("The goal on %q is not judged: it is not a target.", name))
			}
		}
	}
	return notes
}

func (s *Study) historyNotes(t *Target) []string {
	if !slices.ContainsFunc(t.Runs, func(r Run) bool { return r.History != strategy.IgnoresHistory }) {
		return nil
	}
	if _, ran := t.run(strategy.OnOff); len(t.History) == 0 && ran {
		return []string{fmt.Sprintf("There is no history of another program for %s, so on-off starts uniform, "+
			"smooths the detection rates with α = 0.5, and gives every technique a test in each iteration.", t.Name)}
	}
	var notes []string
	if t.Distances == nil && len(t.History) > 1 {
		notes = append(notes, fmt.Sprintf("%s and its history have no static metric in common, so it is predicted from the "+
			"program whose model does best on the others, not from the nearest.", t.Name))
	}
	for _, past := range s.History {
		if unknown := unknownTechniques(t.Techniques, past.Draws[0]); unknown != nil && t.chooses(past.Name) {
			notes = append(notes, fmt.Sprintf("The session on %s never used %s, so sessions on %s that learn from it start uniform.",
				past.Name, strings.Join(unknown, ", "), t.Name))
		}
	}
	return notes
}

func unknownTechniques(techniques []string, log *datasets.Log) (unknown []string) {
	used := session.TechniquesUsed(log)
	for _, technique := range techniques {
		if table.Index(used, technique) < 0 {
			unknown = append(unknown, technique)
		}
	}
	return unknown
}

// chooses reports whether any draw of the history made the program the predictor.
func (t *Target) chooses(program string) bool {
	for _, choices := range t.Choices {
		for _, c := range choices {
			if t.History[c.Program] == program {
				return true
			}
		}
	}
	return false
}

// numbers holds the headline results, as they should read in a paper.
func (s *Study) numbers() *results.Table {
	t := results.New("numbers", results.Text("name"), results.Text("value"))
	e := s.base()
	t.Row().Text("repetitions").Text(fmt.Sprint(e.Config.Repetitions))
	for _, target := range e.Targets {
		add := func(name, value string) { t.Row().Text(target.Name + " " + name).Text(value) }
		add("budget", fmt.Sprint(target.Budget))
		if nearest := target.nearestFirst(); len(nearest) > 0 {
			add("nearest", target.History[nearest[0]])
		}
		for _, r := range target.Runs {
			add(r.Name+" faults", decimal(r.Faults(), 1))
			add(r.Name+" saving", decimal(target.saving(r), 2))
			if r.Name == strategy.OnOff {
				add("alpha", decimal(r.Mean("alpha"), 2))
			}
		}
	}
	for _, st := range e.standings() {
		t.Row().Text(st.Name + " mean saving").Text(decimal(e.meanSaving(st), 2))
	}
	return t
}

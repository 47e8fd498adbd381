// Package onoff is the study of Cotroneo, Pietrantuono and Russo, "A
// Learning-Based Method for Combining Testing Techniques", ICSE 2013.
//
// It builds on package benchmark, which plays the sessions and compares the
// strategies. It adds the paper's tables and figures about learning, which any
// config with a history gets, and verdicts on the paper's claims. The values that
// the paper printed are in the config's [Paper] table. They are shown beside ours
// and judged, and no experiment reads them.
package onoff

import (
	"cmp"
	"slices"

	"onoff/experiments/benchmark"
	"onoff/experiments/learn"
	"onoff/experiments/session"
	"onoff/pipeline"
	"onoff/pipeline/config"
	"onoff/pipeline/sources"
	"onoff/pipeline/work"
)

// Kind tells the pipeline how to read this study's config.
var Kind = config.Kind{
	Keys:    []string{"paper", "history"},
	New:     func() config.Settings { return &Study{Study: *benchmark.New()} },
	Aliases: benchmark.Kind.Aliases,
	Fixed:   append([]string{"paper"}, benchmark.Kind.Fixed...),
	Upgrade: benchmark.Kind.Upgrade,
}

// A Study is a comparison of strategies, and what the paper printed about it.
type Study struct {
	benchmark.Study
	Paper *Paper `toml:"paper,omitempty"`
}

// Load reads a config for a live session, which uses only its comparison.
func Load(nameOrPath string) (*benchmark.Study, error) {
	settings, err := config.Load([]config.Kind{Kind}, nameOrPath, nil)
	if err != nil {
		return nil, err
	}
	return &settings.(*Study).Study, nil
}

// earlyShare is the part of the budget after which, by the paper, single
// techniques and pure online learning stop finding faults.
const earlyShare = 0.4

// Validate implements pipeline.Study.
func (s *Study) Validate() error {
	err := s.Study.Validate()
	if s.Paper == nil {
		return err
	}
	if s.Paper.Learner != "" {
		err = cmp.Or(err, s.Known("paper.learner", "a learner", s.Paper.Learner, learn.Names()))
	}
	for _, metric := range s.Paper.TopMetrics {
		err = cmp.Or(err, s.Known("paper.top_metrics", "a dynamic metric", metric, session.MetricNames[:]))
	}
	return err
}

// A plan is the comparison's plan, with the paper.
type plan struct {
	*benchmark.Plan
	paper *Paper
}

// Plan implements pipeline.Study.
func (s *Study) Plan(files *sources.Set) (pipeline.Plan, error) {
	// The user may replace the paper's target, and readings about its pools then say nothing.
	if s.IsVariant() && s.Paper != nil && s.Pools[s.Paper.Target] != nil && !slices.ContainsFunc(s.Targets, func(t benchmark.TargetEntry) bool {
		folder, err := s.OpenSubject(t.Subject)
		return err == nil && folder.Name == s.Paper.Target
	}) {
		return nil, pipeline.ErrSkip
	}
	sessions, err := s.PlanSessions(files, earlyShare)
	return plan{sessions, s.Paper}, err
}

// Report implements pipeline.Plan.
func (p plan) Report(variants []pipeline.Variant) (pipeline.Report, error) {
	s, comparison := p.Study, p.Page(variants)
	task := analyse{
		Paper: p.paper, Settings: s.Settings, Procedure: s.Procedure, Repetitions: s.Repetitions,
		Comparison: comparison.Tables[0], History: p.History, Targets: p.Targets,
		Learning: p.planLearning(), Choices: p.planChoices(variants),
	}
	shown := page{Paper: p.paper, Settings: s.Settings, Selection: s.Selection}
	for _, v := range variants {
		if v.Setting == "" {
			task.Readings = append(task.Readings, reading{v.Name, benchmark.Of(v).Study.Repetitions, benchmark.Of(v).Targets})
			shown.Readings = append(shown.Readings, s.Readings[slices.IndexFunc(s.Readings, func(r config.Reading) bool { return r.Name == v.Name })])
		}
	}
	task.HasReadings = len(s.Readings) > 0
	comparison.Tables = append(comparison.Tables, work.AddLocal("analyse", "the paper's tables", task))
	shown.Page = comparison
	return pipeline.Report{Page: shown, Labels: p.Labels(), Files: []work.Ref[work.Files]{work.AddLocal("export", "features", exportFeatures{p.History})}}, nil
}

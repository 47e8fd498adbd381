// Package benchmark is the study that compares any strategies on any subjects.
//
// [Study] holds its part of a config. Its Plan resolves the names there, and
// plans these units:
//
//	ingest          read a subject or a log
//	history         simulate the past sessions on one subject
//	cross-predict   test each past session's models on the others, where no static metrics decide
//	cross-validate  choose a program and a learner for the targets, for one draw
//	prior           gather one target's choices
//	simulate        play a block of one strategy's sessions on one target
//	analyse         make each target's tables, and then those over all targets
//
// The three in the middle run only if a strategy learns from history, and the
// first two of those only if it uses a model. Another
// study can build on a [Plan], as package onoff does.
package benchmark

import (
	"cmp"
	"errors"
	"fmt"

	"onoff/experiments/learn"
	"onoff/experiments/offline"
	"onoff/experiments/session"
	"onoff/experiments/strategy"
	"onoff/experiments/strategy/external"
	"onoff/internal/tomlfile"
	"onoff/pipeline/config"
)

// Kind tells the pipeline how to read this study's config.
var Kind = config.Kind{
	Keys:    []string{"target"},
	New:     func() config.Settings { return New() },
	Aliases: map[string]string{"budget": "target.budget"},
	Fixed:   []string{"goals", "margin", "export_orders"},
	// Release 0.1.0 had no other cost.
	Upgrade: func(f *tomlfile.File) { f.Default("cost", string(session.Executions)) },
}

// A Study states the comparison. docs/config.md describes each key.
type Study struct {
	config.Config
	Cost       session.Cost `toml:"cost"`
	Histories  int          `toml:"histories"`
	Strategies []string     `toml:"strategies,omitempty"` // nil for each target's defaults
	Techniques []string     `toml:"techniques,omitempty"` // nil for each subject's defaults
	Baseline   string       `toml:"baseline,omitempty"`   // empty for the first of usualBaselines that runs
	// Margin is the share of the revealed faults within which two strategies are level.
	Margin          float64 `toml:"margin"`
	MergeDuplicates bool    `toml:"merge_duplicates"`
	SurvivalFaults  int     `toml:"survival_faults"`
	ExportOrders    int     `toml:"export_orders,omitzero"` // of so many sessions
	strategy.Parameters
	offline.Settings
	offline.Procedure

	History []HistoryEntry        `toml:"history,omitempty"`
	Targets []TargetEntry         `toml:"target,omitempty"`
	Own     []external.Definition `toml:"strategy,omitempty"`
	// Pools gives, by subject and then technique, the pools whose union it draws from.
	Pools map[string]map[string][]string `toml:"pools,omitempty"`
	Goals *Goals                         `toml:"goals,omitempty"`
}

// A HistoryEntry is a past session: simulated on a subject, or read from a log.
// With a log, the subject only names the program and gives its static metrics.
type HistoryEntry struct {
	Subject    string   `toml:"subject,omitempty"`
	Budget     Budget   `toml:"budget,omitempty"`
	Group      string   `toml:"group,omitempty"`
	Techniques []string `toml:"techniques,omitempty"`
	Log        string   `toml:"log,omitempty"`
	Metrics    string   `toml:"metrics,omitempty"`
}

// A TargetEntry is a subject, or a pattern for several, on which the strategies are compared.
type TargetEntry struct {
	Subject    string   `toml:"subject"`
	Budget     Budget   `toml:"budget"`
	Group      string   `toml:"group,omitempty"`
	Techniques []string `toml:"techniques,omitempty"`
}

// New returns the defaults.
func New() *Study {
	return &Study{
		Config:         config.Defaults(),
		Cost:           session.Tests,
		Histories:      20,
		Margin:         0.01,
		SurvivalFaults: 100,
		Parameters:     strategy.DefaultParameters(),
		Settings:       offline.PaperSettings(),
		Procedure:      offline.Procedure{Selection: offline.Basic, Learner: offline.AnyLearner},
	}
}

// Limits on an experiment, well above real use.
const (
	maxHistories = 1000
	maxSplits    = 100_000
	maxOrders    = 1000
)

// Validate checks all that can be checked without reading a subject.
func (s *Study) Validate() error {
	return cmp.Or(
		s.OneOf("cost", string(s.Cost), session.Costs()...),
		s.Require("margin", s.Margin > 0 && s.Margin < 1, "between 0 and 1"),
		s.Require("survival_faults", s.SurvivalFaults >= 0, "at least 0"),
		s.UpTo("histories", s.Histories, maxHistories),
		s.UpTo("splits", s.Splits, maxSplits),
		s.validateParameters(),
		s.Require("train_share", s.TrainShare > 0 && s.TrainShare < 1, "between 0 and 1"),
		s.Require("significance", s.Significance > 0 && s.Significance < 1, "between 0 and 1"),
		s.OneOf("features", string(s.Features), string(session.Before), string(session.After)),
		s.OneOf("selection", s.Selection, offline.Basic, offline.Zimmermann),
		s.OneOf("learner", s.Learner, append(learn.Names(), offline.AnyLearner)...),
		s.validateLearners(),
		s.Distinct("strategies", s.Strategies),
		s.Distinct("techniques", s.Techniques),
		s.Require("export_orders", s.ExportOrders >= 0 && s.ExportOrders <= maxOrders, fmt.Sprint("from 0 to ", maxOrders)),
		s.validateOwn(),
		s.validateHistory(),
		s.validateTargets(),
		s.validateGoals(),
	)
}

func (s *Study) validateParameters() error {
	err := s.Parameters.Validate()
	if parameter, ok := errors.AsType[*strategy.ParameterError](err); ok {
		return s.Errorf(parameter.Key, "%v", err)
	}
	return err
}

func (s *Study) validateLearners() error {
	err := s.Distinct("learners", s.Learners)
	for _, learner := range s.Learners {
		err = cmp.Or(err, s.OneOf("learners", learner, learn.Names()...))
	}
	return err
}

func (s *Study) validateHistory() (err error) {
	for i, h := range s.History {
		path := fmt.Sprintf("history.%d", i)
		switch {
		case h.Subject == "" && h.Log == "":
			err = cmp.Or(err, s.Errorf(path, "a [[history]] needs a subject or a log"))
		case (h.Log != "" || h.Metrics != "") && s.IsPattern(h.Subject):
			err = cmp.Or(err, s.Errorf(path+".subject", "a log or a file of metrics is of one program, so subject cannot be a pattern"))
		case h.Log != "" && h.Techniques != nil:
			err = cmp.Or(err, s.Errorf(path+".techniques", "a log names its own techniques: remove techniques"))
		case h.Log == "" || h.Budget != "":
			err = cmp.Or(err, s.validateSession(path, h.Budget, h.Techniques))
		}
	}
	return err
}

func (s *Study) validateTargets() (err error) {
	for i, t := range s.Targets {
		path := fmt.Sprintf("target.%d", i)
		if t.Subject == "" {
			err = cmp.Or(err, s.Errorf(path, "a [[target]] needs a subject"))
		}
		err = cmp.Or(err, s.validateSession(path, t.Budget, t.Techniques))
	}
	return err
}

func (s *Study) validateSession(path string, budget Budget, techniques []string) error {
	return cmp.Or(s.validateBudget(path+".budget", budget), s.Distinct(path+".techniques", techniques))
}

// Package benchmark is the study that compares any strategies on any subjects.
//
// [Study] holds its part of a config. Its Plan resolves the names there, and
// plans these units:
//
//	ingest          read a subject or a log
//	history         simulate the past sessions on one subject
//	cross-predict   test each past session's models on the others, for one draw of the history
//	cross-validate  choose a program and a learner for the targets, for one draw
//	prior           gather one target's choices
//	simulate        play a block of one strategy's sessions on one target
//	analyse         make each target's tables, and then those over all targets
//
// The three in the middle run only if a strategy learns from history. Another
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
	"onoff/pipeline/config"
)

// Kind tells the pipeline how to read this study's config.
var Kind = config.Kind{
	Keys:    []string{"target"},
	New:     func() config.Settings { return New() },
	Aliases: map[string]string{"budget": "target.budget"},
	Fixed:   []string{"goals"},
}

// A Study states the comparison. docs/config.md describes each key.
type Study struct {
	config.Config
	Histories  int      `toml:"histories"`
	Strategies []string `toml:"strategies,omitempty"` // nil for each target's defaults
	Techniques []string `toml:"techniques,omitempty"` // nil for each subject's defaults
	strategy.Parameters
	offline.Settings
	offline.Procedure

	History []HistoryEntry `toml:"history,omitempty"`
	Targets []TargetEntry  `toml:"target,omitempty"`
	// Pools gives, by subject and then technique, the pools whose union it draws from.
	Pools map[string]map[string][]string `toml:"pools,omitempty"`
	Goals *Goals                         `toml:"goals,omitempty"`
}

// A HistoryEntry is a past session: simulated on a subject, or read from a log.
// With a log, the subject only names the program and gives its static metrics.
type HistoryEntry struct {
	Subject    string   `toml:"subject,omitempty"`
	Budget     int      `toml:"budget,omitzero"`
	Techniques []string `toml:"techniques,omitempty"`
	Log        string   `toml:"log,omitempty"`
	Metrics    string   `toml:"metrics,omitempty"`
}

// A TargetEntry is a subject on which the strategies are compared.
type TargetEntry struct {
	Subject    string   `toml:"subject"`
	Budget     int      `toml:"budget"`
	Techniques []string `toml:"techniques,omitempty"`
}

// New returns the defaults.
func New() *Study {
	return &Study{
		Config:     config.Defaults(),
		Histories:  20,
		Parameters: strategy.DefaultParameters(),
		Settings:   offline.PaperSettings(),
		Procedure:  offline.Procedure{Selection: offline.Basic, Learner: offline.AnyLearner},
	}
}

// Limits on an experiment, well above real use.
const (
	maxBudget    = 1_000_000
	maxHistories = 1000
	maxSplits    = 100_000
)

// Validate checks all that can be checked without reading a subject.
func (s *Study) Validate() error {
	return cmp.Or(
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
		case h.Log != "" && h.Techniques != nil:
			err = cmp.Or(err, s.Errorf(path+".techniques", "a log names its own techniques: remove techniques"))
		case h.Log == "" || h.Budget != 0:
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

func (s *Study) validateSession(path string, budget int, techniques []string) error {
	if budget == 0 {
		return s.Errorf(path+".budget", "a budget of at least 1 test is needed")
	}
	return cmp.Or(s.UpTo(path+".budget", budget, maxBudget), s.Distinct(path+".techniques", techniques))
}

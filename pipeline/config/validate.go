package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"onoff/experiments/learn"
	"onoff/experiments/offline"
	"onoff/experiments/session"
	"onoff/experiments/strategy"
	"onoff/figures"
	"onoff/internal/input"
	"onoff/pipeline/slurm"
)

// Limits on an experiment, well above real use.
const (
	maxRepetitions = 10_000_000
	maxBudget      = 1_000_000
	maxHistories   = 1000
	maxSplits      = 100_000
	maxSweptValues = 1000
)

// validate checks all that can be checked without reading a subject.
func (c *Config) validate() error {
	return cmp.Or(
		c.upTo("repetitions", c.Repetitions, maxRepetitions),
		c.upTo("histories", c.Histories, maxHistories),
		c.upTo("splits", c.Splits, maxSplits),
		c.Locate(c.Parameters.Validate()),
		c.require("train_share", c.TrainShare > 0 && c.TrainShare < 1, "between 0 and 1"),
		c.require("significance", c.Significance > 0 && c.Significance < 1, "between 0 and 1"),
		c.oneOf("features", string(c.Features), string(session.Before), string(session.After)),
		c.oneOf("selection", c.Selection, offline.Basic, offline.Zimmermann),
		c.oneOf("learner", c.Learner, append(learn.Names(), offline.AnyLearner)...),
		c.validateLearners(),
		c.distinct("strategies", c.Strategies),
		c.distinct("techniques", c.Techniques),
		c.validateHistory(),
		c.validateTargets(),
		c.validateMelba(),
		c.validateVariants(),
		c.Locate(c.Figures.Validate()),
		c.Locate(c.Slurm.Validate()),
	)
}

// Locate points an error in the figures or slurm table to its line.
func (c *Config) Locate(err error) error {
	if parameter, ok := errors.AsType[*strategy.ParameterError](err); ok {
		return c.Errorf(parameter.Key, "%v", err)
	}
	if style, ok := errors.AsType[*figures.StyleError](err); ok {
		return c.Errorf("figures."+style.Key, "%v", err)
	}
	if setting, ok := errors.AsType[*slurm.SettingError](err); ok {
		return c.Errorf("slurm."+setting.Key, "%v", err)
	}
	return err
}

func keyOf(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }

func (c *Config) require(path string, ok bool, rule string) error {
	if ok {
		return nil
	}
	return c.Errorf(path, "%s must be %s", keyOf(path), rule)
}

func (c *Config) upTo(path string, value, limit int) error {
	return c.require(path, 1 <= value && value <= limit, fmt.Sprintf("from 1 to %d, not %d", limit, value))
}

func (c *Config) oneOf(path, value string, known ...string) error {
	if slices.Contains(known, value) {
		return nil
	}
	return c.Errorf(path, "unknown value %q for %s; the nearest is %q (known: %s)",
		value, keyOf(path), input.Nearest(value, known), strings.Join(known, ", "))
}

// distinct accepts a list that is absent, or that has names and no name twice.
func (c *Config) distinct(path string, names []string) error {
	for i, name := range names {
		if slices.Index(names, name) < i {
			return c.Errorf(fmt.Sprintf("%s.%d", path, i), "%s lists %q twice", keyOf(path), name)
		}
	}
	return c.require(path, names == nil || len(names) > 0, "a list of at least one, or left out")
}

func (c *Config) validateLearners() error {
	err := c.distinct("learners", c.Learners)
	for _, learner := range c.Learners {
		err = cmp.Or(err, c.oneOf("learners", learner, learn.Names()...))
	}
	return err
}

func (c *Config) validateHistory() (err error) {
	for i, h := range c.History {
		path := fmt.Sprintf("history.%d", i)
		switch {
		case h.Subject == "" && h.Log == "":
			err = cmp.Or(err, c.Errorf(path, "a [[history]] needs a subject or a log"))
		case h.Log != "" && h.Techniques != nil:
			err = cmp.Or(err, c.Errorf(path+".techniques", "a log names its own techniques: remove techniques"))
		case h.Log == "" || h.Budget != 0:
			err = cmp.Or(err, c.validateSession(path, h.Budget, h.Techniques))
		}
	}
	return err
}

func (c *Config) validateTargets() (err error) {
	if len(c.Melba) > 0 && len(c.Targets)+len(c.History) > 0 {
		return c.Errorf("melba", "a config holds [[melba]] or [[target]] tables, not both")
	}
	for i, t := range c.Targets {
		path := fmt.Sprintf("target.%d", i)
		if t.Subject == "" {
			err = cmp.Or(err, c.Errorf(path, "a [[target]] needs a subject"))
		}
		err = cmp.Or(err, c.validateSession(path, t.Budget, t.Techniques))
	}
	return err
}

func (c *Config) validateSession(path string, budget int, techniques []string) error {
	if budget == 0 {
		return c.Errorf(path+".budget", "a budget of at least 1 test is needed")
	}
	return cmp.Or(c.upTo(path+".budget", budget, maxBudget), c.distinct(path+".techniques", techniques))
}

func (c *Config) validateVariants() (err error) {
	var readings []string
	for i, reading := range c.Readings {
		if reading.Name == "" || len(reading.Set) == 0 {
			return c.Errorf(fmt.Sprintf("reading.%d", i), "a [[reading]] needs a name and at least one KEY=VALUE in set")
		}
		if reading.Name == Unvaried {
			return c.Errorf(fmt.Sprintf("reading.%d.name", i), "%q names the config itself: choose another name", Unvaried)
		}
		readings = append(readings, reading.Name)
	}
	for _, setting := range slices.Sorted(maps.Keys(c.Sweep)) {
		values := []string{}
		for _, v := range c.Sweep[setting] {
			values = append(values, string(v))
		}
		err = cmp.Or(err, c.require("sweep."+setting, len(values) <= maxSweptValues, "a list of at most 1000 values"))
		if err == nil {
			err = c.distinct("sweep."+setting, values)
		}
	}
	return cmp.Or(err, c.distinct("reading", readings))
}

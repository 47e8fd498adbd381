// Package config reads and checks the TOML file that states an experiment.
package config

import (
	"onoff/experiments/offline"
	"onoff/experiments/strategy"
	"onoff/figures"
	"onoff/pipeline/slurm"
)

// A Config states a whole experiment. docs/config.md describes each key.
type Config struct {
	Name string `toml:"-"` // of the file, or the bundled config
	Dir  string `toml:"-"` // where relative paths start; Bundled for a bundled config

	Title       string   `toml:"title,omitempty"`
	Notes       []string `toml:"notes,omitempty"`
	Seed        int64    `toml:"seed"`
	Repetitions int      `toml:"repetitions"`
	Histories   int      `toml:"histories"`
	Strategies  []string `toml:"strategies,omitempty"` // nil for each target's defaults
	Techniques  []string `toml:"techniques,omitempty"` // nil for each subject's defaults
	strategy.Parameters
	offline.Settings
	offline.Procedure

	History []History `toml:"history,omitempty"`
	Targets []Target  `toml:"target,omitempty"`
	// Pools gives, by subject and then technique, the pools whose union it draws from.
	Pools map[string]map[string][]string `toml:"pools,omitempty"`

	Readings []Reading          `toml:"reading,omitempty"`
	Sweep    map[string][]Value `toml:"sweep,omitempty"`
	Paper    *Paper             `toml:"paper,omitempty"`
	Goals    *Goals             `toml:"goals,omitempty"`
	Melba    []Melba            `toml:"melba,omitempty"`
	Figures  figures.Style      `toml:"figures"`
	Slurm    slurm.Settings     `toml:"slurm,omitempty"`

	source source
}

// History is one past session: simulated on a subject, or read from a log.
// With a log, the subject only names the program and gives its static metrics.
type History struct {
	Subject    string   `toml:"subject,omitempty"`
	Budget     int      `toml:"budget,omitzero"`
	Techniques []string `toml:"techniques,omitempty"`
	Log        string   `toml:"log,omitempty"`
	Metrics    string   `toml:"metrics,omitempty"`
}

// A Target is a subject on which the strategies are compared.
type Target struct {
	Subject    string   `toml:"subject"`
	Budget     int      `toml:"budget"`
	Techniques []string `toml:"techniques,omitempty"`
}

// Goals are what a strategy should achieve over all targets, measured against On-Off.
type Goals struct {
	Strategy    string             `toml:"strategy"`
	Saving      float64            `toml:"saving,omitzero"`       // as a geometric mean
	SavingOn    map[string]float64 `toml:"saving_on,omitempty"`   // by subject
	FaultsShare float64            `toml:"faults_share,omitzero"` // on every subject
	RankBehind  []string           `toml:"rank_behind,omitempty"` // the only strategies that may rank ahead
}

func defaults() *Config {
	return &Config{
		Seed:        1,
		Repetitions: 1000,
		Histories:   20,
		Parameters:  strategy.DefaultParameters(),
		Settings:    offline.PaperSettings(),
		Procedure:   offline.Procedure{Selection: offline.Basic, Learner: offline.AnyLearner},
		Figures:     figures.DefaultStyle(),
	}
}

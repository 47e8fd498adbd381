package slurm

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// Settings is a config's [slurm] table. The zero value is valid: it leaves
// each choice to the cluster or, for the limits, to the defaults named here.
type Settings struct {
	Partition  string   `toml:"partition,omitempty"`
	Account    string   `toml:"account,omitempty"`
	Time       string   `toml:"time,omitempty"`       // per task, as sbatch --time takes it
	Memory     string   `toml:"memory,omitempty"`     // per task, as sbatch --mem takes it
	CPUs       int      `toml:"cpus,omitzero"`        // per task; default 1
	MaxTasks   int      `toml:"max_tasks,omitzero"`   // submitted at once, sharing the units; default 100
	MaxRunning int      `toml:"max_running,omitzero"` // running at once; default all
	Options    []string `toml:"options,omitempty"`    // more for sbatch, such as "--qos=long"
}

// A SettingError says which key of the [slurm] table is wrong, and why.
type SettingError struct {
	Key, Cause string
}

func (e *SettingError) Error() string { return "slurm." + e.Key + " " + e.Cause }

// Validate returns a *SettingError for the first setting that cannot be used.
func (s Settings) Validate() error {
	switch {
	case strings.ContainsFunc(s.Partition, unicode.IsControl):
		return badSetting("partition", "a name", s.Partition)
	case strings.ContainsFunc(s.Account, unicode.IsControl):
		return badSetting("account", "a name", s.Account)
	case !emptyOrMatches(s.Time, `(?i)^((\d+-)?\d+(:\d+){0,2}|unlimited|infinite)$`):
		return badSetting("time", `minutes, "hours:minutes:seconds" or "days-hours"`, s.Time)
	case !emptyOrMatches(s.Memory, `(?i)^\d+([KMGT]B?)?$`):
		return badSetting("memory", `a whole size such as "500M" or "2G"`, s.Memory)
	case s.CPUs < 0:
		return &SettingError{"cpus", "cannot be negative"}
	case s.MaxTasks < 0:
		return &SettingError{"max_tasks", "cannot be negative"}
	case s.MaxRunning < 0:
		return &SettingError{"max_running", "cannot be negative"}
	}
	for _, option := range s.Options {
		if !strings.HasPrefix(option, "--") {
			return badSetting("options", `long options such as "--qos=long"`, option)
		}
	}
	return nil
}

func badSetting(key, want, got string) error {
	return &SettingError{key, fmt.Sprintf("must be %s, not %q", want, got)}
}

func emptyOrMatches(value, pattern string) bool {
	return value == "" || regexp.MustCompile(pattern).MatchString(value)
}

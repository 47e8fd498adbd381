package main

import (
	"fmt"
	"slices"
	"time"
)

func runCases() []benchmark {
	cold := func(args ...string) func(*workspace) job { return func(*workspace) job { return coldRun(args...) } }
	return slices.Concat([]benchmark{
		{name: "init", input: "the starter", prepare: func(*workspace) job { return job{args: []string{"init", "study"}, output: "study"} }},
		{name: "run/small", input: "the starter", prepare: starterRun},
		{name: "run/usual", input: "`paper`", prepare: paperRun, targets: []target{fasterThan(tableIII, 1), underMB(300)}},
		{name: "run/tenfold", input: "`paper`, 10,000 repetitions", tenfold: "run/usual", prepare: tenfoldRun},
		{name: "run/melba", input: "`melba`", prepare: cold("melba")},
		{name: "run/benchmark", input: "`benchmark`", prepare: cold("benchmark"), targets: []target{under(2 * time.Minute)}},
		{name: "run/million", input: "a million sessions on Space", prepare: millionRun, targets: []target{underMB(500)}},
		{name: "cached/small", input: "the starter", prepare: cached(starterRun), targets: []target{under(300 * time.Millisecond)}},
		{name: "cached/usual", input: "`paper`", prepare: cached(cold("paper")), targets: []target{under(300 * time.Millisecond)}},
		{name: "cached/tenfold", input: "`paper`, 10,000 repetitions", tenfold: "cached/usual",
			prepare: cached(tenfoldRun), targets: []target{under(300 * time.Millisecond)}},
	}, sessionCases())
}

func coldRun(args ...string) job {
	return job{args: slices.Concat([]string{"run"}, args, []string{"--out", "out"}), output: "out"}
}

// cached turns a cold run into its repetition with nothing changed.
func cached(prepare func(*workspace) job) func(*workspace) job {
	return func(d *workspace) job {
		args := prepare(d).args
		d.onoff(args...)
		return job{args: args}
	}
}

func starterRun(d *workspace) job {
	d.onoff("init", "study")
	return coldRun("study/study.toml")
}

// tenfoldRun writes outside its workspace, so that the cached case finds the cold one's work.
func tenfoldRun(*workspace) job {
	const out = "../../tenfold-out"
	return job{args: []string{"run", "paper", "--set", "repetitions=10000", "--out", out}, output: out}
}

const tableIII = "WEKA on Table III alone"

// paperRun gives WEKA the histories that the timed run has exported.
func paperRun(*workspace) job {
	j := coldRun("paper")
	p := wekaPeer("crossval", featuresOf("grep"), featuresOf("flex"), featuresOf("make"))
	p.name = tableIII
	j.peers = []peer{p}
	return j
}

func featuresOf(subject string) string { return "out/data/features/" + subject + "-before.arff" }

// config writes an experiment with one history and one target.
func (d *workspace) config(settings, history string, historyBudget int, target string) string {
	return d.text("config.toml", fmt.Sprintf("%s\n[[history]]\nsubject = %q\nbudget = %d\n[[target]]\nsubject = %q\nbudget = 500\n",
		settings, history, historyBudget, target))
}

func millionRun(d *workspace) job {
	return coldRun(d.config("repetitions = 500_000\nstrategies = ['random', 'robustness']", "grep", 600, "space"))
}

// sessionCases time each strategy alone.
func sessionCases() []benchmark {
	const sessions, few = 10_000, 20
	var cases []benchmark
	for _, strategy := range []string{"on-off", "random", "coverage", "robustness", "all-ran", "full", "pure-online", "pure-offline", "scout"} {
		goal := 5000
		if strategy == "scout" {
			goal = 2000
		}
		cases = append(cases, benchmark{
			name:    "sessions/" + strategy,
			input:   grouped(sessions) + " sessions of 500 tests on Space",
			targets: []target{sessionRate(sessions-few, goal)},
			prepare: func(d *workspace) job {
				config := d.config(fmt.Sprintf("repetitions = %d\nstrategies = [%q]", sessions, strategy), "grep", 600, "space")
				j := coldRun(config)
				j.overhead = coldRun(config, "--set", fmt.Sprint("repetitions=", few)).args
				return j
			},
		})
	}
	return cases
}

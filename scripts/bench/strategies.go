package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"time"
)

// echoStrategy does no work, so that only the cost of asking it is timed.
const echoStrategy = `import sys
for line in sys.stdin:
    print('{"technique": "random"}', flush=True)
`

func strategyCases() []benchmark {
	const sessions, budget = 200, 500
	var bare time.Duration
	command := benchmark{
		name:  "own-strategy",
		input: grouped(sessions*budget) + " choices by a Python program",
		prepare: func(d *workspace) job {
			script := d.text("echo.py", echoStrategy)
			bare = d.roundTrip(script, sessions*budget)
			config := d.text("config.toml", fmt.Sprintf("repetitions = %d\nstrategies = ['echo']\n[[target]]\nsubject = 'tcas'\nbudget = %d\n"+
				"[[strategy]]\nname = 'echo'\ncommand = 'python3 %s'\n", 2+sessions, budget, script))
			j := coldRun(config)
			j.overhead = coldRun(config, "--set", "repetitions=2").args
			return j
		},
		targets: []target{{"a choice in at most 2× a bare round trip", func(o outcome) (string, bool) {
			times := ratio((o.ours.wall-o.overhead.wall)/(sessions*budget), bare)
			return factor(times), times <= 2
		}}},
	}
	cases := []benchmark{command}
	for _, name := range []string{"adaptive-random", "greedy-coverage"} {
		cases = append(cases, threeSizes(name, "one order of all of %s tests", 200, 2000, func(d *workspace, tests int) job {
			return coldRun(d.text("config.toml", fmt.Sprintf("repetitions = 1\nstrategies = [%q]\n[[target]]\nsubject = %q\nbudget = %d\n",
				name, d.subject(tests), tests)))
		})[usualSize:]...)
	}
	return cases
}

// roundTrip returns the mean time to send a Python script a short line and to read its answer.
func (d *workspace) roundTrip(script string, trips int) time.Duration {
	python := d.command([]string{"python3", script})
	in, inErr := python.StdinPipe()
	out, outErr := python.StdoutPipe()
	if d.check(errors.Join(inErr, outErr, python.Start())); d.err != nil {
		return 0
	}
	answers, start := bufio.NewReader(out), time.Time{}
	for trip := 0; trip <= trips && d.err == nil; trip++ {
		if trip == 1 { // the first waited for Python to start
			start = time.Now()
		}
		_, writeErr := io.WriteString(in, "{}\n")
		_, readErr := answers.ReadSlice('\n')
		d.check(errors.Join(writeErr, readErr))
	}
	each := time.Since(start) / time.Duration(trips)
	d.check(errors.Join(in.Close(), python.Wait()))
	return each
}

// Command bench times every onoff command as a whole process, beside its peers,
// and prints Markdown tables. See docs/performance.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

func allCases() []benchmark {
	return slices.Concat(runCases(), manyCases(), subjectCases(), importCases(), measureCases(), mutateCases(), metricsCases(),
		classifyCases(), crossvalCases(), compareCases(), nextCases(), strategyCases(), framesCases(), refineCases())
}

func main() {
	binary := flag.String("onoff", "bin/onoff", "the binary to time")
	pattern := flag.String("run", "", "time only the cases whose names match this regular expression")
	list := flag.Bool("list", false, "list the cases, and time nothing")
	keep := flag.Bool("keep", false, "keep the generated inputs, for profiling")
	flag.Parse()
	cases, err := selectCases(*pattern)
	if err == nil && *list {
		for _, c := range cases {
			fmt.Printf("%-22s %s\n", c.name, c.input)
		}
	} else if err == nil {
		err = timeCases(cases, *binary, *keep)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func selectCases(pattern string) ([]benchmark, error) {
	wanted, err := regexp.Compile(pattern)
	if err != nil {
		return nil, err
	}
	cases := slices.DeleteFunc(allCases(), func(c benchmark) bool { return !wanted.MatchString(c.name) })
	if len(cases) == 0 {
		return nil, fmt.Errorf("no case matches %q; see -list", pattern)
	}
	return cases, nil
}

var errSkipped = errors.New("skipped")

// timeCases goes on past a case that fails, and reports it at the end.
func timeCases(cases []benchmark, binary string, keep bool) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	binary, err := filepath.Abs(binary)
	if err != nil {
		return err
	}
	root, err := os.MkdirTemp("", "onoff-bench-")
	if err != nil {
		return err
	}
	if keep {
		fmt.Fprintln(os.Stderr, "Inputs are kept in", root)
	} else {
		defer os.RemoveAll(root)
	}
	var outcomes []outcome
	var failures []error
	for _, c := range cases {
		if _, err := os.Stat(c.needs); c.needs != "" && err != nil {
			outcomes = append(outcomes, outcome{benchmark: c, err: errSkipped})
			continue
		}
		start := time.Now()
		dir := filepath.Join(root, c.name)
		o := c.measure(newWorkspace(ctx, binary, dir))
		if !keep {
			o.err = errors.Join(o.err, os.RemoveAll(dir)) // the largest input is 1.5 GB
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if o.err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", c.name, o.err))
		}
		outcomes = append(outcomes, o)
		fmt.Fprintf(os.Stderr, "%s took %s in all\n", c.name, duration(time.Since(start)))
	}
	printReport(outcomes)
	return errors.Join(failures...)
}

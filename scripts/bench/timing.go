package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"
)

// A command is run again until it has had so long, or so many runs.
const (
	enoughTime = time.Second
	enoughRuns = 15
)

// A timing is of one whole process and its children.
type timing struct {
	wall, cpu time.Duration
	peakMB    float64 // 0 if unknown
	count     int     // see job.count
}

// time returns the run whose wall time is the median.
//
// GNU time watches the first run for its peak memory, because Linux would count
// this program's own in that of a process that Go starts. It adds a millisecond,
// so that run is timed only if it is long.
func (d *workspace) time(args []string, output string) (timing, error) {
	watch := []string{"time", "--format=%M", "--output=peak.txt"}
	if d.command(append(watch, "true")).Run() != nil {
		watch = nil
	}
	first, err := d.timeOnce(slices.Concat(watch, args), output)
	report, _ := os.ReadFile(d.path("peak.txt")) // absent without GNU time
	kilobytes, _ := strconv.ParseFloat(string(bytes.TrimSpace(report)), 64)
	var runs []timing
	for spent := first.wall; err == nil && spent < enoughTime && len(runs) < enoughRuns; {
		var run timing
		run, err = d.timeOnce(args, output)
		runs, spent = append(runs, run), spent+run.wall
	}
	if len(runs) < 3 {
		runs = append(runs, first)
	}
	slices.SortFunc(runs, func(a, b timing) int { return cmp.Compare(a.wall, b.wall) })
	median := runs[(len(runs)-1)/2]
	median.peakMB = kilobytes * 1024 / 1e6
	return median, err
}

func (d *workspace) timeOnce(args []string, output string) (timing, error) {
	if output != "" {
		if err := os.RemoveAll(d.path(output)); err != nil {
			return timing{}, err
		}
	}
	var messages bytes.Buffer
	command := d.command(args)
	command.Stderr = &messages
	start := time.Now()
	if err := command.Run(); err != nil {
		return timing{}, fmt.Errorf("%w\n%s", err, &messages)
	}
	return timing{wall: time.Since(start), cpu: command.ProcessState.UserTime() + command.ProcessState.SystemTime()}, nil
}

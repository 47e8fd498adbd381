package pipeline

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"onoff/internal/input"
	"onoff/pipeline/slurm"
	"onoff/pipeline/work"
)

const (
	// NFS can hide another machine's new file for a minute.
	fileSystemLag = 70 * time.Second
	logsShown     = 5
	linesShown    = 10
)

// checkTasks returns an error that describes the tasks that did not deliver.
// The cache, not a task's state, says whether it did.
func (c *cluster) checkTasks(ctx context.Context, tasks []slurm.Task, states map[string]string, shares [][]work.Key) error {
	var reports []string
	deadline := time.Now().Add(fileSystemLag)
	for i, task := range tasks {
		lost := c.uncached(shares[i])
		for len(lost) > 0 && states[task.ID] == slurm.Completed && time.Now().Before(deadline) && ctx.Err() == nil {
			time.Sleep(time.Second)
			lost = c.uncached(lost)
		}
		if len(lost) == 0 {
			continue
		}
		var bad input.Error
		if text, err := os.ReadFile(refusalPath(c.jobs.Dir, i)); err == nil && json.Unmarshal(text, &bad) == nil {
			return &bad
		}
		report := fmt.Sprintf("task %s: %s, with %s not finished, such as %s",
			task.ID, describeState(states[task.ID]), count(len(lost), "unit"), c.graph.Node(lost[0]))
		reports = append(reports, report+describeLog(task.Log, len(reports) < logsShown))
	}
	if len(reports) == 0 {
		return nil
	}
	return fmt.Errorf("%d of %s did not finish; run again to submit only what is missing\n%s",
		len(reports), count(len(tasks), "Slurm task"), strings.Join(reports, "\n"))
}

func (c *cluster) uncached(keys []work.Key) []work.Key {
	return slices.DeleteFunc(slices.Clone(keys), func(key work.Key) bool { return c.local.Cache.Check(key) == nil })
}

func describeState(state string) string {
	switch state {
	case "TIMEOUT":
		return "TIMEOUT (raise slurm.time or slurm.max_tasks)"
	case "OUT_OF_MEMORY":
		return "OUT_OF_MEMORY (raise slurm.memory)"
	}
	return cmp.Or(state, "CANCELLED before it started, or no longer known to Slurm")
}

// describeLog names a task's log and, if asked, quotes its end.
func describeLog(path string, quote bool) string {
	text, err := os.ReadFile(path)
	if err != nil {
		return "\n  no log: the task did not start, or its node cannot write to the output folder"
	}
	description := "\n  log: " + path
	if quote {
		lines := slices.Collect(strings.Lines(string(text)))
		for _, line := range lines[max(0, len(lines)-linesShown):] {
			description += "\n  | " + strings.TrimSpace(line)
		}
	}
	return description
}

package pipeline

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"onoff/internal/publish"
	"onoff/pipeline/slurm"
	"onoff/pipeline/work"
)

// A cluster runs an experiment's costly units on Slurm, in waves: each wave is
// all the units whose needs are cached. Results come back through the cache.
type cluster struct {
	*Experiment
	jobs     slurm.Jobs
	local    work.Executor
	progress *progress
}

func clusterDir(out string) string { return filepath.Join(realPath(out), publish.StateDir, "slurm") }

func newCluster(e *Experiment, out string, local work.Executor, progress *progress) *cluster {
	dir := clusterDir(out)
	// The name follows from the folder, so that the folder's next run finds these jobs.
	return &cluster{e, slurm.Jobs{Settings: e.slurm, Name: "onoff-" + publish.Hash([]byte(dir))[:10], Dir: dir}, local, progress}
}

func (c *cluster) file(name string) string { return filepath.Join(c.jobs.Dir, name) }

func (c *cluster) run(ctx context.Context, nodes []*work.Node) error {
	err := c.runWaves(ctx, nodes)
	if ctx.Err() != nil {
		c.cancel(ctx)
	}
	return err
}

func (c *cluster) runWaves(ctx context.Context, nodes []*work.Node) error {
	nodes, err := c.settleLeftovers(ctx, nodes)
	if err != nil {
		return err
	}
	for {
		cheap, rest := work.Split(nodes, func(n *work.Node) bool { return n.Local })
		if err := c.local.Run(ctx, cheap); err != nil {
			return err
		}
		if len(rest) == 0 {
			return os.RemoveAll(c.jobs.Dir)
		}
		var wave []*work.Node
		wave, nodes = work.Independent(rest)
		if err := c.runWave(ctx, work.Keys(wave)); err != nil {
			return err
		}
	}
}

// settleLeftovers deals with the jobs of a run that was killed: it waits for
// them if they work on this plan, and cancels them if not. It returns the nodes
// that are then still to run.
func (c *cluster) settleLeftovers(ctx context.Context, nodes []*work.Node) ([]*work.Node, error) {
	queue, err := c.jobs.Queue(ctx)
	if err != nil {
		return nil, err
	}
	if queue.Active() > 0 {
		if old, err := readRequest(c.file(requestName)); err == nil && slices.Equal(old.Roots, c.graph.Roots()) {
			c.progress.note("Waiting for %s that an earlier run left on Slurm.", count(queue.Active(), "task"))
		} else {
			c.cancel(ctx)
		}
		if _, err := c.wait(ctx, work.Keys(nodes)); err != nil {
			return nil, err
		}
	}
	remaining := c.graph.Missing(c.local.Cache)
	c.progress.done += len(nodes) - len(remaining)
	return remaining, os.RemoveAll(c.jobs.Dir)
}

func (c *cluster) runWave(ctx context.Context, keys []work.Key) error {
	// Dealt like cards, since units that are next to each other cost about the same.
	shares := make([][]work.Key, c.slurm.TaskCount(len(keys)))
	for i, key := range keys {
		shares[i%len(shares)] = append(shares[i%len(shares)], key)
	}
	if err := c.prepareTasks(shares); err != nil {
		return err
	}
	tasks, err := c.jobs.Submit(ctx, len(shares), c.file(programName), TaskCommand, c.file(requestName))
	if err != nil {
		_ = c.jobs.Cancel(ctx) // the arrays before the refused one; err says more than this could
		return err
	}
	c.progress.note("Submitted %s to Slurm as %s, named %s.", count(len(keys), "unit"), count(len(tasks), "task"), c.jobs.Name)
	states, err := c.wait(ctx, keys)
	if err != nil {
		return err
	}
	c.progress.done += len(keys)
	return c.checkTasks(ctx, tasks, states, shares)
}

// wait shows progress until all the jobs have ended, and returns their states.
func (c *cluster) wait(ctx context.Context, keys []work.Key) (map[string]string, error) {
	told := map[string]bool{"": true}
	return c.jobs.Wait(ctx, func(q slurm.Queue) {
		if !told[q.Obstacle] {
			told[q.Obstacle] = true
			c.progress.note("Slurm is holding tasks back: %s.", q.Obstacle)
		}
		c.progress.show(c.progress.done+c.local.Cache.Count(keys), fmt.Sprintf("Slurm: %d running, %d pending", q.Running, q.Pending))
	})
}

func (c *cluster) cancel(ctx context.Context) {
	if err := c.jobs.Cancel(ctx); err != nil {
		c.progress.note("Could not cancel the Slurm jobs (%v); try: scancel --name=%s", err, c.jobs.Name)
	} else {
		c.progress.note("Cancelled the Slurm jobs named %s.", c.jobs.Name)
	}
}

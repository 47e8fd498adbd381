// Package slurm runs numbered tasks as job arrays on a Slurm cluster.
//
// The caller names its [Jobs] and gives them a folder. [Jobs.Submit] queues the
// tasks, and [Jobs.Wait] polls until all have ended. A task's result does not
// pass through this package: the task leaves it on the shared file system.
package slurm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Jobs are the user's Slurm jobs of one name. The name and the folder find
// them, so a later process can wait for or cancel those of one that was killed.
type Jobs struct {
	Settings
	Name string
	Dir  string // absolute, on a shared file system: where tasks start and log
}

// An array is a job that sbatch has accepted.
type array struct {
	id      string
	cluster string // "" for the login node's own
}

// parseArray reads "ID" or "ID;cluster" from the last line of sbatch's output.
// Some sites' wrappers print notices before it.
func parseArray(out string) (array, error) {
	out = strings.TrimSpace(out)
	id, cluster, _ := strings.Cut(out[strings.LastIndex(out, "\n")+1:], ";")
	if _, err := strconv.ParseUint(id, 10, 64); err != nil {
		return array{}, fmt.Errorf("sbatch printed %q, not a job's number", out)
	}
	return array{id, cluster}, nil
}

// listPath is the file that lists the submitted arrays, as sbatch printed them.
func (j Jobs) listPath() string { return filepath.Join(j.Dir, "onoff-arrays.txt") }

func (j Jobs) remember(a array) error {
	list, err := os.OpenFile(j.listPath(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(list, "%s;%s\n", a.id, a.cluster)
	return errors.Join(err, list.Close())
}

func (j Jobs) submitted() (arrays []array) {
	list, _ := os.ReadFile(j.listPath()) // none before the first array
	for line := range strings.Lines(string(list)) {
		if a, err := parseArray(line); err == nil {
			arrays = append(arrays, a)
		}
	}
	return arrays
}

// Forget removes the logs and the list of the arrays that were submitted.
func (j Jobs) Forget() error {
	arrays := j.submitted()
	if len(arrays) == 0 {
		return nil
	}
	files, err := os.ReadDir(j.Dir)
	for _, file := range files {
		id, _, _ := strings.Cut(file.Name(), "_")
		if filepath.Ext(file.Name()) == ".log" && slices.ContainsFunc(arrays, func(a array) bool { return a.id == id }) {
			err = errors.Join(err, os.Remove(filepath.Join(j.Dir, file.Name())))
		}
	}
	return errors.Join(err, os.Remove(j.listPath()))
}

// clusters returns the clusters from which sbatch may choose. "" is the login
// node's own.
func (j Jobs) clusters() []string {
	chosen := cmp.Or(os.Getenv("SBATCH_CLUSTERS"), os.Getenv("SLURM_CLUSTERS"))
	for _, option := range j.Options {
		if name, value, _ := strings.Cut(option, "="); name == "--clusters" || name == "--cluster" {
			chosen = value
		}
	}
	return strings.Split(chosen, ",")
}

// inUse returns the clusters on which the jobs may be. A wave is submitted
// when the last one has ended, so once there is an array, that is its cluster.
func (j Jobs) inUse() []string {
	if arrays := j.submitted(); len(arrays) > 0 {
		return []string{arrays[len(arrays)-1].cluster}
	}
	return j.clusters()
}

// on returns a command's arguments for one cluster.
func on(cluster string, args ...string) []string {
	if cluster == "" {
		return args
	}
	return append([]string{"--clusters=" + cluster}, args...)
}

// Available returns an error unless this machine has Slurm's commands.
func Available() error {
	for _, name := range []string{"sbatch", "squeue", "scancel", "scontrol"} {
		if _, err := exec.LookPath(name); err != nil {
			return fmt.Errorf("--slurm needs Slurm's %s on PATH: run this on a cluster's login node", name)
		}
	}
	return nil
}

// call runs one of Slurm's commands, through no shell, and returns its output.
func call(ctx context.Context, stdin, name string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, name, args...)
	command.Stdin = strings.NewReader(stdin)
	// A user's filters would hide our jobs, and SBATCH_WAIT would hold us up.
	command.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "SQUEUE_") || strings.HasPrefix(v, "SCANCEL_") || strings.HasPrefix(v, "SBATCH_WAIT=")
	})
	out, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return "", errors.New(string(bytes.TrimSpace(exit.Stderr)))
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return string(out), nil
}

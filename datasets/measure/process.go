package measure

import (
	"fmt"
	"strings"
	"time"
)

// A command is a process to start.
type command struct {
	path      string
	args, env []string
	dir       string
	stdin     string // a file; "" for none
}

func shell(script, dir string, env []string) command {
	return command{path: "/bin/sh", args: []string{"sh", "-c", script}, dir: dir, env: env}
}

func shellQuote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

type limits struct {
	time   time.Duration
	output int // bytes
}

// An ending is how a process ended.
type ending struct {
	status   int    // its exit status, or 128 plus its signal, as a shell reports it
	exceeded string // the limit that stopped it, if one did
}

const (
	timeLimit   = "time"
	outputLimit = "output"
)

func (e ending) succeeded() bool { return e == ending{} }

func (e ending) String() string {
	if e.exceeded != "" {
		return "passed the " + e.exceeded + " limit"
	}
	return fmt.Sprint("ended with status ", e.status)
}

// A runner runs one process at a time, and holds what the last one printed.
type runner struct {
	stdout, stderr []byte
}

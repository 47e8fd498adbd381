package main

import "fmt"

// A benchmark is one command on one input.
type benchmark struct {
	name    string // command/size
	input   string // described for readers
	tenfold string // the case whose input is a tenth of this one's, if any
	needs   string // a file from a peer's package, without which the case is skipped
	prepare func(*workspace) job
	targets []target
}

// A job is what to time, once its inputs are in the workspace.
type job struct {
	args   []string // of onoff
	output string   // removed before each run, so that each starts cold
	peers  []peer
	// overhead, if any, is args with next to no work, for targets that are rates.
	overhead []string
	// count, if any, reads from the output how many things were done, for a peer that does another number.
	count func(*workspace) int
}

// A peer is another program that does the same work.
type peer struct {
	name   string
	probe  []string // succeeds if the peer is installed, and makes it ready to run
	args   []string
	output string
	count  func(*workspace) int // as in job
}

// An outcome is what timing a benchmark gave.
type outcome struct {
	benchmark
	ours, overhead timing
	peers          []peerTiming
	err            error
}

type peerTiming struct {
	name      string
	installed bool
	timing
}

func (b benchmark) measure(d *workspace) outcome {
	o := outcome{benchmark: b}
	j := b.prepare(d)
	if o.err = d.err; o.err != nil {
		return o
	}
	if o.ours, o.err = d.time(append([]string{d.binary}, j.args...), j.output); o.err != nil {
		return o
	}
	if j.count != nil {
		o.ours.count = j.count(d)
	}
	if j.overhead != nil {
		if o.overhead, o.err = d.time(append([]string{d.binary}, j.overhead...), j.output); o.err != nil {
			return o
		}
	}
	for _, p := range j.peers {
		result := peerTiming{name: p.name, installed: d.command(p.probe).Run() == nil}
		if result.installed {
			if result.timing, o.err = d.time(p.args, p.output); o.err != nil {
				o.err = fmt.Errorf("%s: %w", p.name, o.err)
				return o
			}
			if p.count != nil {
				result.count = p.count(d)
			}
		}
		o.peers = append(o.peers, result)
	}
	o.err = d.err
	return o
}

// threeSizes returns a command's cases on a small input, a usual one and ten
// times that. The description has a %s for the size.
func threeSizes(command, description string, small, usual int, prepare func(d *workspace, size int) job) []benchmark {
	sized := func(name string, size int) benchmark {
		return benchmark{
			name:    command + "/" + name,
			input:   fmt.Sprintf(description, grouped(size)),
			prepare: func(d *workspace) job { return prepare(d, size) },
		}
	}
	cases := []benchmark{sized("small", small), sized("usual", usual), sized("tenfold", 10*usual)}
	cases[tenfold].tenfold = cases[usualSize].name
	return cases
}

// Positions in what threeSizes returns.
const (
	usualSize = 1
	tenfold   = 2
)

// Package live advises a testing session that is under way. Its only state is
// the session's log, which it replays through the simulator's own strategies.
package live

import (
	"strings"

	"onoff/datasets"
	"onoff/experiments/benchmark"
	"onoff/experiments/stream"
	"onoff/internal/input"
	"onoff/internal/table"
)

// A Request is what the tester tells us.
type Request struct {
	Log        string
	Config     *benchmark.Study // nil for none
	Seed       int64
	Techniques []string
	Exhausted  []string // for Allocate
	Subject    string   // for Scout: a folder or a bundled name
	Count      int      // for Scout
}

func (r *Request) stream() stream.Key { return stream.Seed(r.Seed).For("next") }

// techniques returns those that the request names, or else those of its config.
func (r *Request) techniques() ([]string, error) {
	written := r.Techniques
	if len(written) == 0 && r.Config != nil {
		written = r.Config.Techniques
		if targets := r.Config.Targets; len(targets) > 0 && len(targets[0].Techniques) > 0 {
			written = targets[0].Techniques
		}
	}
	var names []string
	for _, name := range written {
		switch name = strings.TrimSpace(name); {
		case name == "":
			return nil, input.Errorf("", 0, "--techniques has an empty name")
		case table.Index(names, name) >= 0:
			return nil, input.Errorf("", 0, "--techniques names %q twice", name)
		}
		names = append(names, datasets.TechniqueName(name))
	}
	return names, nil
}

func (r *Request) unknownTechnique(e datasets.LoggedExecution, techniques []string) error {
	return input.Errorf(r.Log, e.Line, "technique %q is not one of %s: correct it, or add it to --techniques",
		e.Technique, strings.Join(techniques, ", "))
}

package measure

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
)

// The kinds of coverage.
const (
	gcovCoverage = "gcov"
	goCoverage   = "go"
	noCoverage   = "none"
)

// A collector reads what the version built for coverage has counted.
type collector interface {
	// prepare makes a worker's folder for counters, and points env to it.
	prepare(counters string, env map[string]string) error
	// collect returns the elements covered since it was last called.
	collect(ctx context.Context, counters string) ([]string, error)
}

// A coverageKind is one language's way to measure coverage.
type coverageKind struct {
	flags    string
	elements string
	open     func(ctx context.Context, h *harness, built string) (collector, error)
}

var coverageKinds = map[string]coverageKind{
	gcovCoverage: {"--coverage", "the lines that gcov reports as executed", openGcov},
	goCoverage:   {"-cover", "the blocks that Go's coverage reports as executed", openGoCover},
}

func (h *harness) chooseCoverage() error {
	switch {
	case h.Coverage != "":
		return h.oneOf("coverage", &h.Coverage, []string{gcovCoverage, goCoverage, noCoverage})
	case h.Build != "" && h.source.hasExtension(".go"):
		h.Coverage = goCoverage
	case h.Build != "" && (h.source.hasExtension(".c") || h.source.hasExtension(".cc") || h.source.hasExtension(".cpp")):
		h.Coverage = gcovCoverage
	default:
		h.Coverage = noCoverage
	}
	return nil
}

// toolOutput runs a tool in dir, and returns its standard output.
func toolOutput(ctx context.Context, dir, tool string, args ...string) ([]byte, error) {
	var complaint bytes.Buffer
	command := exec.CommandContext(ctx, tool, args...)
	command.Dir, command.Stderr = dir, &complaint
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("reading coverage with %s: %w\n%s", tool, err, lastLines(complaint.Bytes()))
	}
	return output, nil
}

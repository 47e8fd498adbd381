package measure

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// goCover reads the counters of a program built with "go build -cover".
type goCover struct {
	covdata string // run directly, since "go tool" takes longer than most tests
	built   string
}

func openGoCover(ctx context.Context, _ *harness, built string) (collector, error) {
	path, err := toolOutput(ctx, built, "go", "tool", "-n", "covdata")
	return &goCover{strings.TrimSpace(string(path)), built}, err
}

func (g *goCover) prepare(counters string, env map[string]string) error {
	env["GOCOVERDIR"] = counters
	return os.MkdirAll(counters, 0o700)
}

func (g *goCover) collect(ctx context.Context, counters string) ([]string, error) {
	files, err := os.ReadDir(counters)
	var written []string
	for _, file := range files {
		if strings.HasPrefix(file.Name(), "covcounters.") {
			written = append(written, filepath.Join(counters, file.Name()))
		}
	}
	if len(written) == 0 {
		return nil, err
	}
	profile, err := toolOutput(ctx, counters, g.covdata, "textfmt", "-i=.", "-o=/dev/stdout")
	for _, path := range written {
		err = errors.Join(err, os.Remove(path))
	}
	return executedBlocks(string(profile), g.built), err
}

// executedBlocks reads a profile, whose lines are "block statements count".
func executedBlocks(profile, built string) (blocks []string) {
	for line := range strings.Lines(profile) {
		words := strings.Fields(strings.TrimPrefix(line, built+"/"))
		if n := len(words); n >= 3 && words[n-1] != "0" {
			blocks = append(blocks, strings.Join(words[:n-2], " "))
		}
	}
	return blocks
}

package live

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"onoff/datasets/subjects"
	"onoff/experiments/benchmark"
	"onoff/experiments/offline"
	"onoff/experiments/onoff"
	"onoff/experiments/session"
	"onoff/experiments/strategy"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(path, text string) string {
	return must(path, os.WriteFile(path, []byte(text), 0o600))
}

// TestReplayGivesTheSessionsAllocations asks for advice at the start of each
// iteration of a simulated session.
func TestReplayGivesTheSessionsAllocations(t *testing.T) {
	dir := t.TempDir()
	subject := must(must(subjects.Bundled("replace")).Read())
	names := session.Defaults(&subject.Suite)
	setting := strategy.Setting{Suite: &subject.Suite, Techniques: must(session.Techniques(&subject.Suite, names)), Parameters: strategy.DefaultParameters()}
	withHistory := must(onoff.Load(write(filepath.Join(dir, "c.toml"),
		"splits = 5\n[[history]]\nsubject = 'totinfo'\nbudget = 200\n[[target]]\nsubject = 'replace'\nbudget = 1\n")))
	priors := map[*benchmark.Study]*offline.Prior{nil: nil, withHistory: must(withHistory.LivePrior(t.Context()))}

	for cfg, prior := range priors {
		for seed := range int64(3) {
			r := &Request{Config: cfg, Seed: seed, Techniques: names}
			follower := strategy.Find(strategy.OnOff).Prepare(setting)(prior, r.stream()).(*strategy.Follower)
			log := must(session.NewSimulator(subject, setting.Techniques, session.Executions).Play(follower, 250, r.stream().Rand())).Log
			if len(follower.Iterations) < 5 {
				t.Fatalf("only %d iterations", len(follower.Iterations))
			}
			for n, it := range follower.Iterations {
				text := "test,technique,outcome\n"
				for _, e := range log[:it.First] {
					text += fmt.Sprintf("%s,%s,%s\n", subject.Tests[e.Test], names[e.Technique], map[bool]string{true: "fail", false: "pass"}[e.Failed()])
				}
				r.Log = write(filepath.Join(dir, "log.csv"), text)
				advice := must(Allocate(t.Context(), r))
				got := fmt.Sprint(advice.Numbers("tests"), advice.Numbers("probability"), advice.Numbers("alpha")[0])
				if want := fmt.Sprint(it.Tests, it.P, it.Alpha); got != want || math.IsNaN(it.Alpha) != (n == 0) {
					t.Fatalf("history %v, seed %d, iteration %d: advised %s, simulated %s", cfg != nil, seed, n+1, got, want)
				}
			}
		}
	}
}

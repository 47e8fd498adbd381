package stages

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"onoff/datasets"
	"onoff/experiments/session"
	"onoff/experiments/strategy"
	"onoff/experiments/stream"
	"onoff/internal/input"
	"onoff/pipeline/config"
	"onoff/pipeline/sources"
	"onoff/pipeline/work"
)

// A past is one [[history]]: a log, or several draws of a simulated session.
type past struct {
	name       string
	metrics    []datasets.Metric
	simulated  *subject // nil for a log
	techniques []string // of a simulated session
	unit       *work.Unit
}

// secondSession names the draw on which the first draw's models are tested.
const secondSession = "second"

// history plans the config's past sessions, and returns how many draws of them there are.
func (p *planner) history(cfg *config.Config) ([]*past, int, error) {
	var pasts []*past
	draws := 1
	for i, entry := range cfg.History {
		path := fmt.Sprintf("history.%d", i)
		h, err := p.past(cfg, path, entry)
		if err != nil {
			return nil, 0, err
		}
		if slices.ContainsFunc(pasts, func(other *past) bool { return other.name == h.name }) {
			return nil, 0, cfg.Errorf(path, "two [[history]] tables are named %q: rename a folder or log, or remove one", h.name)
		}
		if h.simulated != nil {
			draws = drawsOf(cfg)
		}
		pasts = append(pasts, h)
	}
	return pasts, draws, nil
}

func drawsOf(cfg *config.Config) int { return min(cfg.Histories, cfg.Repetitions) }

func (p *planner) past(cfg *config.Config, path string, entry config.History) (*past, error) {
	h := &past{}
	var b bench
	var err error
	if entry.Subject != "" {
		if b, err = p.bench(cfg, path+".subject", entry.Subject); err != nil {
			return nil, err
		}
		h.metrics = b.Metrics
	}
	if entry.Metrics != "" {
		if _, err = p.addFile(cfg.Path(entry.Metrics)); err != nil {
			return nil, cfg.Errorf(path+".metrics", "%v", err)
		}
		if h.metrics, err = datasets.ReadMetrics(cfg.Path(entry.Metrics)); err != nil {
			return nil, err
		}
	}
	if entry.Log != "" {
		err = p.planLog(h, cfg, path, entry.Log)
	} else {
		err = planSessions(h, cfg, path, entry, b)
	}
	if err != nil {
		return nil, err
	}
	id := identity(append(slices.Clone(h.unit.Inputs), metricsSetting(h.name, h.metrics)), h.unit.Needs)
	if _, ok := p.pasts[id]; !ok {
		p.pasts[id] = h
	}
	return p.pasts[id], nil
}

func (p *planner) planLog(h *past, cfg *config.Config, path, name string) error {
	file := cfg.Path(name)
	hash, err := p.addFile(file)
	if err != nil {
		return cfg.Errorf(path+".log", "%v", err)
	}
	h.name = logName(cfg, name)
	ingest := func(context.Context, work.Lookup) ([]byte, error) {
		log, err := datasets.ReadLog(file)
		if err != nil {
			return nil, err
		}
		if now, err := sources.OfFile(file); err != nil || now.SHA256 != hash {
			return nil, changedError(file)
		}
		if len(log.Executions) == 0 {
			return nil, input.Errorf(file, 0, "holds no test, so there is nothing to learn from it")
		}
		log.Name = h.name
		return log.MarshalArrow()
	}
	h.unit = &work.Unit{
		Stage: work.Ingest, Name: h.name, Local: true, Run: ingest,
		Inputs: []work.Input{setting("log", h.name), {Name: filepath.Base(file), Value: hash}},
	}
	return nil
}

// logName is the log's file name, with its folder's if another log has the same.
func logName(cfg *config.Config, path string) string {
	name := datasets.LogName(path)
	for _, other := range cfg.History {
		if other.Log != "" && other.Log != path && datasets.LogName(other.Log) == name {
			return filepath.Base(filepath.Dir(path)) + "-" + name
		}
	}
	return name
}

func planSessions(h *past, cfg *config.Config, path string, entry config.History, b bench) (err error) {
	h.name, h.simulated = b.name, b.subject
	if h.techniques, err = historyTechniques(cfg, path, entry, b); err != nil {
		return err
	}
	draws := []string{secondSession}
	for draw := range drawsOf(cfg) {
		draws = append(draws, strconv.Itoa(draw))
	}
	simulate := func(_ context.Context, result work.Lookup) ([]byte, error) {
		data, techniques, err := b.load(result, h.techniques)
		if err != nil {
			return nil, err
		}
		start := strategy.Find(strategy.AllRan).For(data, strategy.Setting{})
		simulator, logs := session.NewSimulator(data, techniques, session.Executions), map[string][]byte{}
		for _, draw := range draws {
			key := stream.Seed(cfg.Seed).For("history", h.name, draw)
			played, err := simulator.Play(start(nil, key), float64(entry.Budget), key.Rand())
			if err != nil {
				return nil, err
			}
			if logs[draw], err = session.Transcribe(data, techniques, played.Log).MarshalArrow(); err != nil {
				return nil, err
			}
		}
		return work.PackFiles(logs), nil
	}
	h.unit = &work.Unit{
		Stage: "history", Name: h.name, Local: true, Needs: []*work.Unit{b.unit}, Run: simulate,
		Inputs: append(b.poolSettings(h.techniques), setting("seed", cfg.Seed), setting("budget", entry.Budget),
			setting("techniques", h.techniques), setting("histories", drawsOf(cfg))),
	}
	return nil
}

// historyTechniques is lenient with the config's common list, which is about
// the targets: a past program uses those of them that it has, else its defaults.
func historyTechniques(cfg *config.Config, path string, entry config.History, b bench) ([]string, error) {
	if entry.Techniques != nil {
		return b.require(cfg, path+".techniques", entry.Techniques)
	}
	var names []string
	for _, name := range cfg.Techniques {
		if name = b.spelling(name); session.Unsupported(&b.outline, name) == nil {
			names = append(names, name)
		}
	}
	if names == nil {
		return session.Defaults(&b.outline), nil
	}
	return names, nil
}

// log returns one draw of the session. Every draw of a real log is that log.
func (h *past) log(result work.Lookup, draw string) (*datasets.Log, error) {
	stored, err := result(h.unit)
	if err != nil {
		return nil, err
	}
	if h.simulated != nil {
		logs, err := work.UnpackFiles(stored)
		if err != nil {
			return nil, err
		}
		stored = logs[draw]
	}
	return datasets.UnmarshalLog(stored)
}

// historyFor leaves out the sessions that would show a strategy the target's own faults.
func historyFor(target *subject, history []*past) []*past {
	return slices.DeleteFunc(slices.Clone(history), func(h *past) bool {
		return h.simulated != nil && h.simulated.sameFaults(target)
	})
}

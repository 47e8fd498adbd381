package stages

import (
	"context"
	"slices"

	"onoff/experiments/session"
	"onoff/figures/results"
	"onoff/internal/publish"
	"onoff/pipeline/analysis"
	"onoff/pipeline/work"
)

// A gathering collects every unit's result for the analysis.
type gathering struct {
	experiments []*experiment // the config itself first
	learning    []*work.Unit
	// bothTimings holds the choices that each kind of features gives,
	// for the target that the paper's claims are about.
	bothTimings map[*target]map[session.Timing][]*choice
}

// analyse plans the unit that makes all result tables.
func (p *planner) analyse(experiments []*experiment) *work.Unit {
	base := experiments[0]
	g := &gathering{experiments: experiments, learning: p.learning(base), bothTimings: map[*target]map[session.Timing][]*choice{}}
	for _, t := range base.targets {
		if paper := base.Config.Paper; paper != nil && paper.Target == t.name {
			g.bothTimings[t] = map[session.Timing][]*choice{}
			for _, settings := range base.bothTimings() {
				g.bothTimings[t][settings.Features] = p.choicesFor(base, t, settings)
			}
		}
	}
	inputs := []work.Input{{Name: "config", Value: publish.Hash(base.Config.Science())}}
	for _, source := range p.sources {
		inputs = append(inputs, work.Input{Name: "source", Value: source.SHA256})
	}
	return &work.Unit{
		Stage: "analyse", Name: "tables", Local: true, Inputs: inputs, Needs: g.needs(),
		Run: func(_ context.Context, result work.Lookup) ([]byte, error) {
			study, err := g.gather(result)
			if err != nil {
				return nil, err
			}
			return packTables(study)
		},
	}
}

// The parts of the analysis's result. Raw values can be large, so only what needs them decodes them.
const (
	resultTables = "tables"
	rawValues    = "raw"
)

func packTables(study *analysis.Study) ([]byte, error) {
	tables, err := study.Tables().Marshal()
	if err != nil {
		return nil, err
	}
	raw, err := results.Set{study.Sessions()}.Marshal()
	return work.PackFiles(map[string][]byte{resultTables: tables, rawValues: raw}), err
}

// unpackTables returns the named parts of what packTables stored.
func unpackTables(result work.Lookup, unit *work.Unit, parts ...string) (results.Set, error) {
	stored, err := result(unit)
	if err != nil {
		return nil, err
	}
	packed, err := work.UnpackFiles(stored)
	if err != nil {
		return nil, err
	}
	var all results.Set
	for _, part := range parts {
		tables, err := results.UnmarshalSet(packed[part])
		if err != nil {
			return nil, err
		}
		all = append(all, tables...)
	}
	return all, nil
}

// choicesOf returns a target's choices by the features that they were made with.
func (g *gathering) choicesOf(e *experiment, t *target) map[session.Timing][]*choice {
	if both, ok := g.bothTimings[t]; ok {
		return both
	}
	return map[session.Timing][]*choice{e.Config.Features: t.choices}
}

func (g *gathering) needs() []*work.Unit {
	needs := slices.Clone(g.learning)
	for _, h := range g.experiments[0].history {
		needs = append(append(needs, h.unit), h.unit.Needs...)
	}
	for _, e := range g.experiments {
		for _, t := range e.targets {
			needs = append(needs, t.unit)
			choices := g.choicesOf(e, t)
			for _, c := range slices.Concat(choices[session.Before], choices[session.After]) {
				needs = append(needs, c.unit)
			}
			for _, r := range t.runs {
				needs = append(needs, r.units...)
			}
		}
	}
	return needs
}

// Package melbastudy plans and reports the study that a config's [[melba]]
// tables state: the paper's examples and iterations, and random controls.
package melbastudy

import (
	"bytes"
	"context"
	"fmt"
	"runtime"
	"slices"

	"onoff/experiments/melba/study"
	"onoff/figures"
	"onoff/figures/results"
	"onoff/pipeline/config"
	"onoff/pipeline/sources"
	"onoff/pipeline/work"
)

// givenStart names the trials that start from the iterations' suite.
const givenStart = "given"

type planned struct {
	cfg      *config.Config
	programs []*program
	trials   []*work.Unit
}

// Plan returns the work of the study: a unit for each program and kind of
// starting suite, and the report.
func Plan(cfg *config.Config) (*work.Plan, error) {
	s, plan := &planned{cfg: cfg}, &work.Plan{}
	inputs := []work.Input{{Name: "config", Value: string(cfg.Resolved())}}
	for i := range cfg.Melba {
		p, err := load(cfg, i)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(s.programs, func(other *program) bool { return other.name == p.name }) {
			return nil, cfg.Errorf(p.path+".subject", "another [[melba]] has a subject named %q", p.name)
		}
		s.add(p)
		inputs = append(inputs, p.hashes()...)
		plan.Sources = sources.Add(plan.Sources, p.sources...)
	}
	output := func(name string, write func(context.Context, *findings) ([]byte, error)) *work.Unit {
		return &work.Unit{
			Stage: "render", Name: name, Local: true, Needs: s.trials,
			Inputs: slices.Concat(inputs, []work.Input{{Name: "output", Value: name}}),
			Run: func(ctx context.Context, result work.Lookup) ([]byte, error) {
				found, err := s.analyse(result)
				if err != nil {
					return nil, err
				}
				return write(ctx, found)
			},
		}
	}
	plan.Outputs, plan.Summary = []*work.Unit{output("report", s.render)}, output("summary", summarise)
	return plan, nil
}

func (p *program) hashes() (inputs []work.Input) {
	for i, source := range p.sources {
		inputs = append(inputs, work.Input{Name: fmt.Sprintf("%s file %d", p.name, i+1), Value: source.SHA256})
	}
	return inputs
}

func (s *planned) add(p *program) {
	s.programs = append(s.programs, p)
	var all []study.Trials
	if p.Iterations != nil {
		all = append(all, study.Trials{Name: givenStart, Tests: p.repaired, Given: p.given})
	}
	for _, size := range p.Starts {
		all = append(all, study.Trials{Name: randomStart(size), Tests: p.full, Size: size})
	}
	for _, trials := range all {
		trials.Subject, trials.Kills = p.name, p.kills
		s.trials = append(s.trials, &work.Unit{
			Stage: "refine", Name: p.name + " " + trials.Name,
			Inputs: append(p.hashes(), work.Input{Name: "start", Value: trials.Name},
				work.Input{Name: "seed", Value: fmt.Sprint(s.cfg.Seed)}, work.Input{Name: "repetitions", Value: fmt.Sprint(s.cfg.Repetitions)}),
			Run: func(ctx context.Context, _ work.Lookup) ([]byte, error) {
				table, err := trials.Run(ctx, s.cfg.Seed, s.cfg.Repetitions)
				if err != nil {
					return nil, err
				}
				return table.MarshalArrow()
			},
		})
	}
}

func randomStart(size int) string { return fmt.Sprint("random ", size) }

func (s *planned) analyse(result work.Lookup) (*findings, error) {
	var all []study.Series
	for _, unit := range s.trials {
		stored, err := result(unit)
		if err != nil {
			return nil, err
		}
		table, err := results.UnmarshalArrow(stored)
		if err != nil {
			return nil, err
		}
		all = append(all, study.Series{Table: table})
	}
	return newFindings(s.programs, all), nil
}

func (s *planned) render(ctx context.Context, found *findings) ([]byte, error) {
	files, err := figures.Render(ctx, found.report(s.cfg), s.cfg.Figures, runtime.GOMAXPROCS(0))
	return work.PackFiles(files), s.cfg.Locate(err)
}

func summarise(_ context.Context, found *findings) ([]byte, error) {
	var text bytes.Buffer
	err := found.claims.Select("verdict", "claim", "measured").Write(&text, results.FormatText)
	for _, line := range found.goals() {
		text.WriteString("\n" + line)
	}
	return append(text.Bytes(), '\n'), err
}

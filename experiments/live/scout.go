package live

import (
	"onoff/datasets"
	"onoff/datasets/subjects"
	"onoff/experiments/session"
	"onoff/experiments/strategy"
	"onoff/figures/results"
	"onoff/internal/input"
	"onoff/internal/table"
)

// Scout returns the tests that scout would run next: none once all have been run.
func Scout(r *Request) (*results.Table, error) {
	folder, err := r.folder()
	if err != nil {
		return nil, err
	}
	tests, suite, err := datasets.ReadSuite(folder.FS, folder.Shown)
	if err != nil {
		return nil, err
	}
	setting, names := strategy.Setting{Suite: &suite}, []string(nil)
	if suite.Blocks == 0 {
		if names, err = r.pools(&suite); err != nil {
			return nil, err
		}
		if setting.Techniques, err = session.Techniques(&suite, names); err != nil {
			return nil, input.Errorf(folder.Shown, 0, "%v", err)
		}
	}
	log, err := r.choices(folder, tests, names)
	if err != nil {
		return nil, err
	}
	t := results.New("next", results.Text("test"), results.Text("technique"))
	for _, choice := range strategy.ScoutNext(setting, log, r.Count, r.stream()) {
		technique := strategy.Scout
		if choice.Technique != session.NoTechnique {
			technique = names[choice.Technique]
		}
		t.Row().Text(tests[choice.Test]).Text(technique)
	}
	return t, nil
}

func (r *Request) folder() (subjects.Folder, error) {
	switch {
	case r.Subject != "":
		return subjects.Open(r.Subject, "")
	case r.Config != nil && len(r.Config.Targets) > 0:
		return r.Config.OpenSubject(r.Config.Targets[0].Subject)
	}
	return subjects.Folder{}, input.Errorf("", 0, "scout needs --subject DIR, a folder with the tests' coverage.txt or tests.csv")
}

// pools returns the techniques among which scout chooses when it has no coverage.
func (r *Request) pools(suite *datasets.Suite) ([]string, error) {
	names, err := r.techniques()
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return session.Defaults(suite), nil
	}
	for i, name := range names {
		if pool := suite.FindPool(name); pool >= 0 {
			names[i] = suite.Pools[pool].Name
		}
	}
	return names, nil
}

// choices reads the log's tests, and its techniques if scout chooses among any.
func (r *Request) choices(folder subjects.Folder, tests, techniques []string) ([]session.Execution, error) {
	log, err := datasets.ReadLog(r.Log)
	if err != nil {
		return nil, err
	}
	// The log is often far shorter than the suite.
	const unknown = -1
	index := map[string]int32{}
	for _, e := range log.Executions {
		index[e.Test] = unknown
	}
	for i, test := range tests {
		if _, logged := index[test]; logged {
			index[test] = int32(i)
		}
	}
	executions := make([]session.Execution, len(log.Executions))
	for i, e := range log.Executions {
		test := index[e.Test]
		if test == unknown {
			return nil, input.Errorf(r.Log, e.Line, "%s has no test %q; the nearest is %q", folder.Shown, e.Test, input.Nearest(e.Test, tests))
		}
		technique := table.Index(techniques, e.Technique)
		if technique < 0 && len(techniques) > 0 && table.Index([]string{strategy.Scout}, e.Technique) < 0 {
			return nil, r.unknownTechnique(e, techniques)
		}
		executions[i] = session.Execution{Choice: session.Choice{Test: test, Technique: int32(technique)}, Cost: 1}
		if e.Failed {
			executions[i].NewFaults = 1
		}
	}
	return executions, nil
}

package importers

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"onoff/internal/input"
)

// maxJSON is the limit on a report that is held whole.
const maxJSON = 1 << 30

// strykerReport follows the mutation-testing-report-schema.
type strykerReport struct {
	Files map[string]struct {
		Mutants []strykerMutant
	}
	TestFiles map[string]struct {
		Tests []struct {
			ID   strykerID
			Name string
		}
	}
	Config struct {
		DisableBail *bool
	}
}

type strykerMutant struct {
	ID             strykerID
	Status         string
	TestsCompleted *int
	KilledBy       []string
	CoveredBy      json.RawMessage // most of a report, so decoded a mutant at a time
}

// A strykerID is a string or, from early versions, a number.
type strykerID string

func (id *strykerID) UnmarshalJSON(text []byte) error {
	if text[0] != '"' {
		*id = strykerID(text)
		return nil
	}
	return json.Unmarshal(text, (*string)(id))
}

type strykerReader struct {
	*Import
	path  string
	tests map[string]int32 // by the report's id

	// What the mutants show about bail, for a report that does not say.
	manyKillers, stoppedEarly, othersUnknown bool
}

func readStryker(im *Import) error {
	path, err := im.onePath()
	if err != nil {
		return err
	}
	report, err := decodeStryker(path)
	if err != nil {
		return err
	}
	r := strykerReader{Import: im, path: path, tests: map[string]int32{}}
	for _, file := range slices.Sorted(maps.Keys(report.TestFiles)) {
		for _, test := range report.TestFiles[file].Tests {
			if _, seen := r.tests[string(test.ID)]; !seen {
				r.tests[string(test.ID)] = im.newTest(cmp.Or(test.Name, string(test.ID)), string(test.ID))
			}
		}
	}
	listed := len(im.Tests())
	if err := r.addMutants(report); err != nil {
		return err
	}
	if listed > 0 {
		im.noteAll(im.Tests()[listed:], "test is missing from testFiles and is named by its id", "tests are missing from testFiles and are named by their ids")
	}
	return r.checkBail(report.Config.DisableBail)
}

func decodeStryker(path string) (*strykerReport, error) {
	data, err := input.ReadLimited(path, maxJSON)
	if err != nil {
		return nil, err
	}
	lineAt := func(offset int64) int { return 1 + bytes.Count(data[:min(int(offset), len(data))], []byte("\n")) }
	var report strykerReport
	err = json.Unmarshal(data, &report)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, input.Errorf(path, lineAt(syntax.Offset), "this is not JSON (Stryker's json reporter writes mutation.json): %v", err)
	}
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, input.Errorf(path, lineAt(mistyped.Offset), "this is not a Stryker report: unexpected %s in %s", mistyped.Value, cmp.Or(mistyped.Field, "place of one"))
	}
	if err != nil || report.Files == nil {
		return nil, input.Errorf(path, 0, `this is not a Stryker report: it has no "files"`)
	}
	return &report, nil
}

func (r *strykerReader) addMutants(report *strykerReport) error {
	names, left := distinctNames{}, leftOut{}
	var coveredBy []string
	for _, file := range slices.Sorted(maps.Keys(report.Files)) {
		for _, m := range report.Files[file].Mutants {
			if coveredBy = coveredBy[:0]; m.CoveredBy != nil && json.Unmarshal(m.CoveredBy, &coveredBy) != nil {
				return input.Errorf(r.path, 0, "coveredBy of mutant %s is not a list of test ids", m.ID)
			}
			killers, reaches := r.lookUp(m.KilledBy), r.lookUp(coveredBy)
			if len(killers) > 0 {
				r.manyKillers = r.manyKillers || len(killers) > 1
				r.othersUnknown = r.othersUnknown || !slices.Equal(killers, reaches)
				r.stoppedEarly = r.stoppedEarly || m.Status == "Killed" && m.TestsCompleted != nil && *m.TestsCompleted < len(reaches)
			}
			name := names.next(cmp.Or(string(bytes.TrimSpace([]byte(m.ID))), file, "mutant"))
			r.addMutant(mutant{name, m.Status, m.Status == "Survived" || m.Status == "NoCoverage", killers, reaches}, left)
			if err := r.withinLimits(r.path, 0); err != nil {
				return err
			}
		}
	}
	r.noteLeftOut(left)
	return nil
}

// lookUp returns the set of tests that have the ids.
func (r *strykerReader) lookUp(ids []string) []int32 {
	tests := make([]int32, len(ids))
	for i, id := range ids {
		test, known := r.tests[id]
		if !known {
			test = r.newTest(id, id)
			r.tests[id] = test
		}
		tests[i] = test
	}
	slices.Sort(tests)
	return slices.Compact(tests)
}

// checkBail refuses a run in which a mutant's tests stopped at the first failure.
func (r *strykerReader) checkBail(disabled *bool) error {
	const remedy = "run it with disableBail set to true (disable-bail in Stryker.NET)"
	switch {
	case len(r.Tests()) == 0:
		return input.Errorf(r.path, 0, "the report names no tests, so there is no fault matrix: the tool must give killedBy; if it is Stryker, %s", remedy)
	case disabled != nil && *disabled:
		return nil
	case disabled != nil || r.stoppedEarly || !r.manyKillers && r.othersUnknown:
		return input.Errorf(r.path, 0, "the report names only each mutant's first killer, so it is not a fault matrix: %s", remedy)
	case r.manyKillers:
		r.notef("the report does not say whether bail was off; it is taken as complete because some mutants have several killers")
	}
	return nil
}

package importers

import (
	"cmp"
	"encoding/xml"
	"errors"
	"slices"
	"strings"

	"onoff/datasets"
	"onoff/internal/input"
)

type caseOutcome int8

const (
	casePassed caseOutcome = iota
	caseFailed
	caseSkipped
)

// A testCase is one <testcase> of a JUnit report.
type testCase struct {
	id, suite, file string
	line            int
	outcome         caseOutcome
}

// A junitRun is the test cases of one version, from a report or a folder of them.
type junitRun struct {
	path  string
	cases []testCase
	suite string // the one being read
}

func readJUnitRun(path string) (*junitRun, error) {
	files, err := filesUnder([]string{path}, "*.xml")
	if err != nil {
		return nil, err
	}
	run := &junitRun{path: path}
	for _, file := range files {
		switch err := walkXML(file, []string{"testsuites", "testsuite"}, run.visit); {
		case !errors.Is(err, errOtherXML) && err != nil:
			return nil, err
		case err != nil && file == path: // a folder may hold other XML
			return nil, input.Errorf(path, 0, "this is not a JUnit report, whose root is <testsuites> or <testsuite>")
		}
	}
	if len(run.cases) == 0 {
		return nil, input.Errorf(path, 0, "holds no <testcase>: if this version did not build, leave it out")
	}
	return run, nil
}

func (run *junitRun) visit(f *xmlFile, start xml.StartElement) (bool, error) {
	if start.Name.Local == "testsuite" {
		run.suite = attribute(start, "name")
	}
	if start.Name.Local != "testcase" {
		return false, nil
	}
	c := testCase{id: attribute(start, "name"), suite: run.suite, file: f.path, line: f.line()}
	switch class := attribute(start, "classname"); {
	case c.id == "" && class == "":
		return false, f.errorf("the testcase has no name")
	case len(run.cases) == datasets.MaxTests:
		return false, f.errorf("more than the limit of %d tests", datasets.MaxTests)
	case class != "" && class != c.id:
		c.id = class + "." + c.id
	}
	// A flakyFailure alone is a test that passed in the end.
	var children struct {
		Failure *struct{} `xml:"failure"`
		Error   *struct{} `xml:"error"`
		Skipped *struct{} `xml:"skipped"`
	}
	err := f.DecodeElement(&children, &start)
	if children.Failure != nil || children.Error != nil {
		c.outcome = caseFailed
	} else if children.Skipped != nil || attribute(start, "status") == "notrun" {
		c.outcome = caseSkipped
	}
	run.cases = append(run.cases, c)
	return true, err
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return strings.TrimSpace(a.Value)
		}
	}
	return ""
}

// byID groups the cases. Those that share an id are put in their suites' order,
// since runners list suites as they finish.
func (run *junitRun) byID() map[string][]testCase {
	groups := make(map[string][]testCase, len(run.cases))
	for i, c := range run.cases {
		if group := groups[c.id]; group != nil {
			groups[c.id] = append(group, c)
		} else {
			groups[c.id] = run.cases[i : i+1 : i+1]
		}
	}
	for _, group := range groups {
		slices.SortStableFunc(group, func(a, b testCase) int { return cmp.Compare(a.suite, b.suite) })
	}
	return groups
}

// isBuildFailure knows the pseudo-tests by which Go's reporters show one.
func (c testCase) isBuildFailure() bool {
	return strings.HasSuffix(c.id, "[build failed]") || strings.HasSuffix(c.id, "[setup failed]")
}

func (c testCase) failed() bool { return c.outcome == caseFailed }

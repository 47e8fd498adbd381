package importers

import (
	"path/filepath"
	"slices"
	"strconv"

	"onoff/datasets"
	"onoff/internal/input"
)

// junitReader compares each faulty version's run with the correct version's.
type junitReader struct {
	*Import
	ids   []string           // of the correct version's cases, in order
	tests map[string][]int32 // for each case of an id, its test, or -1 if left out

	unbuilt, strangers []string
	skipped, missing   int
}

func readJUnit(im *Import) error {
	if missing := im.request.Missing; missing != "" && missing != "pass" && missing != "fail" {
		return input.Errorf("", 0, "--missing must be pass or fail")
	}
	correct, faulty, err := im.splitVersions()
	if err != nil {
		return err
	}
	r := junitReader{Import: im, tests: map[string][]int32{}}
	r.addTests(correct)
	for i, name := range versionNames(append(faulty, correct.path))[:len(faulty)] {
		run, err := readJUnitRun(faulty[i])
		if err != nil {
			return err
		}
		if err := r.addVersion(name, run); err != nil {
			return err
		}
	}
	r.noteGaps()
	return nil
}

// splitVersions reads the correct version: the one that --correct gives, or
// that is so named, or else the first, provided that nothing fails in it.
func (im *Import) splitVersions() (correct *junitRun, faulty []string, err error) {
	paths, path, guessed := im.request.Paths, im.request.Correct, false
	if path == "" {
		var named []string
		for i, name := range versionNames(paths) {
			if datasets.NamesCorrectVersion(name) {
				named = append(named, paths[i])
			}
		}
		if len(named) > 1 {
			return nil, nil, input.Errorf("", 0, "say with --correct whether %s or %s is the correct version", named[0], named[1])
		}
		path, guessed = append(named, paths[0])[0], len(named) == 0
		im.notef("%s is taken as the correct version", path)
	}
	if correct, err = readJUnitRun(path); err != nil {
		return nil, nil, err
	}
	if guessed && slices.ContainsFunc(correct.cases, testCase.failed) {
		return nil, nil, input.Errorf(path, 0, "tests fail here, so this may not be the correct version: name that with --correct%s", folderHint(path))
	}
	faulty = slices.DeleteFunc(slices.Clone(paths), func(p string) bool { return filepath.Clean(p) == filepath.Clean(path) })
	if len(faulty) == 0 {
		return nil, nil, input.Errorf(path, 0, "this is the only version: give the correct version's report or folder, and one for each faulty version")
	}
	return correct, faulty, nil
}

// versionNames names versions by their files or folders or, where those are
// alike, as in v1/report.xml and v2/report.xml, by the nearest that differ.
func versionNames(paths []string) []string {
	rest := make([]string, len(paths))
	for i, path := range paths {
		if rest[i] = filepath.Clean(path); !isFolder(path) {
			rest[i] = filepath.Join(filepath.Dir(path), stem(path))
		}
	}
	alike := func() bool {
		return !slices.ContainsFunc(rest, func(p string) bool {
			return filepath.Base(p) != filepath.Base(rest[0]) || filepath.Dir(p) == "." || p == filepath.Dir(p)
		})
	}
	for len(rest) > 1 && alike() {
		for i := range rest {
			rest[i] = filepath.Dir(rest[i])
		}
	}
	names := distinctNames{}
	for i := range rest {
		rest[i] = names.next(filepath.Base(rest[i]))
	}
	return rest
}

// addTests keeps the tests that pass on the correct version.
func (r *junitReader) addTests(correct *junitRun) {
	var failing, skipped []string
	groups := correct.byID()
	for _, first := range correct.cases {
		if r.tests[first.id] != nil {
			continue
		}
		r.ids = append(r.ids, first.id)
		for i, c := range groups[first.id] {
			test := int32(-1)
			switch c.outcome {
			case casePassed:
				test = r.newTest(c.id, strconv.Itoa(i+1))
			case caseFailed:
				failing = append(failing, c.id)
			case caseSkipped:
				skipped = append(skipped, c.id)
			}
			r.tests[c.id] = append(r.tests[c.id], test)
		}
	}
	r.noteAll(failing, "test is left out, as it fails on the correct version", "tests are left out, as they fail on the correct version")
	r.noteAll(skipped, "test is left out, as the correct version skips it", "tests are left out, as the correct version skips them")
}

func (r *junitReader) addVersion(name string, run *junitRun) error {
	var strangers []string
	for _, c := range run.cases {
		if r.tests[c.id] == nil && c.isBuildFailure() {
			r.unbuilt = append(r.unbuilt, name)
			return nil
		} else if r.tests[c.id] == nil {
			strangers = append(strangers, c.id)
		}
	}
	r.strangers = append(r.strangers, strangers...)
	fault, groups := r.Fault(name), run.byID()
	for _, id := range r.ids {
		for i, test := range r.tests[id] {
			if test < 0 {
				continue
			}
			failed, err := r.failed(run, id, i, groups[id])
			if err != nil {
				return err
			}
			if failed {
				r.Reveal(test, fault)
			}
		}
	}
	return r.withinLimits(run.path, 0)
}

// failed gives the outcome of the ith test of an id, whose cases in a run are group.
func (r *junitReader) failed(run *junitRun, id string, i int, group []testCase) (bool, error) {
	if len(group) < len(r.tests[id]) {
		if r.request.Missing == "" {
			return false, input.Errorf(run.path, 0, "test %q ran on the correct version but not here, so its outcome is unknown: "+
				"leave this version out, or say what such tests count as with --missing pass or --missing fail", id)
		}
		r.missing++
		return r.request.Missing == "fail", nil
	}
	if len(group) > len(r.tests[id]) {
		if at := slices.IndexFunc(group, func(c testCase) bool { return c.outcome != group[0].outcome }); at >= 0 {
			return false, input.Errorf(group[at].file, group[at].line, "test %q is listed twice with different outcomes, first at %s:%d%s",
				id, group[0].file, group[0].line, folderHint(run.path))
		}
	}
	if group[i].outcome == caseSkipped {
		r.skipped++
	}
	return group[i].failed(), nil
}

func (r *junitReader) noteGaps() {
	slices.Sort(r.strangers)
	r.noteAll(r.unbuilt, "version is left out, as it did not build", "versions are left out, as they did not build")
	r.noteAll(slices.Compact(r.strangers), "test is left out, as the correct version lacks it", "tests are left out, as the correct version lacks them")
	if r.skipped > 0 {
		r.notef("%s as passing", datasets.Counted(r.skipped, "skipped run on a faulty version counts", "skipped runs on faulty versions count"))
	}
	if r.missing > 0 {
		r.notef("%s as %sing", datasets.Counted(r.missing, "missing run counts", "missing runs count"), r.request.Missing)
	}
}

// folderHint is for a folder that may hold several versions' reports.
func folderHint(path string) string {
	if !isFolder(path) {
		return ""
	}
	return " (a folder is one version; if it holds several, give " + filepath.Join(path, "*") + ")"
}

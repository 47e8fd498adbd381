package pipeline

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"onoff/figures"
	"onoff/figures/results"
	"onoff/internal/input"
	"onoff/internal/publish"
	"onoff/pipeline/config"
	"onoff/pipeline/sources"
	"onoff/pipeline/work"
)

// A toy is a study that reads data.txt and makes a table named for the seed, in ways that tests can spoil.
type toy struct{ *testing.T }

var (
	toyKinds    = []config.Kind{{New: func() config.Settings { return &toyStudy{Config: config.Defaults()} }}}
	simulations atomic.Int32
	drift       string // changes the result but no key
)

func newToy(t *testing.T) *toy {
	t.Chdir(t.TempDir())
	y := &toy{t}
	simulations.Store(0)
	drift = ""
	y.write("lab/study/toy.toml", "")
	y.write("lab/study/data.txt", "one")
	return y
}

type toyStudy struct{ config.Config }

func (*toyStudy) Validate() error { return nil }

func (s *toyStudy) Plan(files *sources.Set) (Plan, error) {
	file, err := files.File(s.Path("data.txt"))
	return toyPlan{work.Add(work.Ingest, "data", toyRead{file}), work.Add("simulate", "toy", toySimulation{s.Seed})}, err
}

type toyRead struct{ File sources.File }

func (t toyRead) Run(*work.Context) (string, error) {
	text, err := os.ReadFile(t.File.Path)
	if string(text) == "bad" {
		err = input.Errorf(t.File.Path, 1, "is bad")
	}
	return string(text), err
}

type toySimulation struct{ Seed int64 }

func (t toySimulation) Run(*work.Context) (work.Files, error) {
	simulations.Add(1)
	return work.Files{fmt.Sprintf("tables/%d.csv", t.Seed): fmt.Append(nil, t.Seed, drift)}, nil
}

type toyPlan struct {
	data  work.Ref[string]
	table work.Ref[work.Files]
}

func (toyPlan) Scores() (none work.Ref[Scores]) { return none }

func (p toyPlan) Report([]Variant) (Report, error) {
	return Report{Page: toyPage{p.data}, Files: []work.Ref[work.Files]{p.table}}, nil
}

type toyPage struct{ Data work.Ref[string] }

func (p toyPage) Compose(c *work.Context) figures.Report  { return figures.Report{Title: p.Data.Get(c)} }
func (p toyPage) Summary(c *work.Context) (string, error) { return p.Data.Get(c), nil }

const toyOut = "lab/out"

func (y *toy) must(err error) {
	y.Helper()
	if err != nil {
		y.Fatal(err)
	}
}

func (y *toy) write(path, text string) {
	y.Helper()
	y.must(errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)))
}

func (y *toy) load(sets ...string) *Experiment {
	y.Helper()
	e, err := Load(toyKinds, "lab/study/toy.toml", sets)
	y.must(err)
	return e
}

func (y *toy) run(e *Experiment) (string, error) {
	return e.Run(y.Context(), Options{Out: toyOut, Jobs: 1, Notes: io.Discard})
}

func (y *toy) wantRun(summary string, sets ...string) {
	y.Helper()
	got, err := y.run(y.load(sets...))
	if want := summary + "\n\nReport: " + filepath.Join(toyOut, reportName) + "\n"; got != want || err != nil {
		y.Fatalf("got %q (%v), want %q", got, err, want)
	}
}

func (y *toy) wantRows(table *results.Table, rows ...string) {
	y.Helper()
	var text strings.Builder
	y.must(table.Write(&text, results.FormatCSV))
	if _, got, _ := strings.Cut(strings.TrimSpace(text.String()), "\n"); got != strings.Join(rows, "\n") {
		y.Fatalf("got\n%s\nwant\n%s", got, strings.Join(rows, "\n"))
	}
}

func (y *toy) wantVerify(out string, rows ...string) {
	y.Helper()
	table, err := Verify(y.Context(), toyKinds, out, VerifyOptions{Jobs: 1, Notes: io.Discard})
	if _, bad := errors.AsType[*input.Error](err); bad || (err != nil) != (len(rows) > 0) {
		y.Fatalf("got the error %v", err)
	}
	y.wantRows(table, rows...)
}

func TestBadInputIsRefusedBeforeWork(t *testing.T) {
	y := newToy(t)
	y.write("lab/study/data.txt", "bad")
	_, err := y.run(y.load())
	if _, bad := errors.AsType[*input.Error](err); !bad || simulations.Load() != 0 {
		t.Fatalf("got %v after %d simulations", err, simulations.Load())
	}
}

func TestManifestVouchesForFilesWhenStateIsDeleted(t *testing.T) {
	y := newToy(t)
	y.wantRun("one")
	y.must(os.RemoveAll(filepath.Join(toyOut, publish.StateDir)))
	y.write("lab/study/data.txt", "two")
	y.wantRun("two", "seed=2")
	if files, _ := fs.Glob(os.DirFS(toyOut), "[rt]*/*"); fmt.Sprint(files) != "[tables/2.csv]" {
		t.Fatal(files)
	}
}

func TestDryRun(t *testing.T) {
	y := newToy(t)
	want := func(set string, rows ...string) {
		t.Helper()
		table, err := y.load(set).DryRun(toyOut, io.Discard)
		y.must(err)
		y.wantRows(table, rows...)
	}
	want("seed=1", "ingest,data,not in the cache", "render,report,not in the cache", "simulate,toy,not in the cache", "render,summary,not in the cache")
	if _, err := os.Stat(toyOut); err == nil {
		t.Fatal("a dry run made the output folder")
	}
	y.wantRun("one")
	want("seed=1")
	want("seed=2", "simulate,toy,seed changed from 1 to 2")
	y.wantRun("one", "seed=2")
	want("seed=1", `write,tables/1.csv,"cached, but the file is missing"`, "remove,tables/2.csv,no longer an output")
}

func TestVerifyRecomputes(t *testing.T) {
	y := newToy(t)
	y.wantRun("one")
	y.wantVerify(toyOut)
	drift = "x"
	y.wantVerify(toyOut, "output,tables/1.csv,a new run gives other content")
}

func TestVerifyNamesFiles(t *testing.T) {
	y := newToy(t)
	y.wantRun("one")
	y.write(toyOut+"/tables/1.csv", "7")
	y.wantVerify(toyOut, "output,tables/1.csv,the file has other content")
	y.wantRun("one")
	y.write("lab/study/data.txt", "two")
	y.wantVerify(toyOut, "input,data.txt,the file has other content", "output,report.html,a new run gives other content")
	y.must(os.Remove("lab/study/data.txt"))
	y.wantVerify(toyOut, "input,data.txt,the file is missing")
}

func TestVerifyAfterMoves(t *testing.T) {
	y := newToy(t)
	y.wantRun("one")
	y.must(os.CopyFS("alone/far/out", os.DirFS(toyOut)))
	y.wantVerify("alone/far/out")
	y.must(os.Rename("lab", "archive"))
	y.wantVerify("archive/out")
}

func TestVerifyFollowsPathsAsTheRunDid(t *testing.T) {
	y := newToy(t)
	y.must(os.Mkdir("scratch", 0o777))
	if err := os.Symlink("../scratch", toyOut); err != nil {
		t.Skip(err)
	}
	y.wantRun("one")
	y.must(os.Rename("lab", "archive"))
	y.wantVerify("archive/out")
}

func TestUnreadableManifests(t *testing.T) {
	y := newToy(t)
	for text, cause := range map[string]string{
		"": "is not a manifest", `{"name": "an app"}`: "is not a manifest", `{"program": "onoff", "format": 2, "seed": []}`: "has format 2",
	} {
		y.write(toyOut+"/"+manifestName, text)
		if _, _, err := readManifest(toyOut); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

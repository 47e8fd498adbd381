package pipeline

import (
	"cmp"
	"maps"
	"runtime"

	"onoff/figures"
	"onoff/pipeline/config"
	"onoff/pipeline/work"
)

// style is how a run's figures look, as a task's field. It keeps the config only
// for its [figures] table, and to give an error in that its line.
type style struct {
	cfg    *config.Config
	labels map[string]string // the study's own
}

func (s style) Inputs() []work.Input { return work.InputsOf(s.figures()) }

func (s style) figures() figures.Style {
	look := s.cfg.Figures
	look.Labels = map[string]string{}
	maps.Copy(look.Labels, s.labels)
	maps.Copy(look.Labels, s.cfg.Figures.Labels)
	return look
}

// render draws a study's page and writes its tables.
type render struct {
	Page  Page
	Sweep sweepSection
	Title string
	Style style
}

func (t render) Run(c *work.Context) (work.Files, error) {
	report := t.Page.Compose(c)
	report.Title = cmp.Or(t.Title, report.Title)
	report.Sections = append(report.Sections, t.Sweep.compose(c)...)
	files, err := figures.Render(c, report, t.Style.figures(), runtime.GOMAXPROCS(0))
	return files, t.Style.cfg.Locate(err)
}

// summarise gives the terminal its headlines.
type summarise struct{ Page Page }

func (t summarise) Run(c *work.Context) (work.Text, error) {
	text, err := t.Page.Summary(c)
	return work.Text(text), err
}

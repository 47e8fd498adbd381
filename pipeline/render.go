package pipeline

import (
	"cmp"
	"maps"
	"runtime"

	"onoff/figures"
	"onoff/pipeline/config"
	"onoff/pipeline/work"
)

// style is a config's [figures] table, as a task's field. It keeps the config
// only to give an error its line.
type style struct{ cfg *config.Config }

func (s style) Inputs() []work.Input { return work.InputsOf(s.cfg.Figures) }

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
	look := t.Style.cfg.Figures
	if labels := t.Page.Labels(c); labels != nil {
		maps.Copy(labels, look.Labels)
		look.Labels = labels
	}
	files, err := figures.Render(c, report, look, runtime.GOMAXPROCS(0))
	return files, t.Style.cfg.Locate(err)
}

// summarise gives the terminal its headlines.
type summarise struct{ Page Page }

func (t summarise) Run(c *work.Context) (work.Text, error) {
	text, err := t.Page.Summary(c)
	return work.Text(text), err
}

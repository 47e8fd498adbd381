package pipeline

import (
	"cmp"
	"maps"
	"runtime"
	"slices"
	"strings"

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
	Page       Page
	Variations variations
	Title      string
	Style      style
	Long       []string // the tables whose files other units make
}

func (t render) Run(c *work.Context) (work.Files, error) {
	report := t.Page.Compose(c)
	report.Title = cmp.Or(t.Title, report.Title)
	report.Sections = append(report.Sections, t.Variations.compose(c)...)
	files, err := figures.Render(c, report, t.Style.figures(), runtime.GOMAXPROCS(0))
	for _, name := range t.Long {
		delete(files, figures.CSVPath(name))
	}
	return files, t.Style.cfg.Locate(err)
}

// renderDetail draws a page of its own.
type renderDetail struct {
	Detail Detail
	Title  string
	Style  style
}

func (t renderDetail) Run(c *work.Context) (work.Files, error) {
	report, page := t.Detail.Page.Compose(c)
	report.Title = cmp.Or(t.Title, report.Title)
	return figures.RenderPage(report, page, t.Style.figures())
}

// checkFigures refuses a name in the config's figures.show that the run cannot draw.
func checkFigures(cfg *config.Config, drawn map[string][]string) error {
	drawn = maps.Collect(maps.All(drawn))
	series := slices.Concat(slices.Collect(maps.Values(drawn))...)
	for setting, values := range cfg.Sweep {
		names := slices.Clone(series)
		for _, value := range values {
			names = append(append(names, string(value)), strings.Split(string(value), ",")...)
		}
		drawn[sweepFigureName(setting)] = names
	}
	return cfg.Locate(cfg.Figures.Check(drawn))
}

// summarise gives the terminal its headlines.
type summarise struct{ Page Page }

func (t summarise) Run(c *work.Context) (work.Text, error) {
	text, err := t.Page.Summary(c)
	return work.Text(text), err
}

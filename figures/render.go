package figures

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/plot/vg"

	"onoff/figures/internal/latex"
	"onoff/figures/internal/sheet"
	"onoff/figures/results"
)

// Render returns a report's files by their relative, slash-separated paths,
// working on at most jobs of them at once. The bytes depend on the report and
// the style alone. A wrong setting gives a *StyleError.
func Render(ctx context.Context, report Report, style Style, jobs int) (map[string][]byte, error) {
	if err := style.Validate(); err != nil {
		return nil, err
	}
	var figures []Figure
	var tables []Table
	for _, s := range report.Sections {
		figures, tables = append(figures, s.Figures...), append(tables, s.Tables...)
	}
	shown, err := chooseSeries(figures, style)
	if err != nil {
		return nil, err
	}
	marks := assignMarks(report.Series, figures, shown)

	out := &output{files: map[string][]byte{"numbers.tex": macros(report.Numbers)}, widths: map[string]vg.Length{}}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(1, jobs))
	start := func(job func() error) {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return job()
		})
	}
	for _, t := range report.Data {
		start(func() error { return out.add(dataPath(t.Name), t.MarshalArrow) })
	}
	for i, f := range figures {
		start(func() error { return out.addFigure(f.Name, f.draw(style, shown[i], marks)) })
		if f.Data == "" {
			tables = append(tables, Table{Data: results.New(f.dataName(), f.Chart.data().Columns...), CSVOnly: true})
		}
	}
	for _, t := range tables {
		start(func() error { return out.addTable(t, style) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if out.files["report.html"], err = out.page(report, style); err != nil {
		return nil, err
	}
	return out.files, nil
}

func macros(numbers []Number) []byte {
	list := make([]latex.Macro, len(numbers))
	for i, n := range numbers {
		list[i] = latex.Macro{Name: n.Name, Value: trueMinus(n.Value)}
	}
	return latex.Macros(list)
}

// An output collects files from several goroutines.
type output struct {
	mu     sync.Mutex
	files  map[string][]byte
	widths map[string]vg.Length // by figure
}

func (o *output) add(path string, encode func() ([]byte, error)) error {
	data, err := encode()
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if _, taken := o.files[path]; taken {
		return fmt.Errorf("%s: two parts of the report have this name", path)
	}
	o.files[path] = data
	return nil
}

func (o *output) addFigure(name string, drawing *sheet.Sheet) error {
	o.mu.Lock()
	o.widths[name] = drawing.Width
	o.mu.Unlock()
	return errors.Join(
		o.add(figurePath(name, "pdf"), drawing.PDF),
		o.add(figurePath(name, "svg"), func() ([]byte, error) { return drawing.SVG(), nil }),
		o.add(figurePath(name, "png"), drawing.PNG),
	)
}

func (o *output) addTable(t Table, style Style) error {
	err := o.add(tablePath(t.Data.Name, "csv"), func() ([]byte, error) {
		var csv bytes.Buffer
		err := t.Data.Write(&csv, results.FormatCSV)
		return csv.Bytes(), err
	})
	if err != nil || t.CSVOnly {
		return err
	}
	v := t.view(style)
	return errors.Join(
		o.add(tablePath(t.Data.Name, "md"), func() ([]byte, error) { return markdown(v), nil }),
		o.add(tablePath(t.Data.Name, "tex"), func() ([]byte, error) { return v.Bytes(), nil }),
	)
}

func figurePath(name, format string) string { return "figures/" + fileName(name) + "." + format }
func tablePath(name, format string) string  { return "tables/" + fileName(name) + "." + format }
func dataPath(name string) string           { return "data/" + fileName(name) + ".arrow" }

// fileName returns a name that is safe in LaTeX, in a URL and on file systems
// that ignore case. If that changes it, a hash keeps it apart from others.
func fileName(name string) string {
	const longest = 80
	safe := strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789_-.", r)
	}), "-")
	if safe = strings.Trim(safe[:min(len(safe), longest)], "-."); safe == name && name != "" {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return strings.TrimPrefix(fmt.Sprintf("%s-%x", safe, sum[:3]), "-")
}

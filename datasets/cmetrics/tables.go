package cmetrics

import "onoff/figures/results"

// MetricTable returns Metrics as a table.
func (p *Program) MetricTable() *results.Table {
	table := results.New("metrics", results.Text("metric"), results.Real("value", 2))
	for _, metric := range p.Metrics() {
		table.Row().Text(metric.Name).Real(metric.Value)
	}
	return table
}

// FunctionTable returns a table with a row for each function.
func (p *Program) FunctionTable() *results.Table {
	table := results.New("functions", results.Text("file"), results.Int("line"), results.Text("function"),
		results.Int("cyclomatic"), results.Int("strict"), results.Int("essential"), results.Int("nesting"), results.Int("paths"))
	for _, f := range p.Functions {
		table.Row().Text(f.File).Int(f.Line).Text(f.Name).
			Int(f.Cyclomatic).Int(f.Strict).Int(f.Essential).Int(f.Nesting).Real(f.Paths)
	}
	return table
}

// Package figures turns result tables into what goes into a paper: plots as
// PDF, SVG and PNG, tables as CSV, Markdown and LaTeX, headline numbers as
// LaTeX macros, and one HTML page with all of them.
//
// A caller describes a [Report] and passes it to [Render]. Every string in a
// report is plain text, never markup, and stays text in every format.
package figures

import (
	"cmp"

	"onoff/figures/results"
)

// A Report is everything that a run has to show.
type Report struct {
	Title    string
	Intro    []string // paragraphs under the title
	Sections []Section
	Numbers  []Number         // numbers.tex
	Data     []*results.Table // data/NAME.arrow

	// Series may list the series that matter most, such as the strategies.
	// They get the plainest lines, in this order.
	Series []string
}

// A Section is a part of the page. Its figures come before its tables, and
// the section with the table named "claims" comes before all others.
type Section struct {
	Heading    string
	Paragraphs []string
	Items      []string // a bulleted list after the paragraphs
	Tables     []Table
	Figures    []Figure
}

// A Table becomes tables/NAME.{csv,md,tex}, named by its Data. The page marks
// the values "reproduced", "partly", "not reproduced", "met" and "missed".
type Table struct {
	Data    *results.Table
	Caption string
	Note    string // small print under the table

	// View, if set, is what readers see, while the CSV file keeps Data's tidy form.
	View *results.Table
	// Headers gives readers' headings by column name. By default a name such
	// as faults_mean is shown as "Faults mean".
	Headers map[string]string
	// CSVOnly is for tables too long to read. The page links to the file.
	CSVOnly bool
}

// A Figure becomes figures/NAME.{pdf,svg,png}.
type Figure struct {
	Name    string
	Caption string
	Chart   Chart
	Wide    bool // may span both columns where the style's width is "ieee" or "acm"
	// Data names the Table, or the table in Report.Data, that the figure shows.
	// If it is empty, the chart's own table becomes tables/figure-NAME.csv.
	Data string
}

func (f Figure) dataName() string { return cmp.Or(f.Data, "figure-"+f.Name) }

// A Number is a headline result. The name "on-off faults" gives the macro
// \OnOffFaults. Digits are spelled out, since LaTeX allows only letters.
type Number struct {
	Name  string
	Value string // as it should read, such as "32.1" or "grep"
}

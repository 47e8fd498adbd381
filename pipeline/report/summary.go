package report

import (
	"bytes"
	"fmt"

	"onoff/figures/results"
)

// Summary returns the headlines for the terminal: the strategies' results,
// then the verdicts, then what was left out.
func Summary(tables results.Set) ([]byte, error) {
	headline := view(tables.Table("strategies"), "subject", "strategy", "budget", "faults_mean", "faults_low", "faults_high", "saving")
	if ranks := tables.Table("ranks"); ranks != nil {
		headline = defined(ranks)
	}
	var text bytes.Buffer
	if err := headline.Write(&text, results.FormatText); err != nil {
		return nil, err
	}
	text.WriteByte('\n')
	if goals := tables.Table("goals"); goals != nil {
		writeVerdicts(&text, goals, "goal")
	} else {
		writeVerdicts(&text, tables.Table("claims"), "claim")
	}
	if notes := tables.Table("notes"); notes != nil {
		text.WriteByte('\n')
		for _, note := range notes.Texts("note") {
			fmt.Fprintln(&text, "Note:", note)
		}
	}
	return text.Bytes(), nil
}

// writeVerdicts lists a table of verdicts on what the column about states, in lines that fit a terminal.
func writeVerdicts(text *bytes.Buffer, t *results.Table, about string) {
	const width = len("not reproduced")
	for row, verdict := range t.Texts("verdict") {
		fmt.Fprintf(text, "%-*s  %s", width, verdict, t.Texts(about)[row])
		if about == "claim" {
			fmt.Fprintf(text, " [paper: %s]", t.Texts("paper")[row])
		}
		fmt.Fprintf(text, "\n%*s    %s\n", width, "", t.Texts("measured")[row])
	}
}

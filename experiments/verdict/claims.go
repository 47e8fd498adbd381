package verdict

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"onoff/experiments/stats"
	"onoff/figures/results"
)

// A Claim is a statement of a paper, beside what was measured.
type Claim struct {
	Claim    string
	Paper    string // what the paper found
	Measured string
	Verdict  Verdict
}

// Claims are a study's claims, in the order in which they are shown.
type Claims []Claim

// Table returns the result table "claims".
func (claims Claims) Table() *results.Table {
	t := results.New("claims", results.Text("claim"), results.Text("paper"), results.Text("measured"), results.Text("verdict"))
	for _, c := range claims {
		t.Row().Text(c.Claim).Text(c.Paper).Text(c.Measured).Text(string(c.Verdict))
	}
	return t
}

// Lines lists the claims for a terminal.
func (claims Claims) Lines() string {
	var text strings.Builder
	for _, c := range claims {
		const width = len(NotReproduced)
		fmt.Fprintf(&text, "%-*s  %s [paper: %s]\n%*s    %s\n", width, c.Verdict, c.Claim, c.Paper, width, "", c.Measured)
	}
	return text.String()
}

// Decimal words a measured value.
func Decimal(value float64, decimals int) string {
	if math.IsNaN(value) {
		return results.Undefined
	}
	return strconv.FormatFloat(value, 'f', decimals, 64)
}

// Signed words a difference and its interval.
func Signed(d stats.Difference) string {
	return fmt.Sprintf("%+.2f [%.2f, %.2f]", d.Mean, d.Low, d.High)
}

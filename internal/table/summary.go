package table

import (
	"slices"
	"strings"
)

// IsTotal reports whether a label is one that spreadsheets give to a sum.
func IsTotal(label string) bool {
	return slices.Contains([]string{"total", "totals", "grandtotal", "subtotal", "sum"}, labelKey(label))
}

// IsSummary reports whether a label is that of a sum or another statistic.
func IsSummary(label string) bool {
	return IsTotal(label) || slices.Contains([]string{"mean", "average", "avg", "median", "overall",
		"min", "minimum", "max", "maximum", "variance", "sd", "std", "stdev", "stddev", "standarddeviation"}, labelKey(label))
}

func labelKey(label string) string {
	return strings.ReplaceAll(Key(strings.TrimRight(label, ": ")), ".", "")
}

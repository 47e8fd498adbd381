package samples

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"onoff/internal/input"
)

// fewNumbers is the most distinct numbers that can pass for labels.
const fewNumbers = 10

// named reports whether the header's cell is more like a name than a value.
func (c *csvColumn) named() bool {
	_, err := strconv.ParseFloat(c.Name, 64)
	return err != nil && !slices.Contains(c.Levels, c.Name)
}

// check refuses labels that are more likely a slip than meant.
func (c *csvColumn) check(path string, class bool) error {
	if c.forced || !c.Nominal() {
		return nil
	}
	spellings := make(map[string]string, len(c.Levels))
	for code, level := range c.Levels {
		key := strings.ToLower(norm.NFKC.String(level))
		if other, twice := spellings[key]; twice {
			return c.doubt(path, code, fmt.Sprintf("differs only in letter case or encoding from %.60q", other))
		}
		spellings[key] = level
	}
	if !slices.Contains(c.numeric, false) {
		if class && !c.numbersAreCodes() {
			return input.Errorf(path, c.firsts[0], "the class %.60q is numeric, but it must be nominal: name another with --class, or take its numbers as labels with --nominal", c.Name)
		}
		return nil
	}
	if len(c.Levels) > 2 && !slices.ContainsFunc(c.Levels, func(level string) bool { return !hasUnit(level) && !missingNumber([]byte(level)) }) {
		return c.doubt(path, 0, "is a number with a unit, which would make it a label")
	}
	if code := c.strayWord(); code >= 0 {
		return c.doubt(path, code, "is not a number, as most of the column is")
	}
	return nil
}

func (c *csvColumn) doubt(path string, code int, cause string) error {
	return input.Errorf(path, c.firsts[code], "%.60q in column %.60q %s: correct it, or take the values as they are with --nominal", c.Levels[code], c.Name, cause)
}

// numbersAreCodes reports whether a class is two whole numbers, or a few that recur.
func (c *csvColumn) numbersAreCodes() bool {
	fraction := func(level string) bool { return strings.ContainsAny(strings.TrimSuffix(level, ".0"), ".,eE") }
	n := len(c.Levels)
	return !slices.ContainsFunc(c.Levels, fraction) && (n <= 2 || n <= fewNumbers && len(c.Codes) >= 5*n)
}

// strayWord returns a word among numbers, or -1. A word that recurs among a few
// numbers, as in 1, 2, "more", is no stray.
func (c *csvColumn) strayWord() int {
	counts, distinct, lead := c.Counts(), 0, 0
	for code, n := range counts {
		if c.numeric[code] {
			distinct, lead = distinct+1, lead+n
		} else {
			lead -= n
		}
	}
	for code, n := range counts {
		if !c.numeric[code] && lead > 0 && (n == 1 || distinct > fewNumbers) && !missingNumber([]byte(c.Levels[code])) {
			return code
		}
	}
	return -1
}

// hasUnit is true of 12.5% and 30 ms.
func hasUnit(level string) bool {
	unit := strings.TrimLeft(level, "0123456789+-.,")
	return unit != level && slices.Contains([]string{"%", "ms", "s", "sec", "min", "kb", "mb"}, strings.ToLower(strings.TrimSpace(unit)))
}

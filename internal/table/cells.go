package table

import (
	"slices"
	"strconv"
	"strings"
)

// Flag returns the current row's cell as yes or no: 1 or 0, true or false, and
// the like, in any letter case.
func (r *Reader) Flag(column int) (bool, error) {
	if value, ok := Flag(r.cells[column]); ok {
		return value, nil
	}
	return false, r.badCell(column, "1 or 0")
}

// Failed returns the current row's cell as a test's outcome. As in a fault
// matrix, 1 and true stand for a failure.
func (r *Reader) Failed(column int) (bool, error) {
	if value, ok := Outcome(r.cells[column]); ok {
		return value, nil
	}
	return false, r.badCell(column, "pass or fail (0 or 1)")
}

func (r *Reader) badCell(column int, want string) error {
	if cell := r.cells[column]; cell != "" {
		return r.Errorf("%.40q in column %q is not %s", cell, r.Header[column], want)
	}
	return r.Errorf("the cell in column %q is empty: it must be %s", r.Header[column], want)
}

// Flag reads a word as Reader.Flag does, and reports whether it could.
func Flag(word string) (value, ok bool) {
	if word == "0" || word == "1" {
		return word == "1", true
	}
	if len(word) > 2 && (word[0] == '0' || word[0] == '1') && !allDigits(word[1:2]) { // as in 1.0, 1,00 or 1e+00
		n, ok := plainNumber(strings.Replace(word, ",", ".", 1))
		return n == 1, ok && (n == 0 || n == 1)
	}
	return oneOf(word, []string{"true", "yes", "y"}, []string{"false", "no", "n"})
}

// Outcome reads a word as Reader.Failed does, and reports whether it could.
func Outcome(word string) (failed, ok bool) {
	if failed, ok = Flag(word); ok {
		return failed, true
	}
	return Verdict(word)
}

// Verdict is Outcome for the words that can only be outcomes, such as pass.
func Verdict(word string) (failed, ok bool) {
	return oneOf(word, []string{"fail", "failed", "failure", "killed"}, []string{"pass", "passed", "ok", "success", "survived"})
}

func oneOf(word string, yes, no []string) (value, ok bool) {
	same := func(other string) bool { return strings.EqualFold(word, other) }
	value = slices.ContainsFunc(yes, same)
	return value, value || slices.ContainsFunc(no, same)
}

// IsMissing reports whether a cell is empty or is how a program writes a number
// that it does not have, such as NA or NaN.
func IsMissing(cell string) bool {
	if cell != "" && allDigits(cell[:1]) {
		return false
	}
	missing, _ := oneOf(cell, []string{"", "?", "NA", "N/A", "#N/A", "NaN", "null", "undefined"}, nil)
	return missing
}

// Number returns the current row's cell as a finite number. Its decimal mark
// may be a point or a comma, and its thousands may be grouped. A cell such as
// 1,234 is an error unless the file shows which is meant.
func (r *Reader) Number(column int) (float64, error) {
	value, ok, err := r.Value(column)
	if !ok && err == nil {
		err = r.badCell(column, "a number")
	}
	return value, err
}

// Value is Number for a cell that may be a word, which is then no error.
func (r *Reader) Value(column int) (value float64, isNumber bool, err error) {
	value, ok, ambiguous := r.number(r.cells[column])
	if ambiguous {
		return 0, false, r.Errorf("%q in column %q may have a decimal mark or a thousands separator: write numbers as 1234.5", r.cells[column], r.Header[column])
	}
	return value, ok, nil
}

// IsNumber reports whether the cell is written as a number, even an ambiguous
// one. Unlike a failing Number, it builds no message.
func (r *Reader) IsNumber(column int) bool {
	_, ok, ambiguous := r.number(r.cells[column])
	return ok || ambiguous
}

func (r *Reader) number(cell string) (value float64, ok, ambiguous bool) {
	if value, ok = plainNumber(cell); ok {
		return value, true, r.decimal == ',' && couldBeThousands(cell, '.')
	}
	if len(cell) == 0 || len(cell) > 64 || cell[0] >= 'A' && cell[0] <= 'z' {
		return 0, false, false
	}
	text := strings.Replace(cell, "\u2212", "-", 1)
	mark := shownMark(text)
	if couldBeThousands(text, ',') {
		if mark = r.decimal; mark == 0 && r.separator == ';' {
			mark = ',' // spreadsheets separate by semicolons just where the comma is the decimal mark
		}
		if mark == 0 || r.decimal == '.' && r.separator == ';' {
			return 0, false, true
		}
	}
	value, ok = localNumber(text, mark)
	return value, ok, false
}

// plainNumber reads a finite decimal number as programs write it.
func plainNumber(cell string) (float64, bool) {
	for _, c := range []byte(cell) { // ParseFloat would also take NaN, Inf and hexadecimal
		if (c < '0' || c > '9') && c != '.' && c != '-' && c != '+' && c != 'e' && c != 'E' {
			return 0, false
		}
	}
	if cell == "" {
		return 0, false
	}
	value, err := strconv.ParseFloat(cell, 64)
	return value, err == nil
}

// localNumber reads a number with the given decimal mark (a point if 0), whose
// thousands may be set off by the other mark, an apostrophe or a space.
func localNumber(text string, mark byte) (float64, bool) {
	decimal, grouping := ".", ","
	if mark == ',' {
		decimal, grouping = ",", "."
	}
	whole, fraction, _ := strings.Cut(text, decimal)
	for _, other := range []string{" ", "\u00a0", "\u202f", "'", "\u2019"} {
		whole = strings.ReplaceAll(whole, other, grouping)
	}
	groups := strings.Split(whole, grouping)
	for _, group := range groups[1:] {
		if lead := strings.TrimLeft(groups[0], "+-"); len(group) != 3 || len(lead) == 0 || len(lead) > 3 {
			return 0, false
		}
	}
	return plainNumber(strings.Join(groups, "") + "." + fraction)
}

// couldBeThousands reports whether cell is like 1,234, with that mark.
func couldBeThousands(cell string, mark byte) bool {
	lead, group, _ := strings.Cut(strings.TrimLeft(cell, "+-"), string(mark))
	return len(group) == 3 && len(lead) >= 1 && len(lead) <= 3 && lead[0] != '0' && allDigits(lead) && allDigits(group)
}

func allDigits(text string) bool { return strings.TrimLeft(text, "0123456789") == "" }

// shownMark returns the decimal mark that a number shows by itself, or 0.
func shownMark(text string) byte {
	at := strings.LastIndexAny(text, ".,")
	switch {
	case at < 0 || couldBeThousands(text, text[at]):
		return 0
	case strings.IndexByte(text, text[at]) == at:
		return text[at]
	case text[at] == ',':
		return '.' // a mark that repeats sets off thousands
	}
	return ','
}

// decimalMark returns the one decimal mark that the rows show, or 0.
func decimalMark(rows []sampleRow) byte {
	var found byte
	for _, row := range rows {
		for _, cell := range row.cells {
			mark := shownMark(cell)
			if mark == 0 || mark == found {
				continue
			}
			if _, ok := localNumber(cell, mark); !ok {
				continue
			}
			if found != 0 {
				return 0
			}
			found = mark
		}
	}
	return found
}

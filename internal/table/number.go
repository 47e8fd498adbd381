package table

import (
	"bytes"
	"math"
	"strconv"
	"strings"
)

// Number returns the current row's cell as a finite number. Its decimal mark
// may be a point or a comma, and its thousands may be grouped. A cell such as
// 1,234 is an error unless the file shows which is meant.
func (r *Reader) Number(column int) (float64, error) {
	if at := r.cells[column]; at.end-at.start == 1 && r.text[at.start]-'0' <= 9 {
		return float64(r.text[at.start] - '0'), nil
	}
	cell := r.Cell(column)
	value, ok, ambiguous := r.number(cell)
	switch {
	case ambiguous:
		return 0, r.Errorf("%q in column %q may have a decimal mark or a thousands separator: write numbers as 1234.5", cell, r.Header[column])
	case !ok:
		return 0, r.badCell(column, "a number")
	}
	return value, nil
}

// IsNumber reports whether the cell is written as a number, even an ambiguous
// one. Unlike a failing Number, it builds no message.
func (r *Reader) IsNumber(column int) bool {
	_, ok, ambiguous := r.number(r.Cell(column))
	return ok || ambiguous
}

func (r *Reader) number(cell []byte) (value float64, ok, ambiguous bool) {
	if value, ok = plainNumber(cell); ok {
		return value, true, r.decimal == ',' && couldBeThousands(cell, '.')
	}
	if len(cell) == 0 || len(cell) > 64 || cell[0] >= 'A' && cell[0] <= 'z' {
		return 0, false, false
	}
	text := strings.Replace(string(cell), "\u2212", "-", 1)
	mark := shownMark(text)
	if couldBeThousands([]byte(text), ',') {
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
func plainNumber(cell []byte) (float64, bool) {
	if len(cell) == 0 {
		return 0, false
	}
	whole, isWhole := int64(0), len(cell) <= 15 // so exact in a float64
	for _, c := range cell {
		switch {
		case c-'0' <= 9:
			whole = whole*10 + int64(c-'0')
		case c == '.' || c == '-' || c == '+' || c == 'e' || c == 'E':
			isWhole = false
		default:
			return 0, false
		}
	}
	if isWhole {
		return float64(whole), true
	}
	value, err := strconv.ParseFloat(string(cell), 64)
	return value, err == nil && !math.IsInf(value, 0)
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
	return plainNumber([]byte(strings.Join(groups, "") + "." + fraction))
}

// couldBeThousands reports whether cell is like 1,234, with that mark.
func couldBeThousands(cell []byte, mark byte) bool {
	lead, group, _ := bytes.Cut(bytes.TrimLeft(cell, "+-"), []byte{mark})
	return len(group) == 3 && len(lead) >= 1 && len(lead) <= 3 && lead[0] != '0' && allDigits(lead) && allDigits(group)
}

func allDigits(text []byte) bool { return len(bytes.TrimLeft(text, "0123456789")) == 0 }

// shownMark returns the decimal mark that a number shows by itself, or 0.
func shownMark(text string) byte {
	at := strings.LastIndexAny(text, ".,")
	switch {
	case at < 0 || couldBeThousands([]byte(text), text[at]):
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

package table

import (
	"bytes"
	"encoding/binary"
)

// Flag returns the current row's cell as yes or no: 1 or 0, true or false, and
// the like, in any letter case.
func (r *Reader) Flag(column int) (bool, error) {
	if value, ok := flag(r.Cell(column)); ok {
		return value, nil
	}
	return false, r.badCell(column, "1 or 0")
}

// Failed returns the current row's cell as a test's outcome. As in a fault
// matrix, 1 and true stand for a failure.
func (r *Reader) Failed(column int) (bool, error) {
	if value, ok := outcome(r.Cell(column)); ok {
		return value, nil
	}
	return false, r.badCell(column, "pass or fail (0 or 1)")
}

// IsOutcome reports whether Failed can read the cell.
func (r *Reader) IsOutcome(column int) bool {
	_, ok := outcome(r.Cell(column))
	return ok
}

func (r *Reader) badCell(column int, want string) error {
	if cell := r.Cell(column); len(cell) > 0 {
		return r.Errorf("%.40q in column %q is not %s", cell, r.Header[column], want)
	}
	return r.Errorf("the cell in column %q is empty: it must be %s", r.Header[column], want)
}

func flag(cell []byte) (value, ok bool) {
	if len(cell) == 1 && cell[0]|1 == '1' {
		return cell[0] == '1', true
	}
	if len(cell) > 2 && cell[0]|1 == '1' && cell[1] != '0' && cell[1] != '1' { // as in 1.0, 1,00 or 1e+00
		var room [32]byte
		number := append(room[:0], cell...)
		if number[1] == ',' {
			number[1] = '.'
		}
		n, ok := plainNumber(number)
		return n == 1, ok && (n == 0 || n == 1)
	}
	return oneOf(cell, []string{"true", "yes", "y"}, []string{"false", "no", "n"})
}

func outcome(cell []byte) (failed, ok bool) {
	if failed, ok = flag(cell); ok {
		return failed, true
	}
	return oneOf(cell, []string{"fail", "failed", "failure", "killed"}, []string{"pass", "passed", "ok", "success", "survived"})
}

func oneOf(cell []byte, yes, no []string) (value, ok bool) {
	for i, words := range [][]string{no, yes} {
		for _, word := range words {
			if len(word) == len(cell) && bytes.EqualFold(cell, []byte(word)) {
				return i == 1, true
			}
		}
	}
	return false, false
}

// HoldsOutcomes is true of a matrix's columns but for the one of ids and any
// before it that have no name, such as the row numbers of R and pandas.
func (r *Reader) HoldsOutcomes(column, ids int) bool {
	return column > ids || column < ids && r.Header[column] != ""
}

// NextOutcomes is Next for a matrix. It appends to failed[:0] the columns that
// hold a failure, counted among those that hold outcomes. Of the row's cells,
// only the id may then be read.
func (r *Reader) NextOutcomes(ids int, failed []int32) ([]int32, bool) {
	for r.nextLine() {
		if ids == 0 {
			var plain bool
			if failed, plain = r.takeDigits(failed[:0]); plain {
				return failed, true
			}
		}
		if r.takeRow() {
			return r.failures(ids, failed[:0])
		}
	}
	return nil, false
}

func (r *Reader) failures(ids int, failed []int32) ([]int32, bool) {
	for column, counted := 0, int32(0); column < len(r.Header); column++ {
		if !r.HoldsOutcomes(column, ids) {
			continue
		}
		var fails bool
		if fails, r.err = r.Failed(column); r.err != nil {
			return nil, false
		}
		if fails {
			failed = append(failed, counted)
		}
		counted++
	}
	return failed, true
}

// takeDigits reads a line that is an id and then nothing but single 0s and 1s,
// passing over four zeros at a time. It reports whether the line is such a one.
func (r *Reader) takeDigits(failed []int32) ([]int32, bool) {
	idEnd := len(r.line) - 2*(len(r.Header)-1)
	if idEnd <= 0 || len(r.Header) < 2 {
		return failed, false
	}
	start, end := 0, idEnd
	if idEnd > 2 && r.line[0] == '"' && r.line[idEnd-1] == '"' {
		start, end = 1, idEnd-1
	} else if bytes.IndexByte(r.line[:idEnd], r.separator) >= 0 {
		return failed, false
	}
	if bytes.IndexByte(r.line[start:end], '"') >= 0 {
		return failed, false
	}
	zeros := (uint64(r.separator) | '0'<<8) * 0x0001_0001_0001_0001
	digits := r.line[idEnd:]
	for i := 0; i < len(digits); i += 2 {
		for len(digits)-i > 8 && binary.LittleEndian.Uint64(digits[i:]) == zeros {
			i += 8
		}
		if digits[i] != r.separator || digits[i+1]|1 != '1' {
			return failed, false
		}
		if digits[i+1] == '1' {
			failed = append(failed, int32(i/2))
		}
	}
	r.first, r.text, r.cells = r.last, r.line, append(r.cells[:0], span{int32(start), int32(end)})
	return failed, true
}

// IsOutcome reports whether a word is one that Failed can read.
func IsOutcome(word string) bool {
	_, ok := outcome([]byte(word))
	return ok
}

// IsFlag reports whether Flag can read the cell.
func (r *Reader) IsFlag(column int) bool {
	_, ok := flag(r.Cell(column))
	return ok
}

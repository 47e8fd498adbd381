package lang

import (
	"runtime"
	"strconv"
)

// Parse assigns to its result with :=, which a further block would hide.
func Parse(text string) (n int, err error) {
	wide, err := strconv.ParseInt(text, 10, 8)
	n = int(wide) + 1
	return
}

// Find has a label, which cannot be written twice.
func Find(rows [][]int, value int) (found int) {
rows:
	for _, row := range rows {
		for _, v := range row {
			if v == value {
				found++
				continue rows
			}
		}
	}
	return found
}

// Where returns lines that follow a statement of several lines, and lie in one.
func Where(n int) (inside, after int) {
	if n > 0 {
		n--
	}
	switch {
	case n == 0:
		_, _, inside, _ = runtime.Caller(0)
		fallthrough
	default:
		n++
	}
	_, _, after, _ = runtime.Caller(0)
	return inside, after
}

func Repeat(n int) (text string) {
	for i := 0; i != n; i += 1 {
		text += "0123456789"
	}
	return text
}

func Countdown(n int, say func(int)) {
	for n != 0 {
		say(n)
		n -= 2
	}
}

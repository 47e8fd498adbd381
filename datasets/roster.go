package datasets

import (
	"fmt"

	"onoff/internal/input"
)

// A roster checks the tests of a file that has a line for each.
type roster struct {
	*Builder
	file     string
	listedBy string // the file whose tests these must be; "" if this one adds them

	lines     []int // by test; 0 until it is seen
	next      int32 // the likely test of the next line: files mostly agree in order
	strangers int   // ids that listedBy lacks
	stranger  string
	strangeAt int
}

// check returns the test that a line is about, or -1 if listedBy lacks it.
func (r *roster) check(id string, line int) (int32, error) {
	if id == "" {
		return 0, input.Errorf(r.file, line, "the test has no id")
	}
	test, known := r.find(id)
	if limit := r.Exceeded(); limit != "" {
		return 0, input.Errorf(r.file, line, "%s", limit)
	}
	if !known {
		if r.strangers++; r.strangers == 1 {
			r.stranger, r.strangeAt = id, line
		} else if r.strangers > len(r.Tests())+1000 {
			return 0, r.strangerError()
		}
		return -1, nil
	}
	r.grow()
	if first := r.lines[test]; first > 0 {
		return 0, input.Errorf(r.file, line, "test %q is listed twice, first on line %d", id, first)
	}
	r.lines[test], r.next = line, test+1
	return test, nil
}

func (r *roster) find(id string) (int32, bool) {
	switch {
	case r.listedBy == "":
		return r.Test(id), true
	case int(r.next) < len(r.Tests()) && r.Tests()[r.next] == id:
		return r.next, true
	}
	return r.FindTest(id)
}

func (r *roster) grow() {
	r.lines = append(r.lines, make([]int, len(r.Tests())-len(r.lines))...)
}

// mismatches says how the file's tests differ from those of listedBy.
func (r *roster) mismatches() (found []error) {
	if r.strangers > 0 {
		found = append(found, r.strangerError())
	}
	r.grow()
	var missing []string
	for test, line := range r.lines {
		if line == 0 {
			missing = append(missing, r.Tests()[test])
		}
	}
	if len(missing) > 0 {
		found = append(found, input.Errorf(r.file, 0, "test %q of %s is missing%s", missing[0], r.listedBy, andOthers(len(missing)-1)))
	}
	return found
}

func (r *roster) strangerError() error {
	similar := r.Tests()[:min(len(r.Tests()), 5000)] // enough to show how ids are spelled
	return input.Errorf(r.file, r.strangeAt, "test %.200q is not in %s%s; its ids are like %q",
		r.stranger, r.listedBy, andOthers(r.strangers-1), input.Nearest(r.stranger, similar))
}

func andOthers(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(" (and %d more)", n)
}

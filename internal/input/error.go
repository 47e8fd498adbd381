// Package input opens users' files and says what is wrong with them.
package input

import "fmt"

// Error is a fault in what the user gave us, as opposed to a failure of the
// program or the machine. A command that ends with one exits with status 2.
type Error struct {
	File  string // empty when the fault is in the command line
	Line  int    // from 1; 0 when the fault is in no one line
	Cause string
}

// Errorf returns an *Error whose cause is formatted as by fmt.Sprintf.
func Errorf(file string, line int, format string, args ...any) error {
	return &Error{File: file, Line: line, Cause: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string {
	switch {
	case e.File == "":
		return e.Cause
	case e.Line == 0:
		return e.File + ": " + e.Cause
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Cause)
}

package switches

import "sync/atomic"

// A Change is what a site computes: an operator, or a change to an operand.
type Change byte

// The changes. Zero is none.
const (
	Add Change = iota + 1
	Subtract
	Multiply
	Divide
	Remainder
	And
	Or
	Xor
	AndNot
	ShiftLeft
	ShiftRight
	Negate     // the right operand
	Complement // the right operand
	Keep       // the right operand

	Equal
	NotEqual
	Less
	LessOrEqual
	Greater
	GreaterOrEqual

	// These keep the operator, and add or subtract 1.
	LeftUp
	LeftDown
	RightUp
	RightDown

	ToTrue
	ToFalse
	ToAnd
	ToOr
	Toggle // see On
)

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

type number interface {
	integer | ~float32 | ~float64 | ~complex64 | ~complex128
}

type ordered interface {
	integer | ~float32 | ~float64 | ~string
}

// probe marks a site as reached, and asks about each of its mutants that has
// not yet computed another value. Goroutines only ever write true, so they need
// no lock.
func probe(site uint, differs func(Change) bool) {
	r := &records[site]
	if !r.Reached {
		r.Reached = true
	}
	for i := 0; i < MaxChanges && r.Changes[i] != 0; i++ {
		if !r.Differs[i] && differs(r.Changes[i]) {
			r.Differs[i] = true
			noteBytes() // the mutant allocates this much too, and no later step may count it
		}
	}
}

// mutated returns the operator and operands that a change leaves.
func mutated[A, B number](c, op Change, a A, b B) (Change, A, B) {
	switch c {
	case LeftUp:
		return op, a + 1, b
	case LeftDown:
		return op, a - 1, b
	case RightUp:
		return op, a, b + 1
	case RightDown:
		return op, a, b - 1
	}
	return c, a, b
}

// On reports whether the site's only mutant is running.
func On(site uint) bool { return site-first < count && is(site, Toggle) }

// Up is 1 while an integer constant is raised, and otherwise 0. The constant c
// becomes c + 1<<Up(site) - 1<<Down(site), which is as untyped as c is, and so
// needs no name for its type.
func Up(site uint) (bit uint) {
	if site-first < count && is(site, LeftUp) {
		return 1
	}
	return 0
}

// Down is 1 while an integer constant is lowered, and otherwise 0.
func Down(site uint) (bit uint) {
	if site == first && change == LeftDown {
		return 1
	}
	return 0
}

func is(site uint, c Change) bool {
	if probing {
		probe(site, func(Change) bool { return true })
	}
	return change == c
}

// Evaluates reports whether a condition is evaluated, as it is unless a mutant
// has replaced it with true or false.
func Evaluates(site uint) bool { return site-first >= count || begin(site) }

func begin(site uint) bool {
	if probing { // a condition that panics differs from true and from false
		atomic.AddInt32(&records[site].Unfinished, 1)
	}
	return change != ToTrue && change != ToFalse
}

// Swapped reports whether the operands of a site's && or || are to be negated.
// Test then negates the result, which by De Morgan's laws gives the other operator.
func Swapped(site int) bool { return site == swapped }

// Test returns the value of a condition.
func Test(site uint, value bool) bool {
	if site-first < count {
		return end(site, value)
	}
	return value
}

func end(site uint, value bool) bool {
	if probing {
		atomic.AddInt32(&records[site].Unfinished, -1)
		// Where a && b is true, so is a || b. Where a || b is false, so is a && b.
		probe(site, func(c Change) bool { return value != (c == ToTrue || c == ToOr) })
		return value
	}
	return change == ToTrue || change != ToFalse && !value
}

// Integers returns a op b.
func Integers[T integer](site uint, op Change, a, b T) T {
	switch {
	case !watched(site):
	case probing:
		probe(site, func(c Change) bool {
			mutant, x, y := mutated(c, op, a, b)
			return dividesByZero(op, b) || dividesByZero(mutant, y) || onIntegers(mutant, x, y) != onIntegers(op, a, b)
		})
	default:
		op, a, b = mutated(change, op, a, b)
	}
	return onIntegers(op, a, b)
}

func dividesByZero[T number](op Change, b T) bool { return b == 0 && (op == Divide || op == Remainder) }

func onIntegers[T integer](op Change, a, b T) T {
	switch op {
	case Remainder:
		return a % b
	case And:
		return a & b
	case Or:
		return a | b
	case Xor:
		return a ^ b
	case AndNot:
		return a &^ b
	case Complement:
		return ^b
	}
	return onNumbers(op, a, b)
}

// Numbers returns a op b, for a type that need not be an integer.
func Numbers[T number](site uint, op Change, a, b T) T {
	switch {
	case !watched(site):
	case probing:
		probe(site, func(c Change) bool {
			mutant, x, y := mutated(c, op, a, b)
			if dividesByZero(op, b) || dividesByZero(mutant, y) {
				return true
			}
			// Zeros that are equal may differ in sign.
			result := onNumbers(op, a, b)
			return onNumbers(mutant, x, y) != result || result == 0
		})
	default:
		op, a, b = mutated(change, op, a, b)
	}
	return onNumbers(op, a, b)
}

func onNumbers[T number](op Change, a, b T) T {
	switch op {
	case Add:
		return a + b
	case Subtract:
		return a - b
	case Multiply:
		return a * b
	case Divide:
		return a / b
	case Negate:
		return -b
	}
	return b
}

// Shift returns a << n or a >> n.
func Shift[T, N integer](site uint, op Change, a T, n N) T {
	switch {
	case !watched(site):
	case probing:
		probe(site, func(c Change) bool { return n < 0 || shift(mutated(c, op, a, n)) != shift(op, a, n) })
	default:
		op, a, n = mutated(change, op, a, n)
	}
	return shift(op, a, n)
}

func shift[T, N integer](op Change, a T, n N) T {
	if op == ShiftLeft {
		return a << n
	}
	return a >> n
}

// CompareIntegers returns a op b.
func CompareIntegers[T integer](site uint, op Change, a, b T) bool {
	switch {
	case !watched(site):
	case probing:
		probe(site, func(c Change) bool { return compare(mutated(c, op, a, b)) != compare(op, a, b) })
	default:
		op, a, b = mutated(change, op, a, b)
	}
	return compare(op, a, b)
}

// Compare returns a op b, for a type that need not be an integer.
func Compare[T ordered](site uint, op Change, a, b T) bool {
	switch {
	case !watched(site):
	case probing:
		probe(site, func(c Change) bool { return compare(c, a, b) != compare(op, a, b) })
	default:
		op = change
	}
	return compare(op, a, b)
}

func compare[T ordered](op Change, a, b T) bool {
	switch op {
	case Equal:
		return a == b
	case NotEqual:
		return a != b
	case Less:
		return a < b
	case LessOrEqual:
		return a <= b
	case Greater:
		return a > b
	}
	return a >= b
}

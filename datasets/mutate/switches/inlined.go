package switches

// Most switches are the commonest operators on integers. Each of these is just
// short enough for Go to inline, which saves an eighth of the time on text/scanner.

// Sum returns a + b.
func Sum[T integer](site uint, a, b T) T {
	if site-first < count {
		return Integers(site, Add, a, b)
	}
	return a + b
}

// Difference returns a - b.
func Difference[T integer](site uint, a, b T) T {
	if site-first < count {
		return Integers(site, Subtract, a, b)
	}
	return a - b
}

// IsEqual returns a == b.
func IsEqual[T integer](site uint, a, b T) bool {
	if site-first < count {
		return CompareIntegers(site, Equal, a, b)
	}
	return a == b
}

// IsNotEqual returns a != b.
func IsNotEqual[T integer](site uint, a, b T) bool {
	if site-first < count {
		return CompareIntegers(site, NotEqual, a, b)
	}
	return a != b
}

// IsLess returns a < b.
func IsLess[T integer](site uint, a, b T) bool {
	if site-first < count {
		return CompareIntegers(site, Less, a, b)
	}
	return a < b
}

// IsLessOrEqual returns a <= b.
func IsLessOrEqual[T integer](site uint, a, b T) bool {
	if site-first < count {
		return CompareIntegers(site, LessOrEqual, a, b)
	}
	return a <= b
}

// IsGreater returns a > b.
func IsGreater[T integer](site uint, a, b T) bool {
	if site-first < count {
		return CompareIntegers(site, Greater, a, b)
	}
	return a > b
}

// IsGreaterOrEqual returns a >= b.
func IsGreaterOrEqual[T integer](site uint, a, b T) bool {
	if site-first < count {
		return CompareIntegers(site, GreaterOrEqual, a, b)
	}
	return a >= b
}

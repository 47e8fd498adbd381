// Package order depends on when operands are evaluated.
package order

type Counter struct{ N int }

func (c *Counter) Next() int {
	c.N += 10
	return c.N
}

// Late reads c.N after the call, although it is written before it.
func Late(c *Counter) (int, int) { return c.N + 1, c.Next() }

func Both(c *Counter) int { return c.N - c.Next() }

func Update(c *Counter, m map[int]int) {
	c.N += c.Next()
	m[c.N] -= c.Next()
}

func Local(n int) []int { return []int{n * 2, func() int { n++; return n }()} }

// Guarded calls Next only if it must.
func Guarded(c *Counter, ok bool) bool { return ok || c.Next() > 0 }

// Positive panics on an empty slice, unless a mutant drops the condition.
func Positive(s []int) bool {
	if s[0] > 0 {
		return true
	}
	return false
}

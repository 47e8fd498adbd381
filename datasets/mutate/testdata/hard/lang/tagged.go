//go:build extra

package lang

func Extra(n int) int { return n * 3 }

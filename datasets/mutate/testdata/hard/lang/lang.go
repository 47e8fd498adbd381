// Package lang holds the parts of Go in which a switch is hard to place.
package lang

import (
	"iter"
	"strings"
	"time"
	"unsafe"
)

const (
	limit       = 1 << 3
	top   uint8 = 255
)

type (
	Celsius float32
	Flag    bool
	Mask    uint16
)

var squares = [...]int{0, 1, 4}

var offset = squares[2] + limit

func init() { offset-- }

func Offset() int { return offset }

func Sum[T ~int8 | ~float64](values ...T) (total T) {
	for _, v := range values {
		total += v * 2
	}
	return total
}

func Least[T ~string | ~uint](a, b T) T {
	if b < a {
		return b
	}
	return a
}

func Low(n uint) Mask { return 1<<n - 1 }

func Wait(n int) time.Duration { return time.Duration(n) * 2 / time.Nanosecond }

func Warm(c Celsius) Flag { return -c <= -20.5 && !(c > 99) }

func Wrap(b uint8) uint8 { return (b+top)%1 + b*0 + b>>1&^1 }

// Hidden hides the names that a mutant or a switch might use.
func Hidden(n uint) int64 {
	int64, true, false := 2, 1, 0
	if int64+true > false {
		return 1 << n
	}
	return -1
}

func Second(pair [2]int32) int32 {
	return *(*int32)(unsafe.Pointer(uintptr(unsafe.Pointer(&pair)) + 4))
}

func Count(words []string) map[string]int {
	counts := map[string]int{}
	for _, word := range words {
		counts[strings.ToLower(word)]++
		counts[word[0:1]] += len(word) -
			1
	}
	return counts
}

func Evens(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		i := 0
	again:
		if i >= n || !yield(i) {
			return
		}
		i += 2
		goto again
	}
}

func Kind(v any) string {
	switch {
	case v == nil:
		return "nil"
	case v == 3, v == "three":
		return "three"
	}
	panic("unknown")
}

// Package allocs allocates nothing only while New is inlined.
package allocs

type Span struct{ From, To int }

func New(from, length int) *Span { return &Span{from, from + length} }

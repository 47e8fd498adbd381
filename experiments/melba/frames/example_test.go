package frames_test

import (
	"fmt"
	"log"

	"onoff/experiments/melba/frames"
	"onoff/experiments/melba/partition"
)

// Quoting applies only to a word, so the frame of the empty pattern has no choice of it.
func Example() {
	spec, err := partition.ParseSpec("find.tsl", []byte(`
Pattern:
  empty.
  word.   [property Word]
Quoting:
  quoted. [if Word]
  bare.   [if Word]
`))
	if err != nil {
		log.Fatal(err)
	}
	space, err := frames.NewSpace(spec)
	if err != nil {
		log.Fatal(err)
	}
	for frame := range space.Combined() {
		fmt.Println(spec.Categories[0].ChoiceName(frame[0]), spec.Categories[1].ChoiceName(frame[1]))
	}
	// Output:
	// empty N/A
	// word quoted
	// word bare
}

package importers_test

import (
	"fmt"
	"log"

	"onoff/datasets/importers"
)

// One of this report's three mutants timed out, so its outcomes are unknown.
func ExampleRead() {
	imported, err := importers.Read(importers.Request{Format: "pit", Paths: []string{"testdata/mutations.xml"}})
	if err != nil {
		log.Fatal(err)
	}
	subject := imported.Subject("cart")
	for test, id := range subject.Tests {
		for _, fault := range subject.Reveals.At(test) {
			fmt.Println(id, "reveals", subject.Faults[fault])
		}
	}
	fmt.Println(subject.Notes[0])
	// Output:
	// CartTest.twoItems reveals Cart.total:12:Math:4
	// CartTest.voucher reveals Cart.discount:20:NegateConditionals:7
	// left out 1 mutant with unknown outcomes: 1 TIMED_OUT
}

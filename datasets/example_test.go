package datasets_test

import (
	"fmt"
	"strings"

	"onoff/datasets"
)

func ExampleBuilder() {
	var b datasets.Builder
	add, divide := b.Test("testAdd"), b.Test("testDivide")
	b.Reveal(divide, b.Fault("division by zero"))
	b.Cover(add, b.Element("calc.c:3"))
	b.Cover(divide, b.Element("calc.c:3"), b.Element("calc.c:8"), b.Element("calc.c:9"))

	subject := b.Subject("calc")
	fmt.Println("faults of testDivide:", subject.Reveals.At(1))
	fmt.Println("lines in each block:", subject.Suite.BlockSizes)
	// Output:
	// faults of testDivide: [0]
	// lines in each block: [1 2]
}

func ExampleBuilder_ReadOutcomes() {
	const matrix = "tool,test,m1,m2\nrandoop,t1,1,0\ndeveloper,t2,1,1\n"
	var b datasets.Builder
	if err := b.ReadOutcomes(strings.NewReader(matrix), "kills.csv", datasets.Layout{PoolColumn: "tool"}); err != nil {
		panic(err)
	}
	fmt.Println(strings.Join(b.Notes, "\n"))
	// Output:
	// column "test" names the tests, "tool" names the pools, and each other column is a fault
	// the pools are developer, randoop
}

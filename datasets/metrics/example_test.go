package metrics_test

import (
	"fmt"

	"onoff/datasets/metrics"
)

// The flow of: while (a) { if (b) break; }
func ExampleGraph() {
	var g metrics.Graph
	g.Reset()
	loop := g.Enter(metrics.Flow{From: metrics.Entry, Paths: 1}, g.Node())
	test := g.Enter(loop, g.Node())
	g.Link(test.From, loop.From) // b is false
	out := loop                  // a is false
	g.Join(&out, test)           // b is true
	g.Link(out.From, metrics.Exit)
	fmt.Println(g.Essential())
	// Output: 3
}

func ExampleProgram() {
	program := metrics.Program{Functions: []metrics.Function{{Cyclomatic: 1}, {Cyclomatic: 4}}}
	program.AddLines([]metrics.LineUse{metrics.Comment, 0, metrics.Code | metrics.Comment})
	for _, m := range program.Metrics() {
		if m.Name == "RatioCommentToCode" || m.Name == "AvgCyclomatic" {
			fmt.Println(m.Name, m.Value)
		}
	}
	// Output:
	// RatioCommentToCode 2
	// AvgCyclomatic 2.5
}

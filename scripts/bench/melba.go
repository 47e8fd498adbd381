package main

import (
	"bufio"
	"fmt"
	"slices"
	"time"
)

// The size of the MELBA paper's largest case: 582 choices in all.
const (
	melbaTests = 13_585
	categories = 83
)

// The generated program checks some inputs in turn, then computes from two more.
const (
	checked = 16
	outputs = checked + 7
	span    = 100 // a choice is this many values of an input
)

func choicesOf(category int) int {
	if category == categories-1 {
		return 8
	}
	return 7
}

// abstractTest draws a test. One output in a hundred is not explained by its choices.
func (d *workspace) abstractTest() (choices [categories]int, output int) {
	for category := range choices {
		choices[category] = d.rng.IntN(choicesOf(category))
	}
	if d.rng.IntN(100) == 0 {
		return choices, d.rng.IntN(outputs)
	}
	if rejected := slices.Index(choices[:checked], 0); rejected >= 0 {
		return choices, rejected
	}
	return choices, checked + min(choices[checked], choices[checked+1])
}

func refineCases() []benchmark {
	cases := threeSizes("refine", "%s tests × 83 categories × 582 choices", 100, melbaTests, func(d *workspace, tests int) job {
		return job{args: []string{"refine", d.specification(), d.suite(tests), "--out", "out"}, output: "out"}
	})
	cases[usualSize].targets = []target{under(time.Second)}
	return append(cases, refineRunCases()...)
}

// refineRunCases start from no tests. The program, expr, takes about a millisecond.
func refineRunCases() []benchmark {
	return threeSizes("refine-run", "%s frames, and three times as many probes", 10, 100, func(d *workspace, frames int) job {
		inputs, command := len(fmt.Sprint(frames))-1, "expr 0"
		spec := d.generate("spec.toml", func(w *bufio.Writer) {
			for i := range inputs {
				fmt.Fprintf(w, "inputs.x%d = { min = 0, max = %d }\n", i, 10*span-1)
			}
			for i := range inputs {
				writeCategory(w, i, 10)
			}
		})
		for i := range inputs {
			command += fmt.Sprintf(" + {x%d} / %d", i, span)
		}
		return job{args: []string{"refine", spec, "--run", command, "--budget", fmt.Sprint(10 * frames), "--probes", fmt.Sprint(3 * frames), "--out", "out"}, output: "out"}
	})
}

func writeCategory(w *bufio.Writer, category, choices int) {
	fmt.Fprintf(w, "[[category]]\nname = 'category%d'\nchoices = [\n", category)
	for choice := range choices {
		fmt.Fprintf(w, "  { name = 'c%d', when = 'x%d >= %d && x%[2]d < %[4]d' },\n", choice, category, choice*span, (choice+1)*span)
	}
	fmt.Fprint(w, "]\n")
}

func (d *workspace) specification() string {
	return d.generate("spec.toml", func(w *bufio.Writer) {
		for category := range categories {
			writeCategory(w, category, choicesOf(category))
		}
	})
}

func (d *workspace) suite(tests int) string {
	return d.generate("suite.csv", func(w *bufio.Writer) {
		for category := range categories {
			fmt.Fprintf(w, "x%d,", category)
		}
		fmt.Fprint(w, "output\n")
		for range tests {
			choices, output := d.abstractTest()
			for _, choice := range choices {
				fmt.Fprintf(w, "%d,", choice*span+d.rng.IntN(span))
			}
			fmt.Fprintf(w, "o%d\n", output)
		}
	})
}

func framesCases() []benchmark {
	list := threeSizes("frames", "%s frames", 100, 100_000, func(d *workspace, frames int) job {
		return job{args: []string{"frames", d.tsl(len(fmt.Sprint(frames)) - 1)}}
	})
	return append(list, benchmark{name: "frames/count", input: "10¹⁸ frames, counted", prepare: func(d *workspace) job {
		return job{args: []string{"frames", d.tsl(18), "--count"}}
	}})
}

// tsl writes categories of ten possible choices each, of which the last
// depends on the category before.
func (d *workspace) tsl(categories int) string {
	return d.generate("spec.tsl", func(w *bufio.Writer) {
		for category := range categories {
			fmt.Fprintf(w, "Category %d:\n  first. [property First%[1]d]\n", category)
			for choice := range 8 {
				fmt.Fprintf(w, "  choice %d.\n", choice)
			}
			if category == 0 {
				fmt.Fprint(w, "  last.\n")
			} else {
				fmt.Fprintf(w, "  after first. [if First%d]\n  after another. [if !First%[1]d]\n", category-1)
			}
		}
	})
}

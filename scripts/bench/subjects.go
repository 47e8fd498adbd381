package main

import (
	"bufio"
	"bytes"
	"fmt"
	"slices"
)

const (
	faults   = 5000
	elements = 2000 // of coverage
)

func subjectCases() []benchmark {
	const description = "%s tests × 5,000 faults"
	sized := func(command, format string, prepare func(*workspace, int) job) []benchmark {
		cases := threeSizes(command, description+format, 100, 15_000, prepare)
		cases[tenfold].targets = []target{underMB(1000)}
		return cases
	}
	return slices.Concat(
		sized("add", ", as a list of failures", func(d *workspace, tests int) job {
			return job{args: []string{"add", "subject", "--from", "csv", d.failureList(tests)}, output: "subject"}
		}),
		sized("add-wide", ", as a matrix", func(d *workspace, tests int) job {
			return job{args: []string{"add", "subject", "--from", "csv", d.faultMatrix(tests)}, output: "subject"}
		})[usualSize:],
		[]benchmark{{name: "subjects/bundled", input: "every bundled subject", prepare: func(*workspace) job { return job{args: []string{"subjects"}} }}},
		sized("subjects", "", func(d *workspace, tests int) job { return job{args: []string{"subjects", d.subject(tests)}} }),
		sized("run-subject", ", the default experiment", func(d *workspace, tests int) job {
			return coldRun(d.config("", "grep", 600, d.subject(tests)))
		})[usualSize:],
	)
}

// revealed draws the one to three faults of a test, the early faults oftenest.
func (d *workspace) revealed() []int {
	drawn := make([]int, 1+d.rng.IntN(3))
	for i := range drawn {
		drawn[i] = d.rng.IntN(1 + d.rng.IntN(faults))
	}
	slices.Sort(drawn)
	return slices.Compact(drawn)
}

func (d *workspace) failureList(tests int) string {
	return d.generate("failures.csv", func(w *bufio.Writer) {
		fmt.Fprint(w, "test,fault\n")
		for test := range tests {
			for _, fault := range d.revealed() {
				fmt.Fprintf(w, "t%d,f%d\n", test, fault)
			}
		}
	})
}

func (d *workspace) faultMatrix(tests int) string {
	return d.generate("matrix.csv", func(w *bufio.Writer) {
		fmt.Fprint(w, "test")
		for fault := range faults {
			fmt.Fprintf(w, ",f%d", fault)
		}
		passes := bytes.Repeat([]byte(",0"), faults)
		row := slices.Clone(passes)
		for test := range tests {
			copy(row, passes)
			for _, fault := range d.revealed() {
				row[2*fault+1] = '1'
			}
			fmt.Fprintf(w, "\nt%d%s", test, row)
		}
		fmt.Fprint(w, "\n")
	})
}

// subject makes a subject with coverage and a robustness pool.
func (d *workspace) subject(tests int) string {
	d.onoff("add", "subject", "--from", "csv", d.failureList(tests), "--pool", "robustness=*7")
	d.coverage("subject", tests)
	return "subject"
}

// coverage gives each test 30 elements, the early elements oftenest.
func (d *workspace) coverage(folder string, tests int) {
	d.generate(folder+"/coverage.txt", func(w *bufio.Writer) {
		for test := range tests {
			fmt.Fprintf(w, "t%d", test)
			for range 30 {
				fmt.Fprintf(w, " e%d", d.rng.IntN(1+d.rng.IntN(elements)))
			}
			fmt.Fprint(w, "\n")
		}
	})
}

package main

import (
	"bufio"
	"fmt"
	"slices"
)

func compareCases() []benchmark {
	mode := func(name string, flags ...string) []benchmark {
		cases := threeSizes(name, "8 treatments × %s runs", 30, 10_000, func(d *workspace, runs int) job {
			args := append([]string{d.runsFile(runs)}, flags...)
			return job{
				args:  append([]string{"compare"}, args...),
				peers: []peer{pythonPeer(scipy, "scipy", append([]string{"peers/compare.py"}, args...)...)},
			}
		})
		cases[tenfold].targets = []target{fasterThan(scipy, 2)}
		return cases
	}
	long := threeSizes("compare-long", "8 treatments × %s runs, a row for each observation", 30, 10_000, func(d *workspace, runs int) job {
		return job{args: []string{"compare", d.observationsFile(runs), "--paired"}}
	})
	return slices.Concat(mode("compare"), mode("compare-paired", "--paired")[usualSize:], long[usualSize:])
}

func (d *workspace) runsFile(runs int) string {
	return d.generate("runs.csv", func(w *bufio.Writer) {
		fmt.Fprint(w, "a,b,c,d,e,f,g,h\n")
		for range runs {
			for treatment, end := range ",,,,,,,\n" {
				fmt.Fprintf(w, "%.5f%c", 30+0.01*float64(treatment)+d.rng.NormFloat64(), end)
			}
		}
	})
}

func (d *workspace) observationsFile(runs int) string {
	return d.generate("observations.csv", func(w *bufio.Writer) {
		fmt.Fprint(w, "tool,run,score\n")
		for _, tool := range "abcdefgh" {
			for run := range runs {
				fmt.Fprintf(w, "%c,%d,%.5f\n", tool, run+1, 30+d.rng.NormFloat64())
			}
		}
	})
}

package main

import (
	"bufio"
	"fmt"
	"slices"
	"time"
)

func nextCases() []benchmark {
	const techniques = "random,coverage,robustness"
	cases := slices.Concat(
		threeSizes("next", "a log of %s tests", 46, 5000, func(d *workspace, tests int) job {
			return job{args: []string{"next", d.log(tests), "--techniques", techniques}}
		}),
		threeSizes("next-history", "a log of %s tests, `--config paper`", 46, 500, func(d *workspace, tests int) job {
			return job{args: []string{"next", d.log(tests), "--techniques", techniques, "--config", "paper"}}
		})[usualSize:],
		threeSizes("next-scout", "a log of 500 tests, from a pool of %s", 1000, 15_000, func(d *workspace, tests int) job {
			return job{args: []string{"next", d.log(500), "--strategy", "scout", "--subject", d.subject(tests)}}
		})[usualSize:],
	)
	for i := range cases {
		cases[i].targets = []target{under(200 * time.Millisecond)}
	}
	return cases
}

// log writes a session in which failures grow rarer.
func (d *workspace) log(tests int) string {
	return d.generate("log.csv", func(w *bufio.Writer) {
		fmt.Fprint(w, "test,technique,outcome\n")
		for test := range tests {
			outcome := "pass"
			if d.rng.IntN(10+test) < 5 {
				outcome = "fail"
			}
			fmt.Fprintf(w, "t%d,%s,%s\n", test, []string{"random", "coverage", "robustness"}[d.rng.IntN(3)], outcome)
		}
	})
}

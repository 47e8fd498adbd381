package main

import (
	"bufio"
	"fmt"
)

const faultyVersions = 10

func measureCases() []benchmark {
	cases := threeSizes("measure", "%s tests on 11 versions of a C program", 10, 100, func(d *workspace, tests int) job {
		d.text("src/prog.c", program)
		d.generate("tests.txt", func(w *bufio.Writer) {
			for range tests {
				fmt.Fprintln(w, d.rng.IntN(1000), d.rng.IntN(1000))
			}
		})
		loop := peer{name: shellLoop, probe: []string{"gcc", "--version"}, args: []string{"sh", "peers/loop.sh", fmt.Sprint(faultyVersions)}, output: "loop"}
		return job{args: []string{"measure", d.harness(), "--out", "out/subject"}, output: "out", peers: []peer{loop}}
	})
	cases[usualSize].targets = []target{fasterThan(shellLoop, 2)}
	cases[tenfold].targets = cases[usualSize].targets
	return cases
}

// program is wrong, in version FAULT, for one input in about forty.
const program = `#include <stdio.h>
#include <stdlib.h>
#ifndef FAULT
#define FAULT 0
#endif

int main(int argc, char **argv)
{
    int a = atoi(argv[1]), b = atoi(argv[2]);
    if (FAULT && a % 40 == FAULT)
        b++;
    printf("%d\n", a + b);
    return 0;
}
`

// harness asks for no more than the shell loop does: no coverage or metrics.
func (d *workspace) harness() string {
	return d.generate("harness.toml", func(w *bufio.Writer) {
		fmt.Fprint(w, `source = "src"
build = "gcc $FLAGS -o prog prog.c"
program = "prog"
tests = "tests.txt"
coverage = "none"
metrics = []

[faults.flags]
`)
		for fault := 1; fault <= faultyVersions; fault++ {
			fmt.Fprintf(w, "v%d = '-DFAULT=%[1]d'\n", fault)
		}
	})
}

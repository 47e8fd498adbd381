package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// defects4j holds the replication's data. Without it, that case is skipped.
const defects4j = "../shared/corpora/defects4j"

// manyCases time studies of many subjects.
func manyCases() []benchmark {
	targets := threeSizes("targets", "%s targets of 200 tests × 50 faults, the default strategies, 200 sessions", 4, 40, func(d *workspace, n int) job {
		j := coldRun(d.manySubjects(n, "[[target]]\nsubject = 'many/*'\nbudget = '50%'"))
		j.count = func(d *workspace) int { return d.size("out/report.html") }
		return j
	})
	targets[tenfold].targets = []target{underMB(1000), pageUnder(5)}
	history := threeSizes("histories", "%s such subjects, each the others' history, with on-off", 3, 9, func(d *workspace, n int) job {
		return coldRun(d.manySubjects(n, "strategies = ['on-off']\n[[target]]\nsubject = 'many/*'\nbudget = 100\n[[history]]\nsubject = 'many/*'\nbudget = 100"))
	})
	history[tenfold].tenfold = "" // each pair of subjects is tested, so the work is quadratic
	return append(append(targets, history[usualSize:]...), benchmark{
		name: "run/replicate", input: "`replicate`: 137 Defects4J versions", needs: defects4j, prepare: replication,
		targets: []target{under(2 * time.Minute), underMB(1000)},
	})
}

func replication(d *workspace) job {
	data, err := filepath.Abs(defects4j)
	d.check(err)
	d.onoff("add", "d4j", "--from", "csv", data, "--pool-column", "testType", "--ignore", "bug", "--skip-row", "-")
	return coldRun("replicate")
}

// manySubjects writes n subjects with three pools that differ in yield, and a config with these tables.
func (d *workspace) manySubjects(n int, tables string) string {
	const tests, faults = 200, 50
	for subject := range n {
		dir := fmt.Sprintf("many/s%03d/", subject)
		d.generate(dir+"outcomes.csv", func(w *bufio.Writer) {
			fmt.Fprint(w, "test")
			for fault := range faults {
				fmt.Fprint(w, ",f", fault)
			}
			for test := range tests {
				fmt.Fprint(w, "\nt", test)
				for range faults {
					fmt.Fprint(w, ",", 1-min(d.rng.IntN(50*(1+(test+subject)%3)), 1))
				}
			}
		})
		d.generate(dir+"tests.csv", func(w *bufio.Writer) {
			fmt.Fprintln(w, "test,unit,fuzz,manual")
			for test := range tests {
				fmt.Fprintf(w, "t%d,%s\n", test, []string{"1,0,0", "0,1,0", "0,0,1"}[test%3])
			}
		})
	}
	return d.text("config.toml", "repetitions = 200\n"+tables+"\n")
}

func (d *workspace) size(name string) int {
	info, err := os.Stat(d.path(name))
	if d.check(err); err != nil {
		return 0
	}
	return int(info.Size())
}

// pageUnder judges a job whose count is the bytes of its first page.
func pageUnder(megabytes int) target {
	return target{fmt.Sprintf("a first page under %d MB", megabytes), func(o outcome) (string, bool) {
		return fmt.Sprintf("%.2f MB", float64(o.ours.count)/1e6), o.ours.count < megabytes*1e6
	}}
}

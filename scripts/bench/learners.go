package main

import (
	"bufio"
	"fmt"
	"strings"
)

func classifyCases() []benchmark {
	cases := threeSizes("classify", "C4.5 on %s rows × 83 nominal attributes", 100, melbaTests, func(d *workspace, rows int) job {
		file := d.abstractSuite(rows)
		return job{args: []string{"classify", file, "--learner", "c45"}, peers: []peer{wekaPeer("tree", file)}}
	})
	cases[usualSize].targets = []target{fasterThan(weka, 8)}
	return cases
}

// abstractSuite writes, as ARFF, what refine makes of its generated suite.
func (d *workspace) abstractSuite(rows int) string {
	levels := func(prefix string, n int) string {
		names := make([]string, n)
		for i := range names {
			names[i] = fmt.Sprint(prefix, i)
		}
		return strings.Join(names, ",")
	}
	return d.generate("suite.arff", func(w *bufio.Writer) {
		fmt.Fprint(w, "@relation suite\n")
		for category := range categories {
			fmt.Fprintf(w, "@attribute category%d {%s}\n", category, levels("c", choicesOf(category)))
		}
		fmt.Fprintf(w, "@attribute output {%s}\n@data\n", levels("o", outputs))
		for range rows {
			choices, output := d.abstractTest()
			for _, choice := range choices {
				fmt.Fprintf(w, "c%d,", choice)
			}
			fmt.Fprintf(w, "o%d\n", output)
		}
	})
}

func crossvalCases() []benchmark {
	history := func(subject string, tests int) func(*workspace) job {
		return func(d *workspace) job {
			const quick = "repetitions = 2\nhistories = 1\nsplits = 2\nstrategies = ['on-off']"
			d.onoff(coldRun(d.config(quick, subject, tests, "replace")).args...)
			return crossval(featuresOf(subject))
		}
	}
	example := func(name string) benchmark {
		return benchmark{name: "crossval/" + name, input: "WEKA's `" + name + "`", needs: wekaExamples, targets: []target{fasterThan(weka, 10)},
			prepare: func(*workspace) job { return crossval(wekaExamples + name + ".arff") }}
	}
	return []benchmark{
		{name: "crossval/small", input: "a 100-test history of grep", prepare: history("grep", 100)},
		{name: "crossval/usual", input: "a 600-test history of grep", prepare: history("grep", 600), targets: []target{fasterThan(weka, 20)}},
		{name: "crossval/tenfold", input: "a 6,000-test history of Space", tenfold: "crossval/usual", prepare: history("space", 6000),
			targets: []target{fasterThan(weka, 10)}},
		example("credit-g"),
		example("diabetes"),
	}
}

func crossval(file string) job {
	return job{
		args:  []string{"crossval", file},
		peers: []peer{wekaPeer("crossval", file), pythonPeer(sklearn, "sklearn", "peers/crossval.py", file)},
	}
}

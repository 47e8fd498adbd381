package main

import (
	"bufio"
	"fmt"
	"slices"
	"strings"
)

const (
	reportTests    = 2000 // in a mutation report
	reachingTests  = 40   // of them, for each mutant
	junitVersions  = 20
	linesOfOneTest = 300
)

func importCases() []benchmark {
	sized := func(format, description string, usual int, files func(*workspace, int) []string) []benchmark {
		cases := threeSizes("add-"+format, description, 100, usual, func(d *workspace, size int) job {
			return job{args: slices.Concat([]string{"add", "subject", "--from"}, files(d, size)), output: "subject"}
		})
		cases[tenfold].targets = []target{underMB(1000)}
		return cases[usualSize:]
	}
	return slices.Concat(
		sized("pit", "%s mutants × 2,000 tests", 3000, (*workspace).pitReport),
		sized("stryker", "%s mutants × 2,000 tests", 3000, (*workspace).strykerReport),
		sized("major", "%s mutants × 2,000 tests", 3000, (*workspace).majorFiles),
		sized("junit", "%s tests × 20 versions", 3000, (*workspace).junitReports),
		sized("lcov", "%s tests × 300 lines each", 2000, (*workspace).tracefile),
	)
}

// reaching names the tests that reach a mutant, and says how many of the first kill it.
func (d *workspace) reaching(name string) (tests []string, killers int) {
	first := d.rng.IntN(reportTests - reachingTests)
	for test := range reachingTests {
		tests = append(tests, fmt.Sprintf(name, first+test))
	}
	return tests, 1 + d.rng.IntN(reachingTests/4)
}

func (d *workspace) pitReport(mutants int) []string {
	return []string{"pit", d.generate("mutations.xml", func(w *bufio.Writer) {
		fmt.Fprint(w, "<mutations>\n")
		for m := range mutants {
			tests, killers := d.reaching("org.shop.CartTest.[engine:junit-jupiter]/[class:org.shop.CartTest]/[method:test%d()]")
			fmt.Fprintf(w, "<mutation status='KILLED' numberOfTestsRun='%d'><mutatedClass>org.shop.Cart</mutatedClass><lineNumber>%d</lineNumber>"+
				"<killingTests>%s</killingTests><succeedingTests>%s</succeedingTests><coveringTests>%s</coveringTests></mutation>\n",
				len(tests), m, strings.Join(tests[:killers], "|"), strings.Join(tests[killers:], "|"), strings.Join(tests, "|"))
		}
		fmt.Fprint(w, "</mutations>\n")
	})}
}

func (d *workspace) strykerReport(mutants int) []string {
	list := func(n int, item func(int) string) string {
		items := make([]string, n)
		for i := range items {
			items[i] = item(i)
		}
		return strings.Join(items, ",")
	}
	return []string{"stryker", d.generate("mutation.json", func(w *bufio.Writer) {
		fmt.Fprintf(w, `{"config":{"disableBail":true},"files":{"cart.js":{"mutants":[%s]}},`, list(mutants, func(m int) string {
			tests, killers := d.reaching(`"%d"`)
			return fmt.Sprintf(`{"id":"%d","status":"Killed","testsCompleted":%d,"killedBy":[%s],"coveredBy":[%s]}`,
				m, len(tests), strings.Join(tests[:killers], ","), strings.Join(tests, ","))
		}))
		fmt.Fprintf(w, `"testFiles":{"cart.test.js":{"tests":[%s]}}}`, list(reportTests, func(test int) string {
			return fmt.Sprintf(`{"id":"%d","name":"cart test %[1]d"}`, test)
		}))
	})}
}

func (d *workspace) majorFiles(mutants int) []string {
	return []string{"major", d.generate("killMap.csv", func(w *bufio.Writer) {
		fmt.Fprint(w, "TestNo,MutantNo,[FAIL | TIME | EXC]\n")
		for m := range mutants {
			tests, _ := d.reaching("1%04d")
			for _, test := range tests {
				fmt.Fprintf(w, "%s,%d,FAIL\n", test, m+1)
			}
		}
	})}
}

// junitReports gives the correct version first. One test in 50 fails on each other.
func (d *workspace) junitReports(tests int) []string {
	args := []string{"junit"}
	for version := range junitVersions + 1 {
		args = append(args, d.generate(fmt.Sprintf("v%d.xml", version), func(w *bufio.Writer) {
			fmt.Fprint(w, "<testsuite>\n")
			for test := range tests {
				fmt.Fprintf(w, `<testcase classname="org.shop.Test%d" name="test%d" time="0.%03d">`, test/20, test, d.rng.IntN(1000))
				if version > 0 && d.rng.IntN(50) == 0 {
					fmt.Fprintf(w, "<failure>%s</failure>", strings.Repeat("\tat org.shop.Cart.total(Cart.java:12)\n", 30))
				}
				fmt.Fprint(w, "</testcase>\n")
			}
			fmt.Fprint(w, "</testsuite>\n")
		}))
	}
	return args
}

func (d *workspace) tracefile(tests int) []string {
	return []string{"csv", d.failureList(tests), "--coverage", d.generate("tests.info", func(w *bufio.Writer) {
		for test := range tests {
			fmt.Fprintf(w, "TN:t%d\nSF:src/file%d.c\n", test, d.rng.IntN(50))
			for line := range linesOfOneTest {
				fmt.Fprintf(w, "DA:%d,%d\n", line+1, d.rng.IntN(3))
			}
			fmt.Fprint(w, "end_of_record\n")
		}
	})}
}

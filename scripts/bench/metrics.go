package main

import (
	"bufio"
	"fmt"
)

const linesPerFile = 1000

func metricsCases() []benchmark {
	cases := threeSizes("metrics", "%s lines of C", linesPerFile, 100_000, func(d *workspace, lines int) job {
		var files []string
		for i := range lines / linesPerFile {
			files = append(files, d.generate(fmt.Sprintf("src/part%d.c", i), d.writeC))
		}
		return job{
			args:  []string{"metrics", "src"},
			peers: []peer{{name: pmccabe, probe: []string{"pmccabe", "-V"}, args: append([]string{"pmccabe"}, files...)}},
		}
	})
	cases[usualSize].targets = []target{fasterThan(pmccabe, 2)}
	cases[tenfold].targets = cases[usualSize].targets
	return cases
}

// writeC writes functions of 25 lines.
func (d *workspace) writeC(w *bufio.Writer) {
	statements := []string{
		"if (count > %d && text[count] != '\\0') total += weight(text, count); else total--;",
		"for (i = 0; i < %d; i++) { total += table[i] * (i & 1 ? 3 : 1); }",
		"while (count < %d || total == 0) count++;",
		"switch (text[%d]) { case 'a': total++; break; case '{': return -1; default: break; }",
		"/* Entry %d is kept for a later pass; if it is not, skip it. */",
		"report(\"stopped at %d: if (x) {\\n\", total);",
		"total = total * 31 + %d;",
	}
	for function := range linesPerFile / 25 {
		fmt.Fprintf(w, "#define LIMIT_%d 80\nstatic int scan_%[1]d(const char *text, int count)\n{\n    int i, total = 0;\n", function)
		for range 18 {
			fmt.Fprintf(w, "    "+statements[d.rng.IntN(len(statements))]+"\n", d.rng.IntN(100))
		}
		fmt.Fprint(w, "    return total;\n}\n\n")
	}
}

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"strings"

	"onoff/scripts/gocorpus/stdlib"
)

const gremlins = "gremlins"

func mutateCases() []benchmark {
	var cases []benchmark
	for _, pkg := range []string{"encoding/csv", "net/mail", "text/scanner"} {
		cases = append(cases, mutateCase(path.Base(pkg), "`"+pkg+"`", "", 10, pkg))
	}
	large := append([]string{"bufio", "container/ring", "encoding/base32", "slices", "text/scanner", "text/template/parse"}, stdlib.Corpus...)
	// To keep gremlins' run short, both tools have one operator here. That also
	// leaves onoff few mutants over which to spread its builds.
	return append(cases,
		mutateCase("large", "21 standard packages in one module, one operator", "boundary", 1, large...),
		mutateCase("slow", "`encoding/asn1`, whose tests take seconds, one operator", "negation", 1, "encoding/asn1"))
}

// mutateCase mutates copies of standard packages, with every default operator or with one.
func mutateCase(name, input, operator string, times float64, packages ...string) benchmark {
	prepare := func(d *workspace) job {
		d.check(stdlib.Copy(d.path("module"), packages...))
		ours := []string{"mutate", "module", "--out", "out"}
		theirs := []string{gremlins, "unleash", "--silent", "--output", d.path("gremlins.json")}
		if operator != "" {
			ours = append(ours, "--operators", operator)
			theirs = append(theirs, "--arithmetic-base=false", "--increment-decrement=false", "--invert-negatives=false",
				fmt.Sprint("--conditionals-boundary=", operator == "boundary"), fmt.Sprint("--conditionals-negation=", operator == "negation"))
		}
		// Neither tool pays for compiling the standard library.
		d.check(d.command([]string{"go", "-C", "module", "test", "-cover", "-run=^$", "./..."}).Run())
		p := peer{name: gremlins, probe: []string{gremlins, "--version"}, args: append([]string{"sh", "-c", `cd module && exec "$@"`, "sh"}, theirs...), count: judgedByGremlins}
		return job{args: ours, output: "out", count: judgedByOnoff, peers: []peer{p}}
	}
	return benchmark{name: "mutate/" + name, input: input, prepare: prepare, targets: []target{mutantRate(times)}}
}

// Both counts leave out the mutants that no test reaches, which cost nothing.

func judgedByOnoff(d *workspace) (reached int) {
	provenance, err := os.ReadFile(d.path("out/PROVENANCE.md"))
	d.check(err)
	_, counts, _ := strings.Cut(string(provenance), "Mutants: ")
	_, err = fmt.Sscanf(counts, "%d,", &reached)
	d.check(err)
	survivors, err := os.ReadFile(d.path("out/survivors.txt"))
	d.check(err)
	return reached - strings.Count(string(survivors), ": not reached: ")
}

func judgedByGremlins(d *workspace) (reached int) {
	var report struct {
		Files []struct{ Mutations []struct{ Status string } }
	}
	text, err := os.ReadFile(d.path("gremlins.json"))
	d.check(err)
	d.check(json.Unmarshal(text, &report))
	for _, file := range report.Files {
		for _, mutation := range file.Mutations {
			if mutation.Status != "NOT COVERED" {
				reached++
			}
		}
	}
	return reached
}

func mutantRate(times float64) target {
	return target{fmt.Sprintf("%g× the mutants a second of %s, if that is on PATH", times, gremlins), func(o outcome) (string, bool) {
		theirs := o.peers[0]
		if !theirs.installed {
			return "", false
		}
		ourRate, theirRate := float64(o.ours.count)/o.ours.wall.Seconds(), float64(theirs.count)/theirs.wall.Seconds()
		return fmt.Sprintf("%s: %.1f a second (%s mutants) against %.1f (%s)",
			factor(ourRate/theirRate), ourRate, grouped(o.ours.count), theirRate, grouped(theirs.count)), ourRate >= times*theirRate
	}}
}

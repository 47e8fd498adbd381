package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"onoff/datasets"
	"onoff/datasets/importers"
	"onoff/internal/input"
	"onoff/internal/table"
)

// addLayoutFlags adds the flags that say what a CSV file's rows and columns are.
func addLayoutFlags(command *cobra.Command, l *datasets.Layout) {
	flags := command.Flags()
	flags.StringVar(&l.TestColumn, "test-column", "", "csv: the `COLUMN` that names the tests")
	flags.StringVar(&l.FaultColumn, "fault-column", "", "csv: in a list, the `COLUMN` that names the faults")
	flags.StringVar(&l.OutcomeColumn, "outcome-column", "", "csv: in a list, the `COLUMN` that holds the outcomes")
	flags.StringVar(&l.PoolColumn, "pool-column", "", "csv: the `COLUMN` that names each test's pool")
	flags.StringVar(&l.SecondsColumn, "seconds-column", "", "csv: the `COLUMN` of run times, in the unit that its name gives or else seconds; COLUMN=UNIT sets s, ms, us, ns, min or h")
	flags.StringSliceVar(&l.Ignore, "ignore", nil, "csv: `COLUMNS` to leave out")
	flags.StringArrayVar(&l.SkipRows, "skip-row", nil, "csv: leave out the rows that have this `ID` or first cell (repeatable)")
	flags.StringArrayVar(&l.Keep, "keep", nil, "csv: the `NAME` of a test or fault that only looks like a total or a typing error (repeatable)")
	flags.StringArrayVar(&l.Fail, "fail", nil, "csv: a further `WORD` for a failure (repeatable)")
	flags.StringArrayVar(&l.Pass, "pass", nil, "csv: a further `WORD` for a pass (repeatable)")
	flags.StringVar(&l.Rows, "rows", "", "csv: the `KIND` of a matrix's rows, tests or faults")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("rows", cobra.FixedCompletions([]string{"tests", "faults"}, cobra.ShellCompDirectiveNoFileComp)))
}

func checkLayoutFlags(request importers.Request) error {
	switch l := request.Layout; {
	case table.Key(request.Format) != "csv" && !reflect.ValueOf(l).IsZero():
		return input.Errorf("", 0, "the flags about rows and columns are for --from csv")
	case l.Rows != "" && l.Rows != "tests" && l.Rows != "faults":
		return input.Errorf("", 0, "--rows must be tests or faults")
	case slices.ContainsFunc(l.Fail, func(word string) bool { return slices.Contains(l.Pass, word) }):
		return input.Errorf("", 0, "--fail and --pass name the same word")
	}
	return nil
}

// addParts makes a subject in dir for each part. It writes none unless all can be made.
func addParts(ctx context.Context, dir string, parts []importers.Part, replace bool) ([]*datasets.Subject, error) {
	imports, made := make([]*importers.Import, len(parts)), make([]*datasets.Subject, len(parts))
	for _, part := range parts { // one at a time, since each check makes dir and removes it again
		if err := datasets.CheckDestination(ctx, filepath.Join(dir, part.Name), writeOptions(part.Request, replace, "")); err != nil {
			return nil, err
		}
	}
	err := inParallel(len(parts), func(i int) (err error) {
		if err = ctx.Err(); err == nil {
			imports[i], err = untilInterrupted(ctx, func() (*importers.Import, error) { return importers.Read(parts[i].Request) })
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return made, inParallel(len(parts), func(i int) (err error) {
		made[i], err = writeSubject(ctx, filepath.Join(dir, parts[i].Name), imports[i], parts[i].Request, replace)
		return err
	})
}

// inParallel calls do(0) to do(n-1) on every core, and returns the error of the first that fails.
func inParallel(n int, do func(i int) error) error {
	errs := make([]error, n)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error { errs[i] = do(i); return nil })
	}
	return cmp.Or(group.Wait(), cmp.Or(errs...))
}

// printSharedNotes prints the notes that many subjects share, and counts the rest.
func printSharedNotes(w io.Writer, made []*datasets.Subject) {
	const few = 5 // subjects, of which every note can be read
	var notes []string
	subjects := map[string][]string{}
	for _, subject := range made {
		for _, note := range subject.Notes {
			if subjects[note] = append(subjects[note], subject.Name); len(subjects[note]) == 1 {
				notes = append(notes, note)
			}
		}
	}
	rest := 0
	for _, note := range notes {
		switch names := subjects[note]; {
		case len(names) > few:
			fmt.Fprintf(w, "%d subjects: %s\n", len(names), note)
		case len(made) <= few:
			fmt.Fprintf(w, "%s: %s\n", datasets.Abridged(names), note)
		default:
			rest += len(names)
		}
	}
	if rest > 0 {
		fmt.Fprintf(w, "'onoff subjects DIR' checks a subject and prints its own notes, of which there are %d more.\n", rest)
	}
}

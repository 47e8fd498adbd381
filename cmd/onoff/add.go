package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"onoff/datasets"
	"onoff/datasets/importers"
	"onoff/datasets/subjects"
	"onoff/experiments/strategy"
)

const provenanceFile = "PROVENANCE.md"

func addCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "add DIR --from FORMAT FILE...",
		Short: "Make a subject from another tool's files",
		Long: `Make the subject folder DIR from another tool's files, and check it.

  sir      a fault matrix; the error cases of any TSL frame files become the
           robustness pool
  csv      a matrix (test,<fault>,...) or a list of failures (test,fault);
           several files, or a folder, make a subject of each inside DIR
  pit      mutations.xml, from a run with fullMutationMatrix=true
  stryker  the JSON report of StrykerJS or Stryker.NET, from a run without bail
  major    killMap.csv and the files beside it, or their folder
  junit    a report or folder for the correct version (--correct) and for each
           faulty version

A pool's PATTERN is a wildcard for the whole id (dev*) or a regular expression
for any part of it (ESTest, ^dev_).`,
		Example: `  onoff add mylib --from pit target/pit-reports/mutations.xml
  onoff add lang --from major results/ --pool 'evosuite=*ESTest*' --pool 'randoop=*Regression*'
  onoff add calc --from junit --correct runs/fixed runs/bug* --coverage tests.info --source src`,
		Args: cobra.MinimumNArgs(2),
	}
	request := importers.Request{Strategies: strategy.Names()}
	flags, format := command.Flags(), addFormatFlag(command)
	flags.StringVar(&request.Format, "from", "", "the files' `FORMAT`: "+strings.Join(importers.Formats(), ", "))
	flags.StringArrayVar(&request.Coverage, "coverage", nil, "the `PATH` of per-test lcov coverage, a file or folder (repeatable)")
	flags.StringArrayVar(&request.Source, "source", nil, "the `PATH` of C source to take static metrics from (repeatable)")
	flags.StringArrayVar(&request.Pools, "pool", nil, "`NAME=PATTERN` makes a technique of the tests whose ids match (repeatable)")
	flags.StringVar(&request.Correct, "correct", "", "junit: the `PATH` of the correct version's report or folder")
	flags.StringVar(&request.Missing, "missing", "", "junit: the `CHOICE` for a test that a faulty version did not run: pass, fail, or omit the version")
	flags.BoolVar(&request.MergeSameName, "merge-same-name", false, "junit: count cases that nothing tells apart as one test, which fails if any does")
	flags.BoolVar(&request.BailWasOff, "bail-was-off", false, "stryker: state that Stryker.NET ran with --disable-bail, which its report does not record")
	addLayoutFlags(command, &request.Layout)
	replace := flags.Bool("force", false, "replace a subject that is already in DIR")
	cobra.CheckErr(command.MarkFlagRequired("from"))
	for flag, values := range map[string][]string{"from": importers.Formats(), "missing": importers.MissingChoices} {
		cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
	}
	command.RunE = func(c *cobra.Command, args []string) error {
		request.Paths = args[1:]
		made, err := addSubjects(c.Context(), args[0], request, *replace, c.ErrOrStderr())
		if err != nil {
			return err
		}
		listing := newSubjectListing()
		for _, subject := range made {
			listSubject(listing, subject)
		}
		return format.print(listing)
	}
	return command
}

// addSubjects makes the subject dir or, from several CSV files, a subject of each inside it.
func addSubjects(ctx context.Context, dir string, request importers.Request, replace bool, messages io.Writer) ([]*datasets.Subject, error) {
	parts, otherTables, err := importers.Parts(request)
	if err = cmp.Or(checkLayoutFlags(request), err); err != nil {
		return nil, err
	}
	for _, path := range otherTables {
		fmt.Fprintf(messages, "%s: left out, since it has none of the columns that the flags name\n", path)
	}
	if len(parts) > 0 {
		made, err := addParts(ctx, dir, parts, replace)
		if err == nil {
			printSharedNotes(messages, made)
		}
		return made, err
	}
	if err := datasets.CheckDestination(ctx, dir, writeOptions(request, replace, "")); err != nil {
		return nil, err
	}
	imported, err := untilInterrupted(ctx, func() (*importers.Import, error) { return importers.Read(request) })
	if err != nil {
		return nil, err
	}
	subject, err := writeSubject(ctx, dir, imported, request, replace)
	if err != nil {
		return nil, err
	}
	for _, note := range slices.Concat(subject.Notes, subject.Check()) {
		fmt.Fprintf(messages, "%s: %s\n", subject.Name, note)
	}
	return []*datasets.Subject{subject}, nil
}

func writeOptions(request importers.Request, replace bool, provenance string) datasets.WriteOptions {
	return datasets.WriteOptions{
		Replace: replace, Messages: os.Stderr, Notes: map[string]string{provenanceFile: provenance},
		Inputs: slices.Concat(request.Paths, request.Coverage, request.Source, []string{request.Correct}),
	}
}

func writeSubject(ctx context.Context, dir string, imported *importers.Import, request importers.Request, replace bool) (*datasets.Subject, error) {
	if err := datasets.WriteSubject(ctx, dir, &imported.Builder, writeOptions(request, replace, imported.Provenance())); err != nil {
		return nil, err
	}
	folder, err := subjects.OnDisk(dir)
	return imported.Subject(folder.Name), err
}

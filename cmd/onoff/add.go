package main

import (
	"context"
	"fmt"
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
  csv      a matrix (test,<fault>,...) or a list of failures (test,fault)
  pit      mutations.xml, from a run with fullMutationMatrix=true
  stryker  mutation.json, from a run with disableBail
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
	flags.StringVar(&request.Missing, "missing", "", "junit: the `OUTCOME`, pass or fail, of a test that a faulty version did not run")
	replace := flags.Bool("force", false, "replace a subject that is already in DIR")
	cobra.CheckErr(command.MarkFlagRequired("from"))
	for flag, values := range map[string][]string{"from": importers.Formats(), "missing": {"pass", "fail"}} {
		cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
	}
	command.RunE = func(c *cobra.Command, args []string) error {
		request.Paths = args[1:]
		subject, notes, err := addSubject(c.Context(), args[0], request, *replace)
		if err != nil {
			return err
		}
		for _, note := range append(notes, subject.Check()...) {
			fmt.Fprintf(c.ErrOrStderr(), "%s: %s\n", subject.Name, note)
		}
		listing := newSubjectListing()
		listSubject(listing, subject)
		return format.print(listing)
	}
	return command
}

func addSubject(ctx context.Context, dir string, request importers.Request, replace bool) (*datasets.Subject, []string, error) {
	options := datasets.WriteOptions{Replace: replace, Inputs: slices.Concat(request.Paths, request.Coverage, request.Source, []string{request.Correct}), Messages: os.Stderr, Notes: map[string]string{provenanceFile: ""}}
	if err := datasets.CheckDestination(ctx, dir, options); err != nil {
		return nil, nil, err
	}
	imported, err := untilInterrupted(ctx, func() (*importers.Import, error) { return importers.Read(request) })
	if err != nil {
		return nil, nil, err
	}
	options.Notes[provenanceFile] = imported.Provenance()
	if err := datasets.WriteSubject(ctx, dir, &imported.Builder, options); err != nil {
		return nil, nil, err
	}
	folder, err := subjects.OnDisk(dir)
	return imported.Subject(folder.Name), imported.Notes, err
}

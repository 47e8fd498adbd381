package main

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"onoff/experiments/melba"
	"onoff/experiments/melba/loop"
	"onoff/experiments/melba/refine"
	"onoff/figures/results"
	"onoff/internal/input"
	"onoff/internal/process"
)

type refineFlags struct {
	refine.Request
	out, rule     string
	reduce, prune bool
	failOn        []string
	seconds       float64
	megabytes     int64
	format        *formatFlag
}

func refineCommand() *cobra.Command {
	f := refineFlags{Request: refine.Request{Options: melba.DefaultOptions()}}
	command := &cobra.Command{
		Use:   "refine SPEC [SUITE]",
		Short: "Diagnose a black-box test suite and its specification (MELBA)",
		Long: "Learn a decision tree from a suite's categories and choices, and say what it shows to be\n" +
			"missing, ill-defined or redundant. SPEC is TOML or TSL. SUITE is a CSV file with an output\n" +
			"column, and a column for each input or for each category.\n\n" +
			"With --run, make the missing tests from the specification's [inputs], run the command on them,\n" +
			"and propose the choices that the specification lacks. SUITE is then optional. See docs/melba.md.",
		Example: "  onoff refine triangle.toml suite.csv\n" +
			"  onoff refine triangle.toml suite.csv --candidates pool.csv --reduce --out refined\n" +
			"  onoff refine triangle.toml suite.csv --fail-on 1,2.2\n" +
			"  onoff refine seq.toml --run 'seq {first} {step} {last}' --out seq-suite",
		Args: cobra.RangeArgs(1, 2),
		RunE: f.run,
	}
	flags := command.Flags()
	flags.StringVar(&f.out, "out", "", "write a report and the new suites to `DIR` (with --run, --candidates or --reduce, the default is results/refine-SUITE)")
	flags.StringVar(&f.Candidates, "candidates", "", "add tests from this CSV `FILE` until none fills a gap")
	flags.StringVar(&f.Command, "run", "", "make tests and run this `COMMAND` on them, with {name} for the input of that name")
	flags.IntVar(&f.Budget, "budget", loop.DefaultOptions().Budget, "with --run, add at most `N` tests for what is untested")
	flags.IntVar(&f.Probes, "probes", loop.DefaultOptions().Probes, "with --run, try `N` more inputs to find missing choices")
	flags.Float64Var(&f.seconds, "timeout", process.Default.Time.Seconds(), "with --run, stop a run after so many `SECONDS`")
	flags.Int64Var(&f.megabytes, "max-memory", process.Default.Memory>>20, "with --run, the `MB` of memory that one run may use")
	flags.BoolVar(&f.reduce, "reduce", false, "write a smaller suite")
	flags.StringVar(&f.rule, "rule", melba.Reductions[0].Name, "the `RULE` by which --reduce keeps tests: "+strings.Join(melba.ReductionNames(), ", "))
	flags.Int64Var(&f.Seed, "seed", 1, "seed of --run's inputs, and of --reduce's choice among equal tests")
	flags.StringSliceVar(&f.failOn, "fail-on", nil, "exit with status 1 if there are findings of these `CASES`, such as 1,2.2 or any")
	flags.IntVar(&f.Options.Large, "large", 0, "a leaf of `N` tests is large (default: twice the median leaf, and at least 5)")
	flags.IntVar(&f.Options.MaxCombinations, "max-combinations", f.Options.MaxCombinations, "list at most `N` missing combinations")
	flags.BoolVar(&f.prune, "prune", false, "prune the tree as C4.5 does")
	flags.IntVar(&f.Options.Tree.MinLeaf, "min-leaf", f.Options.Tree.MinLeaf, "split only where two branches get `N` tests (J48's -M)")
	f.format = addFormatFlag(command)
	for flag, values := range map[string][]string{"rule": melba.ReductionNames(), "fail-on": refine.Selectors()} {
		cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
	}
	cobra.CheckErr(command.MarkFlagDirname("out"))
	return command
}

// complete checks the flags and fills in the request.
func (f *refineFlags) complete(c *cobra.Command, args []string) error {
	if len(args) > 1 {
		f.Suite = args[1]
	}
	if err := f.completeRun(c); err != nil {
		return err
	}
	rule := slices.Index(melba.ReductionNames(), f.rule)
	switch {
	case rule < 0:
		return input.Errorf("", 0, "--rule %s: choose one of %s", f.rule, strings.Join(melba.ReductionNames(), ", "))
	case c.Flags().Changed("rule") && !f.reduce:
		return input.Errorf("", 0, "--rule needs --reduce")
	case f.Options.MaxCombinations < 1 || f.Options.Tree.MinLeaf < 1 || c.Flags().Changed("large") && f.Options.Large < 1:
		return input.Errorf("", 0, "--large, --max-combinations and --min-leaf must be at least 1")
	case f.reduce:
		f.Reduction = &melba.Reductions[rule]
	}
	for _, selector := range f.failOn {
		if !slices.Contains(refine.Selectors(), selector) {
			return input.Errorf("", 0, "--fail-on %s: choose from %s", selector, strings.Join(refine.Selectors(), ", "))
		}
	}
	if f.out == "" && (f.reduce || f.Candidates != "" || f.Command != "") {
		name := args[len(args)-1]
		f.out = filepath.Join("results", "refine-"+strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)))
	}
	f.Options.Tree.Unpruned = !f.prune
	return f.CheckDestination(f.out)
}

// completeRun checks the flags that belong to --run.
func (f *refineFlags) completeRun(c *cobra.Command) error {
	for _, flag := range []string{"budget", "probes", "timeout", "max-memory"} {
		if c.Flags().Changed(flag) && f.Command == "" {
			return input.Errorf("", 0, "--%s needs --run", flag)
		}
	}
	const most, week = 100_000, 7 * 24 * 3600
	switch {
	case f.Command == "" && (f.Suite == "" || c.Flags().Changed("run")):
		return input.Errorf("", 0, "give a suite to diagnose, or --run with a command to make one")
	case f.Command != "" && f.Candidates != "":
		return input.Errorf("", 0, "--run makes its own tests, so it takes no --candidates")
	case f.Budget < 1 || f.Probes < 0 || max(f.Budget, f.Probes) > most:
		return input.Errorf("", 0, "--budget must be from 1, and --probes from 0, to %d", most)
	case !(f.seconds > 0 && f.seconds <= week) || f.megabytes < 1 || f.megabytes > 1<<30:
		return input.Errorf("", 0, "--timeout must be above 0 and at most a week, and --max-memory from 1 to %d", 1<<30)
	}
	f.Limits, f.Progress = process.Default, c.ErrOrStderr()
	f.Limits.Time, f.Limits.Memory = time.Duration(f.seconds*float64(time.Second)), f.megabytes<<20
	return nil
}

func (f *refineFlags) run(c *cobra.Command, args []string) (err error) {
	if err := f.complete(c, args); err != nil {
		return err
	}
	if f.Spec, err = readSpec(c, args[0]); err != nil {
		return err
	}
	result, err := refine.Run(c.Context(), f.Request)
	if err != nil {
		return err
	}
	if f.out != "" {
		if err := result.Write(c.Context(), f.out, c.ErrOrStderr()); err != nil {
			return err
		}
		defer fmt.Fprintln(c.ErrOrStderr(), "Report:", filepath.Join(f.out, "report.html"))
	}
	if err := f.print(c, result); err != nil {
		return err
	}
	if count := result.Count(f.failOn); count > 0 {
		return fmt.Errorf("findings that match --fail-on %s: %d", strings.Join(f.failOn, ","), count)
	}
	return nil
}

func (f *refineFlags) print(c *cobra.Command, result *refine.Result) error {
	if f.format.Format == results.FormatText {
		_, err := io.WriteString(c.OutOrStdout(), result.Text())
		return err
	}
	if omitted := result.Omitted(); omitted != "" {
		fmt.Fprintln(c.ErrOrStderr(), omitted)
	}
	for _, warning := range result.Warnings {
		fmt.Fprintln(c.ErrOrStderr(), warning)
	}
	return f.format.print(result.Problems())
}

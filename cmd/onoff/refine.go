package main

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"onoff/experiments/melba"
	"onoff/experiments/melba/refine"
	"onoff/figures/results"
	"onoff/internal/input"
)

type refineFlags struct {
	refine.Request
	out, rule     string
	reduce, prune bool
	failOn        []string
	format        *formatFlag
}

func refineCommand() *cobra.Command {
	f := refineFlags{Request: refine.Request{Options: melba.DefaultOptions()}}
	command := &cobra.Command{
		Use:   "refine SPEC SUITE",
		Short: "Diagnose a black-box test suite and its specification (MELBA)",
		Long: "Learn a decision tree from a suite's categories and choices, and say what it shows to be\n" +
			"missing, ill-defined or redundant. SPEC is TOML or TSL. SUITE is a CSV file with an output\n" +
			"column, and a column for each input or for each category. See docs/melba.md.",
		Example: "  onoff refine triangle.toml suite.csv\n" +
			"  onoff refine triangle.toml suite.csv --candidates pool.csv --reduce --out refined\n" +
			"  onoff refine triangle.toml suite.csv --fail-on 1,2.2",
		Args: cobra.ExactArgs(2),
		RunE: f.run,
	}
	flags := command.Flags()
	flags.StringVar(&f.out, "out", "", "write a report and the new suites to `DIR` (with --candidates or --reduce, the default is results/refine-SUITE)")
	flags.StringVar(&f.Candidates, "candidates", "", "add tests from this CSV `FILE` until none fills a gap")
	flags.BoolVar(&f.reduce, "reduce", false, "write a smaller suite")
	flags.StringVar(&f.rule, "rule", melba.Reductions[0].Name, "the `RULE` by which --reduce keeps tests: "+strings.Join(melba.ReductionNames(), ", "))
	flags.Int64Var(&f.Seed, "seed", 1, "seed of --reduce's choice among equal tests")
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
func (f *refineFlags) complete(c *cobra.Command, suite string) error {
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
	if f.out == "" && (f.reduce || f.Candidates != "") {
		f.out = filepath.Join("results", "refine-"+strings.TrimSuffix(filepath.Base(suite), filepath.Ext(suite)))
	}
	f.Suite, f.Options.Tree.Unpruned = suite, !f.prune
	return nil
}

func (f *refineFlags) run(c *cobra.Command, args []string) (err error) {
	if err := f.complete(c, args[1]); err != nil {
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
	return f.format.print(result.Problems())
}

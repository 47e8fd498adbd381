package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"onoff/experiments/live"
	"onoff/experiments/onoff"
	"onoff/experiments/strategy"
	"onoff/figures/results"
	"onoff/internal/input"
)

func nextCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "next LOG",
		Short: "Say what to run next in a live session",
		Long: `Read a session's log so far (test,technique,outcome; a header alone will do)
and print how many tests On-Off would draw from each technique next, with the
probabilities and α behind that. Run them, add them to the log, and ask again.
Other numbers than those advised do no harm.

With --strategy scout, name the tests to run. That needs a folder with the
tests' coverage.txt, tests.csv or both, but no outcomes.`,
		Example: `  onoff next log.csv --techniques random,coverage,robustness
  onoff next log.csv --techniques unit,fuzz,manual --config history.toml
  onoff next log.csv --strategy scout --subject mylib --count 20`,
		Args: cobra.ExactArgs(1),
	}
	var request live.Request
	flags, format := command.Flags(), addFormatFlag(command)
	name := flags.String("strategy", strategy.OnOff, "the strategy to follow: on-off or scout")
	configName := flags.String("config", "", "the `CONFIG` that gives the history and On-Off's parameters")
	flags.StringSliceVar(&request.Techniques, "techniques", nil, "the session's techniques, as `A,B,C` (default the config's)")
	flags.StringSliceVar(&request.Exhausted, "exhausted", nil, "for on-off, the `TECHNIQUES` that have no test left")
	flags.StringVar(&request.Subject, "subject", "", "for scout, the `DIR` of pools and coverage (default the config's first target)")
	flags.IntVar(&request.Count, "count", 10, "for scout, the number of tests to name")
	flags.Int64Var(&request.Seed, "seed", 1, "the seed, in place of the config's; keep it for the whole session")
	cobra.CheckErr(command.MarkFlagDirname("subject"))
	cobra.CheckErr(command.RegisterFlagCompletionFunc("strategy",
		cobra.FixedCompletions([]string{strategy.OnOff, strategy.Scout}, cobra.ShellCompDirectiveNoFileComp)))
	command.RunE = func(c *cobra.Command, args []string) (err error) {
		request.Log = args[0]
		if *configName != "" {
			if request.Config, err = onoff.Load(*configName); err != nil {
				return err
			}
			if !flags.Changed("seed") {
				request.Seed = request.Config.Seed
			}
		}
		advice, err := untilInterrupted(c.Context(), func() (*results.Table, error) {
			return advise(c.Context(), strings.ToLower(*name), &request, flags.Changed)
		})
		if err != nil {
			return err
		}
		if advice.Len() == 0 {
			fmt.Fprintln(c.ErrOrStderr(), "Every test has been run.")
		}
		return format.print(advice)
	}
	return command
}

func advise(ctx context.Context, name string, request *live.Request, given func(flag string) bool) (*results.Table, error) {
	switch {
	case name == strategy.OnOff && (given("subject") || given("count")):
		return nil, input.Errorf("", 0, "--subject and --count need --strategy scout")
	case name == strategy.OnOff:
		return live.Allocate(ctx, request)
	case name != strategy.Scout:
		return nil, input.Errorf("", 0, "--strategy must be on-off or scout, not %q", name)
	case given("exhausted"):
		return nil, input.Errorf("", 0, "--exhausted is for on-off: scout sees which tests are left")
	case request.Count < 1:
		return nil, input.Errorf("", 0, "--count must be at least 1")
	}
	return live.Scout(request)
}

package main

import (
	"runtime/debug"

	"github.com/spf13/cobra"

	"onoff/datasets/cmetrics"
)

func metricsCommand() *cobra.Command {
	var defines []string
	var listFunctions bool
	command := &cobra.Command{
		Use:   "metrics PATH...",
		Short: "Static metrics of C source",
		Long: "Print the static metrics by which the nearest program is chosen (Table I of the\n" +
			"On-Off paper) for the .c and .h files at or under the paths, taken as one program.",
		Example: "  onoff metrics src --format csv > subject/metrics.csv\n" +
			"  onoff metrics -D HAVE_CONFIG_H --functions main.c",
		Args: cobra.MinimumNArgs(1),
	}
	format := addFormatFlag(command)
	command.Flags().StringArrayVarP(&defines, "define", "D", nil, "define `NAME[=VALUE]` for preprocessor conditionals")
	command.Flags().BoolVar(&listFunctions, "functions", false, "print each function's complexity instead")
	command.RunE = func(_ *cobra.Command, paths []string) error {
		debug.SetGCPercent(400) // little stays in memory, and collecting less often saves up to a tenth of the time
		program, err := cmetrics.Read(paths, defines...)
		if err != nil {
			return err
		}
		if listFunctions {
			return format.print(program.FunctionTable())
		}
		return format.print(program.MetricTable())
	}
	return command
}

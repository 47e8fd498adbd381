package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"onoff/figures/results"
)

// A formatFlag is a command's --format. A wrong value is refused while flags
// are parsed, before any work.
type formatFlag struct {
	results.Format
	command *cobra.Command
}

// addFormatFlag gives --format to a command that prints a table.
func addFormatFlag(command *cobra.Command) *formatFlag {
	f := &formatFlag{results.FormatText, command}
	command.Flags().Var(f, "format", "how to print the table: "+strings.Join(results.Formats(), ", "))
	cobra.CheckErr(command.RegisterFlagCompletionFunc("format",
		cobra.FixedCompletions(results.Formats(), cobra.ShellCompDirectiveNoFileComp)))
	return f
}

// print writes a table to the command's standard output.
func (f *formatFlag) print(t *results.Table) error {
	return t.Write(f.command.OutOrStdout(), f.Format)
}

func (f *formatFlag) String() string { return string(f.Format) }

func (f *formatFlag) Type() string { return "FORMAT" }

func (f *formatFlag) Set(name string) error {
	name = strings.ToLower(name)
	if !slices.Contains(results.Formats(), name) {
		return fmt.Errorf("choose one of %s", strings.Join(results.Formats(), ", "))
	}
	f.Format = results.Format(name)
	return nil
}

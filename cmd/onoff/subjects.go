package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"onoff/datasets"
	"onoff/datasets/subjects"
	"onoff/figures/results"
	"onoff/pipeline/config"
)

func subjectsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "subjects [DIR...]",
		Short: "List and check subjects",
		Long: `Count each subject's tests, faults, revealed faults and failures. With no DIR,
list the bundled subjects; a bundled name, or a pattern such as 'go/*', may also
stand for a DIR.

For each DIR, also print on standard error its notes, and what could spoil a
study: faults that no test reveals, identical faults, tests that fail on every
version and empty pools. Ids that differ between a subject's files stop it from running, so
they give exit status 2.`,
		ValidArgsFunction: cobra.FixedCompletions(subjects.Names(), cobra.ShellCompDirectiveDefault),
		Example:           "  onoff subjects\n  onoff subjects mylib space --format csv",
	}
	format := addFormatFlag(command)
	command.RunE = func(c *cobra.Command, args []string) error {
		inspections, err := untilInterrupted(c.Context(), func() ([]inspection, error) {
			names, err := new(config.Config).ExpandPatterns(args...)
			if err != nil {
				return nil, err
			}
			return inspectAll(names), nil
		})
		if err != nil {
			return err
		}
		listing, problems := newSubjectListing(), []error{}
		for _, found := range inspections {
			if problems = append(problems, found.problems...); found.subject == nil {
				continue
			}
			listSubject(listing, found.subject)
			for _, finding := range found.findings {
				fmt.Fprintf(c.ErrOrStderr(), "%s: %s\n", found.subject.Name, finding)
			}
		}
		if listing.Len() > 0 {
			err = format.print(listing)
		}
		return errors.Join(append(problems, err)...)
	}
	return command
}

func newSubjectListing() *results.Table {
	return results.New("subjects", results.Text("subject"), results.Int("tests"), results.Int("faults"), results.Int("revealed"), results.Int("failures"))
}

func listSubject(listing *results.Table, s *datasets.Subject) {
	listing.Row().Text(s.Name).Int(len(s.Tests)).Int(len(s.Faults)).Int(s.Revealed()).Int(len(s.Reveals.Members))
}

// An inspection's problems stop a subject from running; its findings do not.
type inspection struct {
	subject  *datasets.Subject // nil if it cannot be read
	findings []string
	problems []error
}

func inspectAll(dirs []string) []inspection {
	check := len(dirs) > 0
	if !check {
		for _, name := range subjects.Names() {
			dirs = append(dirs, subjects.BundledPrefix+name)
		}
	}
	inspections := make([]inspection, len(dirs))
	_ = inParallel(len(dirs), func(i int) error { // each inspection holds its own errors
		inspections[i] = inspect(dirs[i], check)
		return nil
	})
	return inspections
}

func inspect(dir string, check bool) (found inspection) {
	folder, err := subjects.Open(dir, "")
	// This command's arguments are folders first, so a bundled name is no rival.
	if files, _ := datasets.SubjectFiles(os.DirFS(dir)); len(files) > 0 {
		folder, err = subjects.OnDisk(dir)
	}
	if err == nil && check {
		found.subject, found.problems, err = datasets.InspectSubject(folder.FS, folder.Name, folder.Shown)
	} else if err == nil { // the counts need no coverage, which is most of a subject
		if found.subject, err = datasets.ReadOutcomes(folder.FS, folder.Shown); err == nil {
			found.subject.Name = folder.Name
		}
	}
	if err != nil {
		found.problems = []error{err}
	} else if check {
		found.findings = slices.Concat(found.subject.Notes, found.subject.Check())
	}
	return found
}

package refine

import (
	"fmt"
	"slices"
	"strings"

	"onoff/experiments/melba"
)

// shownPerCase keeps the terminal's list short; the problems table has the rest.
const shownPerCase = 10

// Text returns the tree and the findings for a terminal.
func (r *Result) Text() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n\n%s\n", strings.TrimRight(r.Tree.Model.String(), "\n"), r.summary())
	for _, sentence := range r.unmet() {
		fmt.Fprintln(&text, sentence)
	}
	for _, c := range melba.Cases {
		findings := slices.DeleteFunc(slices.Clone(r.Diagnosis.Findings), func(f melba.Finding) bool { return f.Case != c.Number })
		if len(findings) == 0 {
			continue
		}
		fmt.Fprintf(&text, "\nCase %s, %s (%d)\n", c.Number, c.Title, len(findings))
		for _, f := range findings[:min(len(findings), shownPerCase)] {
			fmt.Fprintf(&text, "  - %s\n    To do: %s\n", f.Detail, f.Action)
		}
		if more := len(findings) - shownPerCase; more > 0 {
			fmt.Fprintf(&text, "  ... and %d more; --format csv and --out list them.\n", more)
		}
	}
	for _, change := range r.changes() {
		fmt.Fprintf(&text, "\n%s\n", change)
	}
	return text.String()
}

func (r *Result) summary() string {
	summary := fmt.Sprintf("Tests: %d. Misclassified: %d. Findings that ask for a change: %d.",
		len(r.Tree.Rows), r.Tree.Misclassified(), r.Count([]string{AnyCase}))
	return strings.TrimSpace(summary + " " + r.Omitted())
}

// unmet names the tests that got N/A, which a mistyped cell or a forgotten choice also gives.
func (r *Result) unmet() (sentences []string) {
	const named = 3
	tests := r.Tree.Tests
	for c, category := range tests.Spec.Categories {
		if rows := tests.Unmet(c, r.Tree.Rows); len(rows) > 0 {
			sentences = append(sentences, fmt.Sprintf("No choice of %s applies (N/A) to %s.", category.Name, tests.List(rows, named)))
		}
	}
	if more := len(sentences) - shownPerCase; more > 0 {
		return append(sentences[:shownPerCase], fmt.Sprintf("Further categories with N/A: %d.", more))
	}
	return sentences
}

// Omitted says that not all missing combinations are listed, or is empty.
func (r *Result) Omitted() string {
	if !r.Diagnosis.More {
		return ""
	}
	return fmt.Sprintf("There are more missing combinations than the %d that --max-combinations allows to list.", r.Options.MaxCombinations)
}

// changes words what augmenting and reducing did.
func (r *Result) changes() (sentences []string) {
	size := len(r.Tree.Rows)
	if r.Augmented != nil {
		added := r.Augmented.Rows[size:]
		sentence := "No candidate fills a gap."
		if len(added) > 0 {
			sentence = fmt.Sprintf("Candidates added: %d (%s).", len(added), r.Tree.Tests.List(added, shownPerCase))
		}
		size += len(added)
		sentences = append(sentences, fmt.Sprintf("%s Tests in %s: %d, of which misclassified: %d.", sentence, augmentedFile, size, r.Augmented.Misclassified()))
	}
	if r.Reduced != nil {
		sentences = append(sentences, fmt.Sprintf("Tests in %s: %d of %d. The rule %q keeps %s.",
			reducedFile, len(r.Reduced.Rows), size, r.Reduction.Name, r.Reduction.Keeps))
	}
	return sentences
}

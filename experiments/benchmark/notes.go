package benchmark

import (
	"fmt"
	"strings"

	"onoff/figures/results"
)

// A Note is a sentence about a subject, which says what was left out or assumed.
// It is kept in parts, so that one sentence can name all the subjects that it is true of.
type Note struct{ Before, Subject, After string }

// Notef returns a note from a sentence with one %s, for the subject, before any other verb.
func Notef(sentence, subject string, args ...any) Note {
	before, after, _ := strings.Cut(sentence, "%s")
	return Note{before, subject, fmt.Sprintf(after, args...)}
}

// leftOut words why a technique or strategy did not run on a subject.
func leftOut(what, name, subject string, reason error) Note {
	return Note{fmt.Sprintf("The %s %s was left out on ", what, name), subject, fmt.Sprintf(": %v.", reason)}
}

// NoteTables returns the table notes, with a row for each, and the table remarks,
// in which those that differ only in the subject are one sentence.
func NoteTables(notes []Note) results.Set {
	each, joined := results.New("notes", results.Text("subject"), results.Text("note")), results.New("remarks", results.Text("remark"))
	var sentences []Note
	subjects := map[Note][]string{}
	for _, n := range notes {
		each.Row().Text(n.Subject).Text(n.Before + n.Subject + n.After)
		sentence := Note{Before: n.Before, After: n.After}
		if subjects[sentence] == nil {
			sentences = append(sentences, sentence)
		}
		subjects[sentence] = append(subjects[sentence], n.Subject)
	}
	for _, s := range sentences {
		joined.Row().Text(s.Before + List(subjects[s]) + s.After)
	}
	return results.Set{each, joined}
}

// List words names as "a, b and c", or gives their number and the first few.
func List(names []string) string {
	const most = 6
	switch n := len(names); {
	case n > most:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most/2], ", "), n-most/2)
	case n > 1:
		return strings.Join(names[:n-1], ", ") + " and " + names[n-1]
	}
	return strings.Join(names, "")
}

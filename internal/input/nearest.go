package input

import "strings"

// Nearest returns the known word that word is most likely a slip for: the
// first at the least edit distance, whatever the letter case. It returns ""
// only when nothing is known.
func Nearest(word string, known []string) string {
	const longest = 200 // the distance takes quadratic time
	fold := func(s string) []rune { return []rune(strings.ToLower(s[:min(len(s), longest)])) }
	typed := fold(word)
	nearest, least := "", longest+1
	for _, candidate := range known {
		if d := editDistance(typed, fold(candidate)); d < least {
			nearest, least = candidate, d
		}
	}
	return nearest
}

// editDistance counts insertions, deletions, substitutions and swaps of
// neighbouring letters (the optimal string alignment distance).
func editDistance(a, b []rune) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			substitute := old[j]
			if a[i] != b[j] {
				substitute++
			}
			row[j+1] = min(substitute, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}

// Package strategy holds On-Off and every strategy that it is compared with.
//
// A strategy works in three stages, so that many sessions share what they can:
//
//	s := strategy.Find("on-off")
//	start := s.For(subject, setting) // once for a subject
//	chooser := start(prior, key)     // once for a session
//	played, err := simulator.Play(chooser, setting.Budget, key.Rand())
//
// The chooser sees the session through a [session.Tester], which holds no
// faults. Only a strategy that declares PrepareWithFaults is shown the fault matrix.
//
// To add a strategy in Go, fill in a [Strategy], as its example does, and add it
// to the list that [Names] reads. If it has settings, give them a table in
// [Parameters]: a config can then set and sweep them. Package external makes a
// Strategy of a program in any language, or of a file with an order of tests.
package strategy

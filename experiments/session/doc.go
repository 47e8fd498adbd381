// Package session models one testing session: tests are chosen one at a time,
// none twice, until a budget is spent.
//
// A session has three parts. A [Chooser] is a strategy at work: it names the
// next test. It sees only a [Tester], which holds what a person would know: the
// suite, the techniques that draw tests from it, and the outcomes so far. A
// [Runner] gives each test its outcome. [Tester.Run] is the loop that joins them.
//
// To simulate a session on a subject, prepare the techniques once:
//
//	techniques, err := session.Techniques(&subject.Suite, []string{"random", "coverage"})
//
// Then make a [Simulator] for each goroutine. It is the runner that looks
// outcomes up in the subject's fault matrix, and its [Cost] is the unit of the budget:
//
//	simulator := session.NewSimulator(subject, techniques, session.Tests)
//	played, err := simulator.Play(chooser, 100, rng)
//
// The result lists each fault that was found, with the cost spent until then.
// To learn from the session, [Transcribe] makes a log of it, and [Features]
// computes the On-Off paper's dynamic metrics from a log.
package session

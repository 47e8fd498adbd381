// Package melba diagnoses and refines a black-box test suite by the method of
// Briand, Labiche and Bawar, "Using Machine Learning to Refine Black-Box Test
// Specifications and Test Suites" (QSIC 2008). Section numbers and case
// numbers are the paper's; docs/melba.md gives our readings of it.
//
// A use follows the activities of the paper's Figure 1:
//
//  1. [Abstract] gives each test of a suite its choice of every category of a
//     specification, and its class of output. Package partition reads both.
//  2. [Learn] builds a decision tree from the choices to the classes.
//  3. [Tree.Diagnose] reads from the tree what is missing, ill-defined or redundant.
//  4. [Tree.Augment] adds tests from a pool of candidates, and [Tree.Reduce]
//     removes tests.
//
// A test is known by its row in the suite, so that a tree, its candidates and
// a reduced suite are all lists of rows of one [Tests].
package melba

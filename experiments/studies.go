// Package experiments lists the studies. Its folders hold them, and the science that they share.
package experiments

import (
	"onoff/experiments/benchmark"
	melba "onoff/experiments/melba/study"
	"onoff/experiments/onoff"
	"onoff/pipeline/config"
)

// Studies are the kinds of study that a config can state. A config is of the
// first kind of which it has a key.
var Studies = []config.Kind{melba.Kind, onoff.Kind, benchmark.Kind}

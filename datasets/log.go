package datasets

// A Log is the record of one testing session, in running order.
type Log struct {
	Name       string
	Executions []LoggedExecution
	Timed      bool // whether every execution has its run time
}

// A LoggedExecution is one row of a session log.
type LoggedExecution struct {
	Test      string
	Technique string
	Failed    bool
	Line      int // in the file that it was read from, for messages
	// Fault names the fault that a failure was. It is "" for a pass, and where
	// the log does not say.
	Fault string
	// Seconds is the run time. It is 0 unless the log is Timed.
	Seconds float64
}

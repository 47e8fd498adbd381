package datasets

import (
	"path/filepath"
	"strings"

	"onoff/internal/table"
)

// LogName returns the name of the log in a file: the file's, less its extension.
func LogName(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), ".gz")
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// ReadLog reads a session log, and names it after its file. A log that has
// only its header is a session that has not started. Spellings of a technique
// that have the same table.Key are all read as the first.
func ReadLog(path string) (*Log, error) {
	rows, err := table.Open(path, "test", "technique", "outcome")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	log := &Log{Name: LogName(path)}
	test, technique, outcome := rows.Column("test"), rows.Column("technique"), rows.Column("outcome")
	fault, seconds := rows.Column("fault"), rows.Column(secondsColumn)
	log.Timed = seconds >= 0
	techniques, idBytes := spellings{}, 0
	for rows.Next() {
		failed, err := rows.Failed(outcome)
		switch idBytes += len(rows.Cell(test)); {
		case len(rows.Cell(test)) == 0:
			return nil, rows.Errorf("the cell in column %q is empty", rows.Header[test])
		case len(rows.Cell(technique)) == 0:
			return nil, rows.Errorf("the cell in column %q is empty", rows.Header[technique])
		case err != nil:
			return nil, err
		case len(log.Executions) == MaxLogRows:
			return nil, rows.Errorf("%s", beyond(MaxLogRows, "rows"))
		case idBytes > MaxNameBytes:
			return nil, rows.Errorf("%s", beyond(MaxNameBytes, "bytes of names"))
		}
		execution := LoggedExecution{
			Test: unguarded(rows.Text(test)), Technique: techniques.first(rows.Cell(technique)), Failed: failed, Line: rows.Line(),
		}
		if fault >= 0 && failed {
			execution.Fault = unguarded(rows.Text(fault))
		}
		if log.Timed {
			execution.Seconds, err = rows.Number(seconds)
			log.Timed = err == nil && execution.Seconds >= 0
		}
		log.Executions = append(log.Executions, execution)
	}
	for i := 0; !log.Timed && i < len(log.Executions); i++ {
		log.Executions[i].Seconds = 0
	}
	if rows.Err() != nil {
		return nil, rows.Err()
	}
	return log, nil
}

// spellings maps each spelling of a technique, and its key, to the first seen.
type spellings map[string]string

func (s spellings) first(written []byte) string {
	if name, ok := s[string(written)]; ok {
		return name
	}
	key := table.Key(string(written))
	if _, ok := s[key]; !ok {
		s[key] = TechniqueName(string(written))
	}
	s[string(written)] = s[key]
	return s[key]
}

package datasets

import (
	"io"

	"onoff/internal/table"
)

// secondsColumn holds run times, in tests.csv and in a log.
const secondsColumn = "seconds"

// A poolColumn is a column of tests.csv, which is a pool if it holds flags.
type poolColumn struct {
	tests         []int32
	flags, others int   // cells; an empty one is neither
	fault         error // in the first cell that is not a flag
	times         bool  // it holds run times, and so is no pool
}

// secondsIsPool settles what the column named seconds holds. A subject stored
// without run times may have a pool of that name, which stays one.
func (b *Builder) secondsIsPool(column poolColumn, decimals bool) bool {
	switch members := len(column.tests); {
	case column.fault != nil && len(b.seconds) == 0:
		b.Notes = append(b.Notes, "run times are not used, since column seconds of tests.csv holds none")
	case column.fault != nil:
	case len(b.seconds) < column.flags || !decimals && 0 < members && members < column.flags:
		b.seconds = nil
		b.Notes = append(b.Notes, "column seconds of tests.csv holds only 0 and 1, so it is a pool: if these are run times, write 0.0 and 1.0")
		return true
	case members > 0:
		b.Notes = append(b.Notes, "column seconds of tests.csv is read as run times, although none is other than 0 or 1: if it is a pool, rename it")
	}
	return false
}

func readPools(text io.Reader, listed *roster) error {
	rows, err := table.New(text, listed.file)
	if err != nil {
		return err
	}
	ids := max(firstColumn(rows, testColumns), 0)
	if err := needHeader(rows, ids); err != nil {
		return err
	}
	columns := make([]poolColumn, len(rows.Header))
	times, decimals := rows.Column(secondsColumn), false
	for rows.Next() {
		test, err := listed.check(unguarded(rows.Text(ids)), rows.Line())
		if err != nil {
			return err
		}
		if times >= 0 && times != ids && test >= 0 && rows.IsNumber(times) {
			seconds, err := rows.Number(times)
			if err != nil {
				return err
			}
			listed.SetSeconds(test, seconds)
			decimals = decimals || len(rows.Cell(times)) > 1
		}
		for i := range columns {
			if i != ids && test >= 0 {
				columns[i].add(rows, i, test)
			}
		}
	}
	if rows.Err() != nil {
		return rows.Err()
	}
	if times >= 0 && times != ids && !listed.secondsIsPool(columns[times], decimals) {
		columns[times].times = true
	}
	return addPools(listed.Builder, rows, ids, columns)
}

func (c *poolColumn) add(rows *table.Reader, column int, test int32) {
	if c.fault == nil || rows.IsFlag(column) {
		member, err := rows.Flag(column)
		if member {
			c.tests = append(c.tests, test)
		}
		if err == nil {
			c.flags++
			return
		}
		c.fault = err
	}
	switch cell := rows.Cell(column); {
	case len(cell) == 1 && cell[0]|' ' == 'x': // a tick is meant for a flag, not a note
		c.flags++
	case len(cell) > 0:
		c.others++
	}
}

// addPools passes over columns of notes, but not over a slip in a pool's.
func addPools(b *Builder, rows *table.Reader, ids int, columns []poolColumn) error {
	seen := map[string]string{}
	for i, column := range columns {
		name := TechniqueName(unguarded(rows.Header[i]))
		if i == ids || column.times || name == "" || column.fault != nil && column.flags <= column.others && name != Robustness {
			continue
		}
		if column.fault != nil {
			return column.fault
		}
		if other, twice := seen[table.Key(name)]; twice {
			return rows.HeaderErrorf("columns %q and %q name the same pool", other, rows.Header[i])
		}
		if seen[table.Key(name)] = rows.Header[i]; len(seen) > MaxPools {
			return rows.HeaderErrorf("%s", beyond(MaxPools, "pools"))
		}
		b.Pool(name, column.tests...)
	}
	return nil
}

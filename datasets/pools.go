package datasets

import (
	"io"

	"onoff/internal/table"
)

// A poolColumn is a column of tests.csv, which is a pool if it holds flags.
type poolColumn struct {
	tests         []int32
	flags, others int   // cells; an empty one is neither
	fault         error // in the first cell that is not a flag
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
	for rows.Next() {
		test, err := listed.check(unguarded(rows.Text(ids)), rows.Line())
		if err != nil {
			return err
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
		if i == ids || name == "" || column.fault != nil && column.flags <= column.others && name != Robustness {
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

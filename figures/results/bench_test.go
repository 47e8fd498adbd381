package results

import (
	"io"
	"testing"
)

// BenchmarkMillionRows builds, stores, reads and prints a table as large as a study's sessions.
func BenchmarkMillionRows(b *testing.B) { benchmarkRoundTrip(b, 1e6) }

// BenchmarkSmallTable does so for one of the thousands that pass through the cache.
func BenchmarkSmallTable(b *testing.B) { benchmarkRoundTrip(b, 50) }

func benchmarkRoundTrip(b *testing.B, rows int) {
	b.Run("store", func(b *testing.B) {
		for b.Loop() {
			data, err := sessions(rows).MarshalArrow()
			if err != nil {
				b.Fatal(err)
			}
			table, err := UnmarshalArrow(data)
			if err != nil || len(table.Numbers("area")) != rows {
				b.Fatal(err)
			}
		}
	})
	table := sessions(rows)
	b.Run("where", func(b *testing.B) {
		for b.Loop() {
			table.Where("strategy", "on-off").Numbers("area")
		}
	})
	b.Run("append", func(b *testing.B) {
		for b.Loop() {
			all := sessions(0)
			all.Append(table)
			all.Append(table)
			all.Numbers("area")
		}
	})
	b.Run("csv", func(b *testing.B) {
		for b.Loop() {
			if err := table.Write(io.Discard, FormatCSV); err != nil {
				b.Fatal(err)
			}
		}
	})
}

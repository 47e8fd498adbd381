package samples

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strconv"
	"sync"

	"onoff/internal/input"
)

// cellsPerWorker is the least work that pays for a goroutine.
const cellsPerWorker = 20_000

// readRows fills the columns, on all cores, and returns the first row's error.
func (a *arffFile) readRows() error {
	n := len(a.rows)
	for i := range a.columns {
		if column := &a.columns[i]; column.Nominal() {
			column.Codes = make([]int32, n)
		} else {
			column.Numbers = make([]float64, n)
		}
	}
	errs := make([]error, min(runtime.GOMAXPROCS(0), 1+n*len(a.columns)/cellsPerWorker))
	var workers sync.WaitGroup
	for i := range errs {
		workers.Go(func() { errs[i] = a.readRange(i*n/len(errs), (i+1)*n/len(errs)) })
	}
	workers.Wait()
	return cmp.Or(errs...)
}

func (a *arffFile) readRange(from, to int) error {
	var w words
	for r := from; r < to; r++ {
		w.reset(a.rows[r].text)
		err := a.readRow(&w, r)
		if err = cmp.Or(w.err, err); err != nil {
			return input.Errorf(a.path, a.rows[r].number, "%v", err)
		}
	}
	return nil
}

func (a *arffFile) readRow(w *words, r int) error {
	for i := range a.columns {
		word, kind := w.next()
		if i == 0 && kind == openBrace {
			return a.readSparseRow(w, r)
		}
		if !kind.isWord() {
			return a.ragged(w)
		}
		if err := a.columns[i].set(r, word, kind); err != nil {
			return cmp.Or(a.ragged(w), err)
		}
	}
	if err := expectEnd(w, "the row"); err != nil {
		return cmp.Or(a.ragged(w), err)
	}
	return nil
}

// ragged returns an error unless the row has a value for each attribute.
func (a *arffFile) ragged(w *words) error {
	w.reset(w.line)
	values := 0
	for _, kind := w.next(); kind.isWord(); _, kind = w.next() {
		values++
	}
	if values == len(a.columns) {
		return nil
	}
	return fmt.Errorf("the row has %d values, but %d attributes are declared", values, len(a.columns))
}

// readSparseRow reads "index value" pairs. A value that is left out is 0, or a
// nominal attribute's first.
func (a *arffFile) readSparseRow(w *words, r int) error {
	for last := -1; ; {
		word, kind := w.next()
		switch kind {
		case closeBrace:
			return expectEnd(w, "the row")
		case endOfLine:
			return errors.New("the sparse row lacks its closing }")
		}
		i, err := strconv.Atoi(string(word))
		if err != nil || i <= last || i >= len(a.columns) {
			return fmt.Errorf("%.60q is not a valid index here: those of a sparse row rise from 0 to %d", word, len(a.columns)-1)
		}
		if word, kind = w.next(); !kind.isWord() {
			return fmt.Errorf("index %d has no value", i)
		}
		if err := a.columns[i].set(r, word, kind); err != nil {
			return err
		}
		last = i
	}
}

func (c *arffColumn) set(r int, word []byte, kind wordKind) error {
	missing := string(word) == "?" && kind == bareWord
	switch {
	case c.Nominal() && missing:
		c.Codes[r] = Missing
	case c.Nominal():
		if c.Codes[r] = c.index.code(word); c.Codes[r] == Missing {
			return fmt.Errorf("%.60q is not a declared value of %.60q (the nearest is %.60q)", word, c.Name, input.Nearest(string(word), c.Levels))
		}
	case missing || c.unusable != "":
		c.Numbers[r] = math.NaN()
	default:
		value, err := strconv.ParseFloat(string(word), 64)
		if err != nil || math.Abs(value) > MaxNumber {
			return fmt.Errorf("%.60q is not a number within ±%g, but %.60q is numeric", word, MaxNumber, c.Name)
		}
		c.Numbers[r] = value
	}
	return nil
}

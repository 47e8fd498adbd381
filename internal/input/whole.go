package input

import (
	"bytes"
	"io"
	"os"
)

// growthOnTrust is how much longer than its file a text may grow in memory
// before it is known to be within the limit.
const growthOnTrust = 8 << 20

// ReadFile returns all of a text file, decoded as by Open.
func ReadFile(path string) ([]byte, error) { return ReadLimited(path, MaxWhole) }

// ReadLimited is ReadFile for a file of at most limit bytes. One that expands
// greatly is measured before it is kept, so refusing it takes little memory.
func ReadLimited(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, FileError(path, err)
	}
	trusted := info.Size() + growthOnTrust
	if !info.Mode().IsRegular() { // a pipe can be read only once
		trusted = limit
	}
	text, more, err := readStart(path, limit, info.Size(), trusted)
	if err == nil && more > 0 {
		text, _, err = readStart(path, limit, trusted+more, limit)
	}
	return text, err
}

// readStart returns up to keep bytes of the text, and counts the rest.
func readStart(path string, limit, expected, keep int64) (start []byte, more int64, err error) {
	text, err := OpenLimited(path, limit)
	if err != nil {
		return nil, 0, err
	}
	defer text.Close()
	var kept bytes.Buffer
	kept.Grow(int(expected) + bytes.MinRead) // growing by steps takes twice as long
	if _, err = kept.ReadFrom(io.LimitReader(text, keep)); err == nil {
		more, err = io.Copy(io.Discard, text)
	}
	return kept.Bytes(), more, err
}

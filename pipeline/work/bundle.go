package work

import (
	"encoding/binary"
	"errors"
	"maps"
	"slices"
)

// PackFiles joins files, given by slash-separated relative path, into one
// result. Equal files give equal bytes.
func PackFiles(files map[string][]byte) []byte {
	size := 0
	for path, content := range files {
		size += len(path) + len(content) + 2*binary.MaxVarintLen64
	}
	packed := make([]byte, 0, size)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		packed = appendField(packed, path)
		packed = appendField(packed, files[path])
	}
	return packed
}

// UnpackFiles is the inverse of PackFiles. The files share packed's memory.
func UnpackFiles(packed []byte) (map[string][]byte, error) {
	files := map[string][]byte{}
	for len(packed) > 0 {
		path, rest, pathOK := cutField(packed)
		content, rest, contentOK := cutField(rest)
		if !pathOK || !contentOK {
			return nil, errors.New("the result is not a bundle of files")
		}
		files[string(path)], packed = content, rest
	}
	return files, nil
}

// appendField appends field after its length, so that no two lists of fields
// give the same bytes.
func appendField[T string | []byte](to []byte, field T) []byte {
	return append(binary.AppendUvarint(to, uint64(len(field))), field...)
}

func cutField(from []byte) (field, rest []byte, ok bool) {
	size, n := binary.Uvarint(from)
	if n <= 0 || size > uint64(len(from)-n) {
		return nil, nil, false
	}
	return from[n:][:size:size], from[n:][size:], true
}

// Files is the result of a task that makes outputs, by slash-separated relative path.
type Files map[string][]byte

// MarshalBinary packs the files.
func (f Files) MarshalBinary() ([]byte, error) { return PackFiles(f), nil }

// UnmarshalBinary unpacks the files.
func (f *Files) UnmarshalBinary(packed []byte) (err error) {
	*f, err = UnpackFiles(packed)
	return err
}

// Text is a result that is stored as it is.
type Text []byte

// MarshalBinary returns the text.
func (t Text) MarshalBinary() ([]byte, error) { return t, nil }

// UnmarshalBinary takes the text.
func (t *Text) UnmarshalBinary(stored []byte) error {
	*t = stored
	return nil
}

// Parts is a result of several parts, which share the memory that they are read into.
type Parts [][]byte

// MarshalBinary joins the parts.
func (p Parts) MarshalBinary() (stored []byte, _ error) {
	for _, part := range p {
		stored = appendField(stored, part)
	}
	return stored, nil
}

// UnmarshalBinary divides what MarshalBinary joined.
func (p *Parts) UnmarshalBinary(stored []byte) error {
	for len(stored) > 0 {
		part, rest, ok := cutField(stored)
		if !ok {
			return errors.New("the result is cut short")
		}
		*p, stored = append(*p, part), rest
	}
	return nil
}

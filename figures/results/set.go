package results

import (
	"encoding/binary"
	"errors"
)

// Marshal returns the tables as Arrow files, each after its length.
func (s Set) Marshal() ([]byte, error) {
	var data []byte
	for _, t := range s {
		file, err := t.MarshalArrow()
		if err != nil {
			return nil, err
		}
		data = append(binary.AppendUvarint(data, uint64(len(file))), file...)
	}
	return data, nil
}

// UnmarshalSet reads what Marshal wrote. As for UnmarshalArrow, the caller
// checks the bytes against their hash first.
func UnmarshalSet(data []byte) (Set, error) {
	var s Set
	for len(data) > 0 {
		size, start := binary.Uvarint(data)
		if start <= 0 || size > uint64(len(data)-start) {
			return nil, errors.New("a set of tables is cut short")
		}
		end := start + int(size)
		t, err := UnmarshalArrow(data[start:end])
		if err != nil {
			return nil, err
		}
		s, data = append(s, t), data[end:]
	}
	return s, nil
}

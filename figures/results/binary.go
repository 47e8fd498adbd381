package results

// MarshalBinary lets a set be the result of a unit of work.
func (s Set) MarshalBinary() ([]byte, error) { return s.Marshal() }

// UnmarshalBinary reads what MarshalBinary wrote.
func (s *Set) UnmarshalBinary(data []byte) (err error) {
	*s, err = UnmarshalSet(data)
	return err
}

// Merge appends each of the other tables to the one of its name, or adds it if there is none.
func (s *Set) Merge(other Set) {
	for _, t := range other {
		if known := s.Table(t.Name); known != nil {
			known.Append(t)
		} else {
			*s = append(*s, t)
		}
	}
}

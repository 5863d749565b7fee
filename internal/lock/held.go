package lock

// Held returns a store for one test file whose lock is kept somewhere else than beside it. Data is what Export
// returned, or empty. It is ignored if it can't be read.
func Held(testFile string, data []byte) *Store {
	file, _ := decode(data)
	s := NewStore()
	s.files[Path(testFile)], s.held = file, true
	return s
}

// Export takes the place of Save for a held store. It returns nil if there is nothing new to keep, or if a newer
// plainstep wrote what is held.
func (s *Store) Export(testFile string) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	file := s.files[Path(testFile)]
	if len(s.passed[testFile]) == 0 || file.Version > Version {
		return nil, nil
	}
	s.takeIn(file, testFile)
	return file.text()
}

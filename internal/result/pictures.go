package result

// Pictures is what a failed check of a picture has compared.
type Pictures struct {
	// Baseline is the path of the stored picture.
	Baseline string `json:"baseline" mask:"-"`
	// These are names of files beside razo-steps.json. Without a baseline there is only Actual.
	Expected   string `json:"expected,omitempty" mask:"-"`
	Actual     string `json:"actual,omitempty" mask:"-"`
	Difference string `json:"difference,omitempty" mask:"-"`
}

// files returns the fields in which a step names its evidence files.
func (s *Step) files() []*string {
	names := []*string{&s.Screenshot, &s.Snapshot}
	if p := s.Pictures; p != nil {
		names = append(names, &p.Expected, &p.Actual, &p.Difference)
	}
	return names
}

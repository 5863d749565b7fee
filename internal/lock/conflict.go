package lock

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
)

var mergeMarker = regexp.MustCompile(`(?m)^(<{7}|>{7}|={7}|\|{7})( |\r?$)`)

// decodeConflict reads both sides of a merge that was left undone. Where both know a step, the first side's entry counts.
func decodeConflict(data []byte) (*File, error) {
	var ours, theirs []byte
	side := byte('>')
	for line := range bytes.Lines(data) {
		if mergeMarker.Match(line) {
			side = line[0]
			continue
		}
		if side == '>' || side == '<' {
			ours = append(ours, line...)
		}
		if side == '>' || side == '=' {
			theirs = append(theirs, line...)
		}
	}
	file, err := decodeWhole(ours)
	other, otherErr := decodeWhole(theirs)
	if errors.Is(errors.Join(err, otherErr), errNewer) {
		return emptyFile(max(file.Version, other.Version)), errNewer
	} else if err != nil || otherErr != nil || side != '>' {
		return emptyFile(Version), errors.New("it has merge markers, and one side of them is damaged")
	}
	for title, test := range other.Tests {
		own := file.Tests[title]
		if own == nil {
			file.Tests[title] = test
			continue
		}
		own.Noise = slices.Compact(slices.Sorted(slices.Values(slices.Concat(own.Noise, test.Noise))))
		for _, s := range test.Steps {
			if own.Find(s.Step, s.Repeat) == nil {
				own.Steps = append(own.Steps, s)
			}
		}
	}
	return file, nil
}

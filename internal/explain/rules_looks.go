package explain

import (
	"cmp"

	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// noBaseline is for a picture that had nothing to be compared with.
func (s *story) noBaseline() *verdict {
	if s.failed.Pictures == nil || s.failed.Trouble != result.BadStep {
		return nil
	}
	return &verdict{cause: result.MissingPrecondition, confidence: high, action: s.failed, summary: "The page has no stored picture that can be used on this system and at this size.",
		fix: "Look at the picture in the report; " + orZero(s.Failure).Suggestion + "."}
}

// otherLooks keeps the name of a picture or of a colour from being taken for a text that the page has lost.
func (s *story) otherLooks() *verdict {
	if !is(*s.failed, step.AssertPicture, step.AssertColour) || s.failed.Trouble != result.Mismatch && s.failed.Trouble != result.Unsure {
		return nil
	}
	v := &verdict{
		cause: result.Unknown, confidence: medium, action: s.failed, summary: "The page looks other than the test says" + s.after() + ": " + s.message() + ".",
		fix: cmp.Or(orZero(s.Failure).Suggestion, "Check the element's styles. Change the test only if the new colour is intended."),
	}
	if pictures := s.failed.Pictures; pictures != nil && s.failed.Trouble == result.Mismatch {
		v.summary = "The page has changed since its picture was taken, and only a person can tell whether that is meant."
		v.fix, v.group = "Look at the difference in the report; "+v.fix+".", "picture "+pictures.Baseline
	}
	return v
}

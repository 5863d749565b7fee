package failure

import (
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/mail"
	"github.com/plainstep/plainstep/internal/result"
)

// NoMail says that a message has not come, and what has.
func (v Voice) NoMail(address, subject string, found mail.Search) *Failure {
	f := NotYet(result.NoMail, "no email has come to %s", address)
	if subject != "" {
		f.Message += " with the subject " + v.Quote(subject)
	}
	for _, other := range slices.Backward(found.Others) {
		// The subject of another test's message may hold its code.
		if other.IsFor(address, "") && len(f.Notes) < MaxCandidates {
			f.Notes = append(f.Notes, "one has come with the subject "+v.Quote(mail.WithoutCodes(other.Subject)))
		}
	}
	switch {
	case found.Spent:
		f.Message = strings.Replace(f.Message, "no email", "no new email", 1)
		f.Suggestion = "to read the one that came before, write: Open the same email again"
	case len(found.Others) == 0:
		f.Notes = append(f.Notes, "no mail at all has come since the test began")
		f.Suggestion = "see that the app sends its mail to where the mail setting says"
	case len(f.Notes) == 0:
		f.Notes = append(f.Notes, "the latest went to "+v.Clip(strings.Join(found.Others[len(found.Others)-1].To, ", "), MaxText))
	}
	return f
}

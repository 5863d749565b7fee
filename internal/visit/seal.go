package visit

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/result"
)

// seal keeps a page that was used without leave to write from saving as it is left. The guard would take that request
// for one of the next page's own.
func (v *Visit) seal(ctx context.Context) {
	if v.muted && v.guard.actedSinceLoad() && !v.Asks() {
		// A page that cannot be reached sends nothing either.
		_ = v.Tab().Seal(ctx)
		v.sealed = true
	}
}

// staysInDocument reports whether to go to an address may change only the fragment.
func (v *Visit) staysInDocument(address string) bool {
	here, _, routed := strings.Cut(v.Tab().URL(), "#")
	there, _, hasFragment := strings.Cut(address, "#")
	return hasFragment && strings.HasSuffix(here, there) || routed && strings.HasPrefix(address, "${")
}

var refusedBySeal = regexp.MustCompile(`Content Security Policy|Failed to fetch`)

// TakeTrouble leaves out the complaints of a sealed page, which are no faults of the app.
func (v *Visit) TakeTrouble() ([]result.Signal, []result.Finding) {
	signals, findings := v.Live.TakeTrouble()
	if v.sealed {
		signals, v.sealed = slices.DeleteFunc(signals, func(s result.Signal) bool { return refusedBySeal.MatchString(s.Text) }), false
	}
	return signals, findings
}

package jobs

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/lexicon"
)

var zoneWord = regexp.MustCompile(`[a-z]+`)

// findZone finds a time zone in any letter case. Go has no list of zones to search, so the usual spellings are tried.
func findZone(name string) (*time.Location, error) {
	for _, spelling := range []string{name, zoneWord.ReplaceAllStringFunc(strings.ToLower(name), spellZoneWord), strings.ToUpper(name)} {
		// Workers on different machines would not agree on the local zone.
		if zone, err := time.LoadLocation(spelling); err == nil && zone != time.Local {
			return zone, nil
		}
	}
	return nil, fmt.Errorf("%q is not a time zone, such as Europe/Lisbon or UTC", name)
}

func spellZoneWord(word string) string {
	irregular := []string{
		"of", "es", "au", "US", "GB", "GMT", "UTC", "UCT", "ACT", "LHI", "NSW",
		"McMurdo", "DumontDUrville", "ComodRivadavia", "DeNoronha", "EasterIsland", "BajaNorte", "BajaSur", "IN",
	}
	if at := slices.IndexFunc(irregular, func(spelt string) bool { return strings.EqualFold(spelt, word) }); at >= 0 {
		return irregular[at]
	}
	return lexicon.Capitalise(word)
}

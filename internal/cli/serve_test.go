package cli

import (
	"net/netip"
	"testing"
)

func TestADashboardThatOthersCanReachIsRestricted(t *testing.T) {
	for _, c := range []struct {
		flags      serveFlags
		address    string
		restricted bool
	}{
		{serveFlags{}, "127.0.0.1:4700", false},
		{serveFlags{}, "[::]:4700", true},
		{serveFlags{}, "192.0.2.1:4700", true},
		{serveFlags{publicURL: "https://tests.example.com"}, "127.0.0.1:4700", true},
		{serveFlags{allow: []string{"example.com"}}, "127.0.0.1:4700", true},
	} {
		site, err := c.flags.site(netip.MustParseAddrPort(c.address))
		if err != nil || site.Guard.Restricted != c.restricted || len(site.Guard.Own) == 0 {
			t.Errorf("%s with %+v: got %+v, %v", c.address, c.flags, site, err)
		}
	}
}

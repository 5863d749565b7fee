package browser

import (
	"net/url"
	"testing"

	"github.com/chromedp/cdproto/network"
)

func TestACookieGoesOnlyWhereItsAddressMaySendIt(t *testing.T) {
	from, _ := url.Parse("http://app.shop.co.uk/in/set")
	for _, c := range []struct {
		attributes, to string
		sent           bool
	}{
		{"", "http://app.shop.co.uk/in", true},
		{"", "http://app.shop.co.uk/inside", false},
		{"", "http://x.app.shop.co.uk/in", false},
		{"Domain=shop.co.uk", "http://api.shop.co.uk/in/x", true},
		{"Domain=shop.co.uk", "http://myshop.co.uk/in", false},
		{"Domain=co.uk", "http://app.shop.co.uk/in", false},
		{"Domain=other.co.uk", "http://other.co.uk/in", false},
		{"Secure", "https://app.shop.co.uk/in", false},
	} {
		to, _ := url.Parse(c.to)
		k := parseSetCookie(from, "a=1; "+c.attributes)
		if k != nil && k.Domain == "" {
			k.Domain = from.Host
		}
		if sent := k != nil && goesTo(&network.Cookie{Domain: k.Domain, Path: k.Path, Secure: k.Secure}, to); sent != c.sent {
			t.Errorf("%+v: got %+v", c, k)
		}
	}
}

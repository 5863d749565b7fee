package browser

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"
	"golang.org/x/net/publicsuffix"

	"github.com/plainstep/plainstep/internal/devtools"
)

// CookieHeader returns the Cookie header that the tab would send if it went to an address.
func (t *Tab) CookieHeader(ctx context.Context, address *url.URL) (string, error) {
	// Only the whole store has every partition, and the order of sending: the longer path first, and then the older cookie.
	c := t.context
	all, err := ask(ctx, devtools.Send(c.browser.root, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: c.id}))
	var pairs []string
	for _, k := range all.Cookies {
		switch {
		case !goesTo(k, address):
		case k.Name == "":
			pairs = append(pairs, k.Value)
		default:
			pairs = append(pairs, k.Name+"="+k.Value)
		}
	}
	return strings.Join(pairs, "; "), err
}

func goesTo(k *network.Cookie, address *url.URL) bool {
	host, at := strings.ToLower(address.Hostname()), cmp.Or(address.EscapedPath(), "/")
	return (host == strings.Trim(k.Domain, "[]") || strings.HasPrefix(k.Domain, ".") && strings.HasSuffix("."+host, k.Domain)) &&
		(at == k.Path || strings.HasPrefix(at, strings.TrimSuffix(k.Path, "/")+"/")) &&
		(!k.Secure || isSecure(address)) && (k.PartitionKey == nil || *k.PartitionKey == partitionOf(address))
}

// siteOf returns the widest domain that a host may set cookies for, or "" if it may set them only for itself.
func siteOf(host string) string {
	if site, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil && net.ParseIP(host) == nil {
		return site
	}
	return ""
}

func partitionOf(address *url.URL) network.CookiePartitionKey {
	host := strings.ToLower(strings.TrimSuffix(address.Host, ":"+address.Port()))
	return network.CookiePartitionKey{TopLevelSite: address.Scheme + "://" + cmp.Or(siteOf(host), host)}
}

// AcceptCookies stores the Set-Cookie lines of an answer from an address. As a browser does, it passes over an invalid one.
func (t *Tab) AcceptCookies(ctx context.Context, address *url.URL, lines []string) error {
	for _, line := range lines {
		if cookie := parseSetCookie(address, line); cookie != nil {
			if err := t.setCookie(ctx, cookie); err != nil && !devtools.Refused(err) {
				return err
			}
		}
	}
	return nil
}

// AddCookies stores the cookies of a Cookie header for every path of an origin.
func (t *Tab) AddCookies(ctx context.Context, origin *url.URL, header string) error {
	for pair := range strings.SplitSeq(header, ";") {
		if cookie := parseSetCookie(origin, pair+"; Path=/"); cookie != nil {
			cookie.Secure = isSecure(origin) && (strings.HasPrefix(cookie.Name, "__Host-") || strings.HasPrefix(cookie.Name, "__Secure-"))
			if err := t.setCookie(ctx, cookie); err != nil {
				return fmt.Errorf("the browser does not take the cookie %q: %w", cookie.Name, err)
			}
		}
	}
	return nil
}

func (t *Tab) setCookie(ctx context.Context, cookie *network.CookieParam) error {
	_, err := ask(ctx, devtools.Send(t.session, network.SetCookies, network.SetCookiesParams{Cookies: []*network.CookieParam{cookie}}))
	return err
}

// parseSetCookie returns nil for a cookie that the address may not set. The protocol would store it all the same.
func parseSetCookie(address *url.URL, line string) *network.CookieParam {
	// net/http reads only the attributes, since it refuses or rewrites names and values that browsers keep as they are.
	pair, attributes, _ := strings.Cut(line, ";")
	name, value, named := strings.Cut(pair, "=")
	if !named {
		name, value = "", name
	}
	name, value = strings.Trim(name, " \t"), strings.Trim(value, " \t")
	k, err := http.ParseSetCookie("a=b;" + attributes)
	if err != nil || name+value == "" || k.Secure && !isSecure(address) {
		return nil
	}
	cookie := &network.CookieParam{Name: name, Value: value, URL: address.String(), Path: k.Path, Secure: k.Secure, HTTPOnly: k.HttpOnly, Expires: expiry(k)}
	if !strings.HasPrefix(k.Path, "/") {
		cookie.Path = path.Dir("/" + strings.TrimPrefix(address.EscapedPath(), "/"))
	}
	cookie.SameSite = map[http.SameSite]network.CookieSameSite{
		http.SameSiteStrictMode: "Strict", http.SameSiteLaxMode: "Lax", http.SameSiteNoneMode: "None",
	}[k.SameSite]
	host := strings.ToLower(address.Hostname())
	site := siteOf(host)
	switch domain := strings.ToLower(strings.TrimPrefix(k.Domain, ".")); {
	case site != "" && strings.HasSuffix("."+host, "."+domain) && len(domain) >= len(site):
		cookie.Domain = "." + domain
	case domain != "" && domain != host:
		return nil
	}
	if k.Partitioned {
		cookie.PartitionKey = new(partitionOf(address))
	}
	// The protocol makes every cookie of an https address Secure.
	if !k.Secure && address.Scheme == "https" {
		cookie.URL = "http" + strings.TrimPrefix(cookie.URL, "https")
	}
	return cookie
}

// expiry returns 0 for a cookie that ends with the session.
func expiry(k *http.Cookie) cdp.TimeSinceEpoch {
	const longestAge = 400 * 24 * 60 * 60
	if k.MaxAge != 0 {
		return cdp.TimeSinceEpoch(time.Now().Unix() + int64(min(k.MaxAge, longestAge)))
	}
	if !k.Expires.IsZero() {
		return cdp.TimeSinceEpoch(max(k.Expires.Unix(), 1))
	}
	for _, layout := range []string{"Mon, 2-Jan-06 15:04:05 MST", "Mon, 2 Jan 2006 15:04:05 MST", time.RFC1123Z, time.RFC850, time.ANSIC} {
		if expires, err := time.Parse(layout, k.RawExpires); err == nil {
			return cdp.TimeSinceEpoch(max(expires.Unix(), 1))
		}
	}
	return 0
}

func isSecure(address *url.URL) bool {
	host := address.Hostname()
	return address.Scheme == "https" || host == "localhost" || strings.HasSuffix(host, ".localhost") || net.ParseIP(host).IsLoopback()
}

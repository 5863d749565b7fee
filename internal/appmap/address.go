package appmap

import (
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/lock"
)

var (
	digits     = regexp.MustCompile(`\d+`)
	dataNumber = regexp.MustCompile(`\d{3}`)
)

// query returns an address's query, with that of a route in its fragment.
func query(address string) url.Values {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil
	}
	_, inner, _ := strings.Cut(parsed.Fragment, "?")
	values, _ := url.ParseQuery(parsed.RawQuery + "&" + inner)
	return values
}

// Pattern is an address without its data: no ids, no numbers, and of the query only the keys.
func Pattern(address string) string {
	pattern := digits.ReplaceAllString(lock.AddressPattern(address), "#")
	if keys := slices.Sorted(maps.Keys(query(address))); len(keys) > 0 {
		pattern += "?" + strings.Join(keys, "&")
	}
	return pattern
}

// Family is the same for addresses that differ only in their last part, as those of articles do.
func Family(address string) string {
	pattern, _, _ := strings.Cut(Pattern(address), "?")
	return path.Dir(strings.TrimSuffix(pattern, "/")) + "/*"
}

// Parent returns the address one level up, in the route of the fragment if there is one, or "" at the top.
func Parent(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	place := &parsed.Path
	if parsed.RawQuery = ""; strings.HasPrefix(parsed.Fragment, "/") {
		parsed.Fragment, _, _ = strings.Cut(parsed.Fragment, "?")
		place = &parsed.Fragment
	}
	trimmed, slash := strings.CutSuffix(*place, "/")
	if strings.Count(trimmed, "/") < 2 {
		return ""
	}
	if *place = path.Dir(trimmed); slash {
		*place += "/"
	}
	return parsed.String()
}

// SamePath reports whether two addresses differ at most in their queries.
func SamePath(a, b string) bool {
	bare := func(address string) string {
		document, route, _ := strings.Cut(address, "#")
		document, _, _ = strings.Cut(document, "?")
		if route, _, _ = strings.Cut(route, "?"); !strings.HasPrefix(strings.TrimPrefix(route, "!"), "/") {
			route = ""
		}
		return document + "#" + route
	}
	return bare(a) == bare(b)
}

// Lasting reports whether an address will lead to the same page in a fresh copy of the app.
func Lasting(address string) bool {
	if strings.Contains(lock.AddressPattern(address), ":id") {
		return false
	}
	for key, values := range query(address) {
		value := strings.Join(values, " ")
		if lock.Volatile(value) || dataNumber.MatchString(value) || strings.HasSuffix(strings.ToLower(key), "id") || Private.In(key) {
			return false
		}
	}
	return true
}

// Local returns an address without its origin, if that is the origin of base.
func Local(address, base string) string {
	a, errA := url.Parse(address)
	b, errB := url.Parse(base)
	if errA != nil || errB != nil || a.Scheme != b.Scheme || a.Host != b.Host {
		return address
	}
	a.Scheme, a.Host, a.User = "", "", nil
	// A path that starts with two slashes would read as another host.
	return "/" + strings.TrimLeft(a.String(), "/")
}

// Allowed reports whether an address is a web page on one of the domains. A domain covers its subdomains and, unless
// it names a port, every port.
func Allowed(address *url.URL, domains []string) bool {
	if address.Scheme != "http" && address.Scheme != "https" {
		return false
	}
	return slices.ContainsFunc(domains, func(domain string) bool {
		domain, host := strings.ToLower(strings.TrimPrefix(domain, "*.")), address.Hostname()
		if parsed, err := url.Parse("//" + domain); err == nil && parsed.Port() != "" {
			host = address.Host
		} else if err == nil {
			domain = parsed.Hostname()
		}
		host = strings.ToLower(host)
		return host == domain || strings.HasSuffix(host, "."+domain)
	})
}

// IsDownload reports whether an address names a file rather than a page.
func IsDownload(address *url.URL) bool {
	files := strings.Fields("pdf zip gz tar csv xls xlsx doc docx png jpg jpeg gif svg webp ico mp3 mp4 json xml rss atom txt ics exe dmg js css")
	return slices.Contains(files, strings.ToLower(strings.TrimPrefix(path.Ext(address.Path), ".")))
}

package appmap

import (
	"cmp"
	"maps"
	"net"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/lock"
)

// anyPart stands for a part of an address that a test has named.
const anyPart = "*"

var (
	digits = regexp.MustCompile(`\d+`)
	// numberedSlug matches a part such as "12-blue-mug", once its number is "#".
	numberedSlug = regexp.MustCompile(`^#[-_][\w#%-]+$|^[\w#%-]+_#$`)
	dataNumber   = regexp.MustCompile(`\d{3}`)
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

// routing matches the keys of a query by which some apps say which page is meant, as others do by the path.
var routing = regexp.MustCompile(`(?i)^\W?(controller|module|action|act|do|op|view|route|template|cmd|id)$`)

// routeIn returns those values of an address's query, as parts of a path.
func routeIn(address string) (route string) {
	values := query(address)
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(values))) {
		if routing.MatchString(key) {
			route += "/" + values.Get(key)
		}
	}
	return route
}

// recordIDs returns the ids in an address's query.
func recordIDs(address string) url.Values {
	values := query(address)
	maps.DeleteFunc(values, func(key string, given []string) bool {
		return !strings.HasSuffix(strings.ToLower(key), "id") && !dataNumber.MatchString(strings.Join(given, " "))
	})
	return values
}

// SameRecord reports whether two addresses lead to one page about the same records, however it is filtered.
func SameRecord(a, b string) bool {
	return SamePath(a, b) && recordIDs(a).Encode() == recordIDs(b).Encode()
}

// Pattern is an address without its data: no ids, no numbers, no name that a test gave, and of the query only the keys.
func Pattern(address string) string {
	parts := strings.Split(digits.ReplaceAllString(lock.AddressPattern(address)+routeIn(address), "#"), "/")
	for i, part := range parts {
		if MadeByATest(part) {
			parts[i] = anyPart
		} else if numberedSlug.MatchString(part) {
			parts[i] = "#"
		}
	}
	pattern := strings.Join(parts, "/")
	if keys := slices.DeleteFunc(slices.Sorted(maps.Keys(query(address))), routing.MatchString); len(keys) > 0 {
		pattern += "?" + strings.Join(keys, "&")
	}
	return pattern
}

// PathPattern is Pattern without the query.
func PathPattern(address string) string {
	pattern, _, _ := strings.Cut(Pattern(address), "?")
	return pattern
}

// WithoutNumbers takes the numbers, which are data, out of a name.
func WithoutNumbers(name string) string { return digits.ReplaceAllString(name, "") }

// Family is the same for addresses that differ only in their last part, as those of articles do.
func Family(address string) string {
	return path.Dir(strings.TrimSuffix(PathPattern(address), "/")) + "/*"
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

// routeOf returns the path in a fragment, or "" if that only names a place on the page.
func routeOf(fragment string) string {
	if route, _, _ := strings.Cut(fragment, "?"); strings.HasPrefix(strings.TrimPrefix(route, "!"), "/") {
		return route
	}
	return ""
}

// SamePath reports whether two addresses differ at most in their queries.
func SamePath(a, b string) bool {
	bare := func(address string) string {
		document, route, _ := strings.Cut(address, "#")
		document, _, _ = strings.Cut(document, "?")
		return document + "#" + routeOf(route) + routeIn(address)
	}
	return bare(a) == bare(b)
}

// Lasting reports whether an address will lead to the same page in a fresh copy of the app.
func Lasting(address string) bool {
	if strings.Contains(lock.AddressPattern(address), ":id") || MadeByATest(address) {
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
			// A browser leaves the usual port out of its addresses.
			host = net.JoinHostPort(host, cmp.Or(address.Port(), map[string]string{"http": "80", "https": "443"}[address.Scheme]))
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
	return slices.Contains(files, strings.ToLower(strings.TrimPrefix(path.Ext(address.Path), "."))) || slices.Contains(files, address.Query().Get("format")) ||
		slices.ContainsFunc(strings.Split(address.Path, "/"), func(part string) bool { return part == "rss" || part == "atom" })
}

// orders returns the parts of an address that may say what is to be done: its path, and what its query calls an action.
func orders(address *url.URL) []string {
	parts := strings.Split(address.Path, "/")
	for key, values := range address.Query() {
		if slices.Contains([]string{"action", "act", "op", "do", "cmd", "task", "mode", "method", "_method"}, strings.ToLower(key)) {
			parts = append(parts, values...)
		} else if !strings.ContainsAny(key, "_-") {
			parts = append(parts, key)
		}
	}
	return parts
}

// SignsOut reports whether to ask for an address may end the session.
func SignsOut(address *url.URL) bool { return Leaving.In(orders(address)...) }

// GivesOrder reports whether merely to ask for an address may change something, or end the session.
func GivesOrder(address *url.URL) bool {
	return SignsOut(address) || Deletes(address) || Commands(address)
}

// Deletes reports whether to ask for an address may delete something, as a mere link does in some apps.
func Deletes(address *url.URL) bool { return Deleting.In(orders(address)...) && !isShelf(address) }

// isShelf recognises the list of what has been put away, such as "/trash" or "/notes/archive". It names no record.
func isShelf(address *url.URL) bool {
	holder, name := path.Split(strings.Trim(address.Path, "/"))
	holder = strings.TrimSuffix(holder, "/")
	return shelves.In(name) && address.RawQuery == "" && (holder == "" || words(holder) == holder && lexicon.Singular(holder) != holder)
}

var forgeryToken = regexp.MustCompile(`(?i)csrf|xsrf|nonce|sesskey|sectok|authenticity`)

// Commands reports whether to ask for an address may change something in another way.
func Commands(address *url.URL) bool {
	// Apps keep the language or the theme that a link asks for.
	for _, key := range append(slices.Collect(maps.Keys(address.Query())), path.Base(path.Dir(strings.TrimSuffix(address.Path, "/")))) {
		if slices.Contains([]string{"lang", "language", "locale", "setlang", "theme", "timezone"}, strings.ToLower(key)) {
			return true
		}
	}
	for key, values := range address.Query() {
		// Only a request that changes something needs proof of where it comes from.
		if forgeryToken.MatchString(key) || routing.MatchString(key) && commanding.leads(values[0]) {
			return true
		}
	}
	// A lone word in a query is a switch, and few of those only change how a page looks.
	for part := range strings.SplitSeq(address.RawQuery, "&") {
		if !strings.Contains(part, "=") && Changing.In(part) {
			return true
		}
	}
	return slices.ContainsFunc(orders(address), func(part string) bool {
		said := words(strings.TrimSuffix(part, path.Ext(part)))
		// With no record to publish, that is the form for a new one.
		return said != "" && commanding.pattern.FindString(said) == said && (said != "publish" || len(IDs(address.String())) > 0)
	})
}

// Under reports whether an address is that of a page, or lies below it.
func Under(address, page string) bool {
	bare := func(address string) string {
		parsed, err := url.Parse(address)
		if err != nil {
			return address
		}
		return strings.TrimSuffix(parsed.Path+routeOf(parsed.Fragment), "/") + "/"
	}
	// An address that names its record in the query shares its path with the pages of other records.
	for key, values := range recordIDs(page) {
		if !slices.Equal(query(address)[key], values) {
			return false
		}
	}
	return page != "" && (routeIn(page) == "" || len(recordIDs(page)) > 0 || SamePath(address, page)) && strings.HasPrefix(bare(address), bare(page))
}

// BeforeNumbers returns the words with which a name begins.
func BeforeNumbers(name string) string {
	return strings.TrimRight(digits.Split(name, 2)[0], " ([#:·-")
}

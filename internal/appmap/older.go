package appmap

import (
	"maps"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/lock"
)

var (
	idKey = regexp.MustCompile(`(?i:^id$|[_-]id$)|[a-z]Id$`)
	// noPlace matches the parts of a path that differ between the addresses of one record.
	noPlace = vocabulary(`^(api|v \d|v\d|view|show|details?)$`)
)

// IDs returns the records that an address names by an id, such as "tasks/3" and "task_id=3". One that a test has named has none.
func IDs(address string) (ids []string) {
	parsed, err := url.Parse(address)
	if err != nil || MadeByATest(parsed.Path+parsed.Fragment) {
		return nil
	}
	place := ""
	for part := range strings.SplitSeq(parsed.Path+routeOf(parsed.Fragment), "/") {
		if part == "" || noPlace.In(part) || isVerb(part) {
			continue
		}
		if place += "/" + part; lock.AddressPattern("/"+url.PathEscape(part)) == "/:id" {
			ids = append(ids, place[1:])
		}
	}
	values := query(address)
	for _, key := range slices.Sorted(maps.Keys(values)) {
		switch value := values.Get(key); {
		case !idKey.MatchString(key) || value == "" || forgeryToken.MatchString(key):
		case len(key) == len("id"):
			ids = append(ids, place+routeIn(address))
		default:
			ids = append(ids, key+"="+value)
		}
	}
	return ids
}

func isVerb(part string) bool {
	return Editing.In(part) || Deleting.In(part) || commanding.leads(part)
}

// Name reports whether an address names records, and only such as these pages have shown.
func (pages Pages) Name(address string) bool {
	ids := IDs(address)
	return len(ids) > 0 && !slices.ContainsFunc(ids, func(id string) bool { return !pages.Showed(id) })
}

// Showed reports whether one of the pages has an address with this one of the IDs, or links to one.
func (pages Pages) Showed(id string) bool {
	return pages.Find(func(p *Page) bool { return slices.Contains(p.IDs, id) }) != nil
}

// WouldChange reports whether a write is to a record that these pages have shown. One that adds to such a record is not.
func (pages Pages) WouldChange(method string, address *url.URL, body string) bool {
	last := path.Base(address.Path)
	switch {
	case !pages.Name(address.String()), last == "publish" && MadeByATest(body):
		return false
	case method == http.MethodGet, Deletes(address):
		return true
	case lock.AddressPattern("/"+url.PathEscape(last)) == "/:id":
		return method != http.MethodPost || isVerb(path.Base(path.Dir(strings.TrimSuffix(address.Path, "/"))))
	}
	return isVerb(last) || len(recordIDs(address.String())) > 0 && slices.ContainsFunc(orders(address), Editing.leads)
}

var smallNumber = regexp.MustCompile(`\b\d{1,4}\b`)

// Numbered reports whether an address would be Lasting but for small ids, which sample data keeps from run to run.
func Numbered(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	values := parsed.Query()
	maps.DeleteFunc(values, func(key string, given []string) bool {
		return idKey.MatchString(key) && smallNumber.FindString(given[0]) == given[0]
	})
	parsed.Path, parsed.Fragment, parsed.RawQuery = smallNumber.ReplaceAllString(parsed.Path, "n"), smallNumber.ReplaceAllString(parsed.Fragment, "n"), values.Encode()
	return Lasting(parsed.String())
}

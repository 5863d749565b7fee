package match

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/step"
)

var (
	// plainName needs no quotes.
	plainName = regexp.MustCompile(`^\pL+( \pL+){0,3}$`)
	joining   = regexp.MustCompile(`(?i) (and|or|then) `)
	// counted matches a name that ends in a count, as "Inbox (2)" does.
	counted = regexp.MustCompile(`^(\D*\pL)[ (\[·]+\d+[)\]]?$`)
)

// longestName bounds, in bytes, a name that is worth saying whole.
const longestName = 70

// Shortest is Wording for a test that a person will read. Of the descriptions that suit the caller, it returns the
// shortest that names the element exactly, with a container only if it needs one.
func Shortest(s *dom.Snapshot, n *dom.Node, purpose Purpose, suits func(description string) bool) (string, bool) {
	if description := shortest(s, n, purpose, suits); description != "" {
		return description, true
	}
	description, found := Wording(s, n, purpose)
	return description, found && suits(description)
}

func shortest(s *dom.Snapshot, n *dom.Node, purpose Purpose, suits func(string) bool) string {
	p := open(s)
	defer p.Unlock()
	heads, kind := p.shortHeadsFor(n), nounFor(n)
	// The count will be another on the next run.
	var uncounted []string
	if counted.MatchString(n.Name()) {
		uncounted = heads[:min(len(heads), 2)]
	}
	places := slices.DeleteFunc(p.placesOf(n), func(place string) bool {
		_, text, quoted := strings.Cut(place, `"`)
		return quoted && !lexicon.HasLetters(strings.TrimSuffix(text, " section"))
	})
	ordered := []string{"the " + kind}
	for _, order := range []string{"first", "last", "second", "third"} {
		ordered = append(ordered, "the "+order+" "+kind)
	}
	for _, tier := range []struct {
		heads, places []string
		least         Quality
	}{{uncounted, []string{""}, Loose}, {heads, []string{""}, Exact}, {heads, places, Exact}, {heads, append([]string{""}, places...), Loose}, {ordered[:1], places, Loose}, {ordered[1:], places, Loose}} {
		for _, place := range tier.places {
			for _, head := range tier.heads {
				// Outside a record, a named element is better known by its name and its order than by its kind.
				if len(heads) > 0 && !slices.Contains(heads, head) && !strings.HasPrefix(place, " in the row") && !strings.HasPrefix(place, " for") {
					continue
				}
				if found := p.find(Query{Target: step.Describe(head+place, nil), Purpose: purpose}); found.Node == n && found.Quality <= tier.least && suits(head+place) {
					return head + place
				}
			}
		}
	}
	return ""
}

// shortHeadsFor returns ways to say the element's name, with as little else as may do.
func (p *page) shortHeadsFor(n *dom.Node) (heads []string) {
	names := []string{counted.ReplaceAllString(n.Name(), "$1"), n.Name()}
	if blocks := n.Blocks(); len(blocks) > 1 && !n.FormControl() {
		names = slices.Insert(names, 0, cmp.Or(n.Title(), blocks[0]))
	} else if n.HasLetters() && !n.FormControl() && !counted.MatchString(n.Name()) {
		names = slices.Insert(names, 0, n.PlainText()) // A person goes by what it shows.
	}
	// A field that borrows the words beside it reads oddly by those alone.
	borrows := n.Editable && len(n.Labels) == 0 && n.AriaName() == "" && n.Placeholder() != n.Name()
	if n.Role == "searchbox" && borrows {
		heads = []string{"the search box"}
	}
	for _, other := range p.namesOf(n) {
		if other.written && len(names) < 5 {
			names = append(names, other.text)
		}
	}
	for _, name := range names {
		if name = strings.TrimRight(name, " :*"); name == "" || len(name) > longestName {
			continue
		}
		forms := []string{step.Quote(name)}
		if plainName.MatchString(name) && !joining.MatchString(name) {
			forms = []string{name, step.Quote(name), "the " + name + " " + nounFor(n)}
		}
		if borrows {
			forms = slices.DeleteFunc(forms, func(form string) bool { return !strings.HasPrefix(form, "the ") })
		}
		for _, head := range append(forms, "the "+step.Quote(name)+" "+nounFor(n)) {
			if !slices.Contains(heads, head) {
				heads = append(heads, head)
			}
		}
	}
	return heads
}

package match

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
)

// suspect is an element that a description may mean.
type suspect struct {
	node       *dom.Node
	likelihood likelihood
}

// likelihood says why an element is a suspect.
type likelihood int

const (
	unlikely likelihood = iota
	// shapedAlike has the looks of the kind, and mentioned has the words of the name.
	shapedAlike
	mentioned
	shapedAndMentioned
	// fitting is what the strict search finds, and namedExactly what it finds exactly.
	fitting
	namedExactly
)

// plausible is the generous search. It asks only whether a person might call an element so, and never how well it fits.
func (p *page) plausible(q Query) (suspects []suspect) {
	parts := partsOf(q.Target.Plainly())
	if len(parts) == 0 {
		return nil
	}
	ph := newPhrase(parts[0].Likeliest())
	s := p.newSearch(p.shown, q)
	if s.counting = true; s.knowsTheKind(ph) {
		return nil
	}
	judge := p.judgeFor(ph, parts[0])
	var found []candidate
	likelihoods := map[*dom.Node]likelihood{}
	for _, n := range p.shown {
		if !s.allows(n) {
			continue
		}
		if likelihoods[n] = judge(n); likelihoods[n] > unlikely && s.inState(n, ph.State) {
			found = append(found, candidate{node: n, fit: perfect})
		}
	}
	for _, c := range s.narrow(found, ph, parts[1:]) {
		suspects = append(suspects, suspect{c.node, likelihoods[c.node]})
	}
	return suspects
}

// knowsTheKind reports whether the page plainly has elements of the kind, so that the strict search has lost nothing
// by picking among them by their order, state or contents.
func (s *search) knowsTheKind(ph phrase) bool {
	if ph.Kind == "" || ph.Order == 0 && ph.State == "" && ph.holds == nil || ph.Kind.IsOverlay() {
		return false
	}
	ph.Order, ph.State, ph.holds = 0, "", nil
	return slices.ContainsFunc(s.candidates(ph, Read), func(c candidate) bool { return c.score >= plainFit && !s.inNavigation(c.node) })
}

// judgeFor returns the test of a suspect for one sort of description.
func (p *page) judgeFor(ph phrase, whole part) func(*dom.Node) likelihood {
	name := cmp.Or(ph.holds, ph.name)
	if name != nil && len(name.words) == 0 {
		name = nil
	}
	var last lexicon.Word
	if words := lexicon.Split(whole.Text); len(words) > 0 && (name == nil || !name.quoted || len(ph.Noun) > 0) {
		last = words[len(words)-1]
	}
	tone := toneIn(name)
	switch {
	case tone != "" && !ph.Kind.IsPressed() && ph.Kind != "dialog":
		return func(n *dom.Node) likelihood { return p.ifToned(n, tone, name) }
	case ph.Kind == "progress" || name != nil && !name.quoted && slices.Contains([]string{"loading", "skeleton", "placeholder", "shimmer"}, name.words[0].Stem):
		return func(n *dom.Node) likelihood {
			return shapedAndMentioned.when(n.IsPlaceholder() || n.Role == "progressbar")
		}
	case ph.Kind.IsOverlay() || ph.Kind == "menu" || ph.Kind == "header" && last.Stem == "banner" || last.Is("floating"):
		if ph.Kind == "" && name != nil {
			name = newWanted(strings.TrimSuffix(strings.ToLower(name.text), last.Text), false)
		}
		return func(n *dom.Node) likelihood { return p.ifOverlay(n, ph.Kind, name) }
	case ph.Kind == "" && name != nil && last.Is("embedded"):
		return func(n *dom.Node) likelihood {
			drawn := slices.Contains([]string{"canvas", "svg", "video", "iframe"}, n.Tag) && n.Box.Height > largestIcon
			return max(shapedAlike.when(drawn), mentioned.when(p.isCalled(n, name)))
		}
	case name == nil && ph.Kind.OneOf("table", "list", "row", "item", "card"):
		return func(n *dom.Node) likelihood { return shapedAlike.when(p.isListed(n)) }
	case name == nil:
		return func(*dom.Node) likelihood { return unlikely }
	case ph.Kind.IsPressed() && ph.Kind != "thing" || ph.Kind.OneOf("field", "textarea", "radio", "slider", "file", "menuitem"):
		return func(n *dom.Node) likelihood { return p.ifControl(n, ph.Kind, name) }
	case ph.Kind.OneOf("heading", "columnheader", "column", "section", "form", "table", "list", "badge"):
		return func(n *dom.Node) likelihood {
			titles := p.of(n).role == text && !p.of(n).operable && len(p.contentOf(n)) <= len(name.words)+1 && n.Closest((*dom.Node).IsDataRow) == nil
			return mentioned.when(titles && name.mentionedIn(p.contentOf(n)) || ph.Kind.IsArea() && p.isCalled(n, name))
		}
	case ph.Kind.IsPicture():
		return func(n *dom.Node) likelihood { return mentioned.when(n.Picture() && p.isCalled(n, name)) }
	}
	return p.mentionJudge(ph, name)
}

func (l likelihood) when(condition bool) likelihood {
	if condition {
		return l
	}
	return unlikely
}

// mentionJudge suspects any text that has the words. Of "overdue invoices", a list's row need only say "overdue".
func (p *page) mentionJudge(ph phrase, name *wanted) func(*dom.Node) likelihood {
	listed := ph.Kind.IsUnit()
	var quality *wanted
	plural := ph.Kind == "" && name.isPlural()
	if plural {
		quality = newWanted(lexicon.JoinTexts(name.words[:len(name.words)-1]), false)
	}
	return func(n *dom.Node) likelihood {
		if p.of(n).role != text {
			return mentioned.when(!listed && !plural && p.isCalled(n, name))
		}
		record := n.Closest(p.isListed)
		switch {
		case record != nil && (n.Tag == "label" || p.of(n).widget != nil && p.of(n).widget.Role != "link"):
			return unlikely
		case record != nil && quality != nil && quality.mentionedIn(p.contentOf(n)):
			return mentioned
		case record != nil && plural && len(quality.words) == 0:
			return shapedAlike.when(name.mentionedIn(lexicon.Split(p.headingOf(record))))
		}
		// The title of a list is not one of the things in it.
		counts := plural && slices.ContainsFunc(p.contentOf(n), func(w lexicon.Word) bool { return w.IsNumber() && w.Text != "0" })
		titles := (listed || plural) && (record == nil || n.Role == "columnheader") && !counts
		return mentioned.when(!titles && (name.quoted || !p.of(n).operable) && name.mentionedIn(p.contentOf(n)))
	}
}

// isListed reports whether the element is a record, or is repeated like one, outside the page's menus.
func (p *page) isListed(n *dom.Node) bool {
	repeated := n.Role == "" && !n.Inline() && n.Repeated() && (len(n.Children) > 1 || n.Boxed()) && len(n.Descendants()) < smallUnit && n.Parent.Tag != "body" && n.Parent.Tag != "form"
	if !n.HasText() || !n.IsRecord() && !repeated || p.inNavigation(n) {
		return false
	}
	if f := p.of(n.Parent); !f.knowsRecords {
		records, _ := n.Parent.Region().Records()
		for _, record := range records {
			p.of(record).listed = true
		}
		f.knowsRecords = true
	}
	return p.of(n).listed
}

// isCalled reports whether the page's authors have given an element that shows something the words of the name.
func (p *page) isCalled(n *dom.Node, name *wanted) bool {
	return !name.quoted && !n.Widget() && n.Tag != "body" && n.Tag != "html" &&
		name.mentionedIn(slices.Concat(p.identityOf(n), lexicon.Split(n.AriaName()+" "+n.Attr("alt")))) && !n.Blank() && !n.Region().SaysEmpty()
}

// mentionedIn reports whether words hold all of the name, in any order, and do not deny it as "no overdue invoices" does.
func (w *wanted) mentionedIn(words []lexicon.Word) bool {
	first := len(words)
	if w.quoted {
		first = lexicon.Index(words, w.words, lexicon.Word.SameText)
	}
	for i, want := range w.words {
		if !w.quoted && w.needed[i] && first >= 0 {
			first = min(first, slices.IndexFunc(words, func(o lexicon.Word) bool { return want.SameStem(o) || want.Inflects(o) }))
		}
	}
	if first < 0 || len(w.words) == 0 {
		return false
	}
	return first == 0 || !words[first-1].Is("negation") && words[first-1].Text != "0"
}

func (w *wanted) partlyMentionedIn(words []lexicon.Word) bool {
	for i := range w.words {
		if !w.quoted && w.needed[i] && w.hasWord(i, words) {
			return true
		}
	}
	return false
}

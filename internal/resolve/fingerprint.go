package resolve

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/secret"
)

const (
	maxNeighbours = 12
	maxRowBlocks  = 3
	maxTextRunes  = 120
	// A search for neighbours ends at a container of this size, whatever it has found.
	maxNeighbourhood = 600
)

var (
	// Generated ids have a number, or a short code between marks that no one would type.
	generatedAttribute = regexp.MustCompile(`[\d:«]|(^|-)_[a-zA-Z]_\w+_`)
	recordNumber       = regexp.MustCompile(`\d{3}`)
)

func (s *Search) general(text string) string {
	runes := []rune(s.Generalize(text))
	return string(runes[:min(len(runes), maxTextRunes)])
}

func (s *Search) nameOf(node *dom.Node) string { return s.general(node.Name()) }

func (s *Search) identify(node *dom.Node) *lock.Fingerprint {
	print := &lock.Fingerprint{Type: node.ControlType(), Name: s.nameOf(node), Row: s.rowText(node), Section: s.section(node)}
	if _, id := node.TestID(); !recordNumber.MatchString(id) && !lock.Volatile(id) {
		print.TestID = s.general(id)
	}
	if id := node.Attr("id"); !generatedAttribute.MatchString(id) {
		print.ID = s.general(id)
	}
	if name := node.Attr("name"); !generatedAttribute.MatchString(name) {
		print.Field = name
		if name != "" && (node.Tag == "button" || node.InputType() == "radio" || node.InputType() == "checkbox") && node.HasAttr("value") {
			print.Field += "=" + s.general(node.Attr("value"))
		}
	}
	if link, err := url.Parse(node.Href()); err == nil {
		link.Scheme, link.Host, link.User = "", "", nil
		if href := s.general(link.String()); !lock.Volatile(href) && !recordNumber.MatchString(href) {
			print.Href = href
		}
	}
	print.Submits = submittedForm(node)
	return print
}

// submittedForm identifies a form by the fields that it sends, if the node is its only submit button.
func submittedForm(node *dom.Node) string {
	if !node.Submits() {
		return ""
	}
	var fields []string
	for _, inner := range node.Form().Descendants() {
		if inner != node && inner.Shown() && inner.Submits() {
			return ""
		}
		if inner.FormControl() && inner.Shown() {
			name := inner.Attr("name")
			if name == "" || generatedAttribute.MatchString(name) {
				name = inner.ControlType()
			}
			fields = append(fields, name)
		}
	}
	fields = slices.Compact(slices.Sorted(slices.Values(fields)))
	return strings.Join(fields[:min(len(fields), maxNeighbours)], " ")
}

// Record returns the row, list item or card that a control belongs to and that has words of its own, or nil.
func Record(node *dom.Node) *dom.Node {
	return node.Parent.Closest(func(n *dom.Node) bool { return n.IsRecord() && len(ownBlocks(n, node)) > 0 && !holdsOnlyMenu(n, node) })
}

// holdsOnlyMenu reports whether an item of a list is only the opener of a menu and that menu, which has the control.
func holdsOnlyMenu(item, control *dom.Node) bool {
	menu := control.Closest(func(n *dom.Node) bool { return n.Parent == item })
	return len(item.Children) == 2 && item.OwnText() == "" && menu == item.Children[1] && menu.Floating() && item.Children[0].Interactive() && item.Children[0].Href() == ""
}

// ownBlocks returns the text of a record without that of the control and of the record's buttons.
func ownBlocks(record, control *dom.Node) (blocks []string) {
	var walk func(*dom.Node)
	walk = func(n *dom.Node) {
		if n == control || n.Role == "button" || n.FormControl() || slices.Contains(control.Labels, n) || len(blocks) > 2*maxRowBlocks {
			return
		}
		if text := strings.Trim(n.OwnText(), " ,.;:|·-–—"); text != "" && n.Visible {
			blocks = append(blocks, text)
		}
		for _, child := range n.Children {
			walk(child)
		}
	}
	walk(record)
	return blocks
}

func (s *Search) rowText(node *dom.Node) string {
	record := Record(node)
	if record == nil {
		return ""
	}
	var kept []string
	for _, block := range ownBlocks(record, node) {
		if block = s.general(block); len(kept) < maxRowBlocks && (!lock.Volatile(block) || s.names(block)) {
			kept = append(kept, block)
		}
	}
	return cmp.Or(strings.Join(kept, " | "), "(a row)")
}

// section returns the title of the nearest part of the page that has one.
func (s *Search) section(node *dom.Node) string {
	for n := node.Parent; n != nil; n = n.Parent {
		if title := n.TitleNode(); title != nil && !title.Contains(node) {
			if text := s.general(title.PlainText()); !lock.Volatile(text) {
				return text
			}
		}
	}
	return ""
}

// neighbours names the nearest other controls, up to a limit. Those in other rows are data, and are left out.
func (s *Search) neighbours(node *dom.Node, limit int) (names []string) {
	record, own := Record(node), s.nameOf(node)
	for around := node.Parent; around != nil && len(names) < min(limit/2, maxNeighbours); around = around.Parent {
		inside := around.Descendants()
		if len(inside) > maxNeighbourhood {
			break
		}
		for _, other := range inside {
			if !other.Widget() || !other.Shown() || other == node || len(names) == limit || Record(other) != record {
				continue
			}
			if name := s.nameOf(other); name != "" && name != own && !lock.Volatile(name) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		if around == record {
			break
		}
	}
	slices.Sort(names)
	return names
}

// evidence lists the independent signs that two fingerprints are of one element.
func evidence(was, now *lock.Fingerprint) (signs []string) {
	for _, sign := range []struct{ name, was, now string }{
		{"test id", was.TestID, now.TestID},
		{"id", was.ID, now.ID},
		{"form name", was.Field, now.Field},
		{"address", bareAddress(was), bareAddress(now)},
		{"form", was.Submits, now.Submits},
	} {
		// Two masked values may differ.
		if sign.was != "" && sign.was == sign.now && !strings.Contains(sign.was, secret.Mask) {
			signs = append(signs, sign.name)
		}
	}
	return signs
}

// bareAddress drops a closing slash, with or without which a server gives the same page.
func bareAddress(link *lock.Fingerprint) string {
	return cmp.Or(strings.TrimSuffix(link.Href, "/"), link.Href)
}

// contradicts reports whether the page's authors tell the two apart.
func contradicts(was, now *lock.Fingerprint) bool {
	differ := func(a, b string) bool { return a != "" && b != "" && a != b }
	return differ(was.TestID, now.TestID) || differ(was.Field, now.Field) || differ(bareAddress(was), bareAddress(now))
}

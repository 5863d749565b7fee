package draft

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/secret"
)

const (
	maxTextRunes = 160
	maxOptions   = 8
	// maxWorded bounds the time that a view takes, since each wording is proven by a search of the page.
	maxWorded = 250
)

// reader turns a page into items.
type reader struct {
	page  *dom.Snapshot
	words string
	mask  func(string) string
	// controls holds what each control is best used for, and opened the elements that have a control or a row in them.
	controls map[*dom.Node]match.Purpose
	opened   map[*dom.Node]bool
	// sampled holds the parents of the rows whose controls were listed. The other rows work alike.
	sampled map[*dom.Node]bool
	worded  int
	items   []Item
}

func readItems(page *dom.Snapshot, words string, mask func(string) string) []Item {
	if page.Root == nil {
		return nil
	}
	r := &reader{page: page, words: words, mask: mask, controls: map[*dom.Node]match.Purpose{}, opened: map[*dom.Node]bool{}, sampled: map[*dom.Node]bool{}}
	for _, purpose := range []match.Purpose{match.Click, match.Set} {
		for _, n := range match.Eligible(page, purpose) {
			if n.Control == nil && n.Tag != "option" && n.PartOf == nil {
				r.controls[n] = purposeOf(n)
			}
		}
	}
	for _, n := range page.Nodes {
		if _, control := r.controls[n]; control || n.Shown() && (n.Role == "row" || n.Role == "heading") {
			for up := n.Parent; up != nil && !r.opened[up]; up = up.Parent {
				r.opened[up] = true
			}
		}
	}
	r.read(page.Root)
	return r.items
}

func purposeOf(n *dom.Node) match.Purpose {
	switch n.ControlType() {
	case "field", "text area", "editor", "date picker":
		return match.Fill
	case "select", "combobox", "radio group":
		return match.Choose
	case "checkbox", "switch":
		return match.Toggle
	case "file input":
		return match.Attach
	case "slider":
		return match.Set
	}
	return match.Click
}

func (r *reader) read(n *dom.Node) {
	_, control := r.controls[n]
	// A sentence with a link in it is told whole.
	sentence := r.opened[n] && n.OwnText() != "" && len(n.Blocks()) == 1 && n.Control == nil
	switch {
	case n.Role == "row" && n.Shown() && !n.Behind && len(n.Cells()) > 1:
		r.readRow(n)
		return
	case control:
		r.readControl(n, false)
	case n.Control != nil && n.Control.Shown():
		// A label is told with its control.
	case n.Role == "heading" && !r.opened[n]:
		r.add(n, "# ", n.PlainText())
	case sentence:
		r.add(n, "> ", n.PlainText())
	case r.opened[n]:
		r.add(n, "> ", n.OwnText())
	default:
		for _, block := range n.Blocks() {
			r.add(n, "> ", block)
		}
	}
	for _, child := range n.Children {
		if _, inner := r.controls[child]; r.opened[n] && (!control && !sentence || inner || r.opened[child]) {
			r.read(child)
		}
	}
}

func (r *reader) readRow(row *dom.Node) {
	var cells []string
	for _, cell := range row.Cells() {
		text := r.mask(cell.PlainText())
		for _, n := range cell.Descendants() {
			if _, control := r.controls[n]; control {
				text += r.state(n)
			}
		}
		cells = append(cells, clip(strings.TrimSpace(text)))
	}
	text := strings.Join(cells, " | ")
	if !r.wanted(text) {
		return
	}
	r.items = append(r.items, Item{Text: "| " + text, aside: appmap.Aside(row)})
	if r.words == "" && r.sampled[row.Parent] {
		return
	}
	r.sampled[row.Parent] = row.IsDataRow()
	for _, n := range row.Descendants() {
		// The links of a header row have just been told by name.
		if _, control := r.controls[n]; control && (row.IsDataRow() || !n.HasText()) {
			r.readControl(n, true)
		}
	}
}

func (r *reader) readControl(n *dom.Node, always bool) {
	name := r.mask(n.Name())
	if !always && !r.wanted(name+" "+n.ControlType()+r.state(n)) {
		return
	}
	wording, ok := "", false
	if r.worded++; r.worded <= maxWorded && len([]rune(name)) <= maxTextRunes {
		wording, ok = match.Wording(r.page, n, r.controls[n])
	}
	if !ok {
		r.add(n, "> ", name)
		return
	}
	if wording = r.mask(wording); strings.HasPrefix(wording, `the "`) {
		wording = strings.TrimPrefix(wording, "the ")
	}
	r.items = append(r.items, Item{Text: wording + r.state(n), Wording: wording, aside: appmap.Aside(n)})
}

// state tells what a control holds and offers.
func (r *reader) state(n *dom.Node) (text string) {
	var offered, chosen []string
	for _, option := range n.Options {
		label := fmt.Sprintf("%q", clip(r.mask(option.Label)))
		if option.Selected {
			chosen = append(chosen, label)
		} else if !option.Disabled {
			offered = append(offered, label)
		}
	}
	switch {
	case len(chosen) > 0:
		text = " = " + strings.Join(chosen[:min(len(chosen), maxOptions)], ", ")
	case n.Secret && n.Value != "":
		text = " = " + secret.Mask
	case (n.Editable || n.Family != dom.NoFamily || n.InputType() == "file") && n.Held() != "":
		text = fmt.Sprintf(" = %q", clip(r.mask(n.Held())))
	}
	if len(offered) > maxOptions {
		offered = append(offered[:maxOptions], fmt.Sprint(len(offered)-maxOptions, " more"))
	}
	if len(offered) > 0 {
		text += " (or " + strings.Join(offered, ", ") + ")"
	}
	for _, state := range []struct {
		holds bool
		word  string
	}{{n.Checked == dom.True, "checked"}, {n.Checked == dom.Mixed, "partly checked"}, {n.Selected == dom.True, "selected"}, {n.Expanded == dom.True, "open"}, {n.Disabled, "disabled"}} {
		if state.holds {
			text += " [" + state.word + "]"
		}
	}
	return text
}

func (r *reader) add(n *dom.Node, mark, text string) {
	text = r.mask(text)
	if !n.Behind && strings.Trim(text, " .,:;/|›»·-–—") != "" && r.wanted(text) {
		r.items = append(r.items, Item{Text: mark + clip(text), aside: appmap.Aside(n)})
	}
}

func (r *reader) wanted(text string) bool {
	text = strings.ToLower(text)
	return !slices.ContainsFunc(strings.Fields(r.words), func(word string) bool { return !strings.Contains(text, word) })
}

// clip shortens a text. It must be masked first, or half of a secret could stay.
func clip(text string) string {
	if runes := []rune(text); len(runes) > maxTextRunes {
		return string(runes[:maxTextRunes-1]) + "…"
	}
	return text
}

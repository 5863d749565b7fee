package match

import (
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
)

// controlFit says how well a control, text or picture is of the kind. People are loose with kinds only when they also give a name.
func (p *page) controlFit(n *dom.Node, ph phrase) grade {
	f := p.of(n)
	named := ph.name != nil
	pressed := f.role == control && !n.FormControl()
	// Text in a clickable box, or plain text that a script may listen to, is the loosest sort of button.
	clickable := named && (f.operable && f.role != piece && !n.FormControl())
	switch ph.Kind {
	case "button":
		return gradeOf(n.InputType() == "file" && n.Handle != nil || pressed && (n.Role == "button" || p.called(n, "btn", "button")), pressed && n.Role != "menu" && (named || !n.HasText() || n.Parent != nil && len(n.Parent.Children) == 1 && n.Parent.ClassEndsIn("btn", "button")),
			clickable || named && n.Checked != dom.NotApplicable && f.role == control, named && n.Role == "combobox" && !n.Editable)
	case "link":
		return gradeOf(n.Role == "link" || n.Tag == "a", pressed && named, clickable)
	case "field":
		if !named && strings.HasPrefix(ph.Noun[0].Stem, "date") {
			return gradeOf(n.Family == dom.Dated || n.Family == dom.Picker || n.InputType() == "date", n.Editable && p.calledNearby(n, "date", "datepicker"))
		}
		box := lexicon.JoinStems(ph.Noun, "") == "box"
		return gradeOf(n.Editable || n.Family == dom.Dated, n.Family == dom.Picker || n.FormControl() && n.Checked == dom.NotApplicable && f.role == control, box && n.Role == "checkbox" || named && (p.dropdownFit(n) >= nearly && n.LabelText() != "" || p.isRadioGroup(n)), named && n.FormControl() && f.role == control)
	case "form of text":
		return gradeOf(f.role == text || f.role == control)
	case "instance":
		return gradeOf(named && ph.Definite && pressed && p.standsForOne(n, ph.Noun[0]))
	case "textarea":
		return gradeOf(n.Editable && n.Tag != "input", false, named && n.Editable)
	case "checkbox":
		return gradeOf(n.Role == "checkbox" || n.Role == "menuitemcheckbox", n.Role == "switch", f.role == control && (named && n.Checked != dom.NotApplicable || p.called(n, "checkbox")))
	case "switch":
		return gradeOf(n.Role == "switch" || n.Role == "checkbox" && p.calledNearby(n, "switch", "toggle"), f.role == control && (n.Checked != dom.NotApplicable || p.called(n, "switch", "toggle", "toggler")), named && pressed)
	case "radio":
		return gradeOf(n.Role == "radio" || n.Role == "menuitemradio")
	case "radiogroup":
		return gradeOf(p.isRadioGroup(n) || n.Family == dom.Options, named && n.Role == "radio")
	case "dropdown":
		return max(p.dropdownFit(n), gradeOf(false, false, false, named && (pressed && n.Href() == "" || n.Editable)))
	case "slider":
		return gradeOf(n.Role == "slider")
	case "file":
		return gradeOf(n.InputType() == "file", false, named && pressed)
	case "tab":
		return gradeOf(n.Role == "tab", pressed && p.calledNearby(n, "tab"), named && (pressed || clickable || n.Role == "radio") && n.Closest((*dom.Node).IsCell) == nil)
	case "menuitem":
		inMenu := pressed && n.Closest(func(a *dom.Node) bool { return p.areaFit(a, "menu") > 0 }) != nil
		return gradeOf(n.Role == "menuitem" || n.Role == "menuitemcheckbox" || n.Role == "menuitemradio" || inMenu && p.inPopup(n), inMenu, named && (pressed || clickable), named && f.role == text && p.inPopup(n))
	case "option":
		return gradeOf(n.Role == "option" || n.Role == "radio", n.Role == "menuitem" || pressed && (p.calledNearby(n, "option") || ph.Order != 0 && n.ClassEndsIn("item")), named && (f.role == control && !n.Editable || clickable), named && f.role == text && (p.inPopup(n) || n.Closest((*dom.Node).IsItem) != nil))
	case "menu":
		return gradeOf(false, named && pressed && p.dropdownFit(n) > 0, named && (pressed || clickable || n.Tag == "select"))
	case "heading":
		if len(ph.Noun) > 1 && ph.Noun[0].Stem == "page" && !named {
			return gradeOf(n.Tag == "h1", false, n.Role == "heading")
		}
		return gradeOf(n.Role == "heading", (f.role == text || f.role == control) && (n.IsTitle() || n.Role == "columnheader" || n.Parent != nil && n.Parent.Role == "heading"), named && f.role == text && n.Prominent())
	case "columnheader", "column":
		header := n.Closest(func(a *dom.Node) bool {
			return a.Role == "columnheader" || a.IsCell() && a.Parent.Parent != nil && a.Parent.Parent.Tag == "thead"
		})
		fits := header != nil && f.role != piece && (named || n == header)
		return gradeOf(fits && !inTableFoot(n), false, fits)
	case "header":
		return gradeOf(false, named && f.role != piece && n.Closest(func(a *dom.Node) bool { return a.Role == "columnheader" || a.IsTitle() }) != nil)
	case "text":
		return gradeOf(f.role == text || f.role == piece && n.Tag == "label", false, named && f.role == control)
	case "badge":
		return gradeOf(n.HasText() && n.ClassEndsIn("badge", "chip", "tag", "pill", "label", "count", "counter"), false, named && (pressed || f.role == text))
	case "pagination":
		return gradeOf(named && f.role == control && n.Closest(func(a *dom.Node) bool { return p.areaFit(a, "pagination") > 0 }) != nil, named && pressed && numberedAs(n) == "page")
	case "message", "tooltip":
		return gradeOf(false, false, named && ph.name.quoted && f.role == text)
	case "thing", "item", "section", "card":
		return gradeOf(false, named && ph.Kind.OneOf("thing", "item") && f.role != piece && f.role != structure, named && (pressed || clickable))
	case "breadcrumb", "navigation", "sidebar", "footer":
		return gradeOf(named && pressed && n.Closest(func(a *dom.Node) bool { return p.areaFit(a, ph.Kind) > 0 }) != nil)
	case "list":
		return gradeOf(n.Role == "listbox", false, named && n.Tag == "select")
	case "icon", "image", "logo", "avatar":
		return p.pictureFit(n, ph)
	}
	return 0
}

// standsForOne reports whether the page's authors call a control by a noun, as they may the link to an "issue".
func (p *page) standsForOne(n *dom.Node, noun lexicon.Word) bool {
	address, _, _ := strings.Cut(n.Attr("href"), "?")
	return n.HasText() && !p.contentOf(n)[0].IsAction() && !p.inNavigation(n) &&
		(p.calledNearby(n, noun.Stem) || slices.ContainsFunc(lexicon.OfIdentifier(address), noun.SameStem))
}

func (p *page) pictureFit(n *dom.Node, ph phrase) grade {
	f := p.of(n)
	small := n.Box.Width <= largestIcon && n.Box.Height <= largestIcon
	image := n.Tag == "img" || n.Role == "img" || n.Picture() && !small
	switch ph.Kind {
	case "icon":
		pictured := slices.ContainsFunc(n.Subtree(), (*dom.Node).Picture)
		bare := isBare(n)
		isControl := f.role == control && !n.Editable && n.Tag != "select"
		return gradeOf(isControl && bare && (ph.name != nil || !n.FormControl()), false, f.role == picture && small || isControl && pictured && ph.name != nil || f.role == text && bare && ph.name != nil, isControl && ph.name != nil)
	case "image":
		if noun := lexicon.JoinStems(ph.Noun, ""); noun == "thumbnail" || noun == "thumb" {
			return gradeOf(image && p.calledNearby(n, "thumb", "thumbnail"), false, false, image && !small)
		}
		return gradeOf(image && (!small || n.Tag != "svg"), false, n.Picture() && ph.name != nil)
	case "avatar":
		portrait := n.Tag == "img" && small && n.Box.Width == n.Box.Height && n.Box.Width >= largestIcon/2 && p.calledNearby(n, "rounded", "round", "circle")
		return gradeOf((image || f.role != structure) && p.called(n, "avatar"), image && p.calledNearby(n, "avatar", "profile", "user"), portrait)
	}
	says := func(text string) bool {
		return slices.ContainsFunc(lexicon.OfIdentifier(text), func(w lexicon.Word) bool { return w.Stem == "logo" })
	}
	marked := p.called(n, "logo", "brand") || says(n.Attr("alt")+" "+n.Attr("src")+" "+n.AriaName())
	holdsMark := f.role == control && len(n.Descendants()) < smallUnit && slices.ContainsFunc(n.Descendants(), func(d *dom.Node) bool {
		return p.called(d, "logo") || says(d.Attr("alt")+" "+d.Attr("src"))
	})
	inCorner := n.Box.Y < topBand && n.Box.X < p.snapshot.Viewport.Width/4
	return gradeOf(f.role == control && (marked || holdsMark), marked && f.role != piece && n.Box.Height < 3*topBand, false, image && (ph.name != nil || inCorner) || inCorner && n.Role == "link" && !n.HasText() && n.Box.Width > largestIcon)
}

func (p *page) dropdownFit(n *dom.Node) grade {
	if p.of(n).role != control && n.Role != "listbox" {
		return 0
	}
	popup := n.Attr("aria-haspopup")
	toggles := n.Attr("data-toggle") == "dropdown" || n.Attr("data-bs-toggle") == "dropdown"
	inList := n.Role == "option" || n.Role == "menuitem" || n.Checked != dom.NotApplicable || p.called(n, "item", "option")
	return gradeOf(n.Tag == "select" || n.Role == "combobox" || n.StandsFor != nil || popup == "listbox" || n.Family == dom.Dropdown && (!n.Editable || n.ReadOnly || len(n.Entries) > 0),
		!inList && (n.Role == "listbox" || popup != "" && popup != "false" && popup != "dialog" || toggles || p.called(n, "dropdown", "select", "combobox") || p.calledNearby(n, "select") && !n.Editable),
		!inList && (n.Expanded != dom.NotApplicable || n.Parent != nil && p.called(n.Parent, "dropdown")))
}

func inTableFoot(n *dom.Node) bool {
	return n.Closest(func(a *dom.Node) bool { return a.Tag == "tfoot" }) != nil
}

// calledNearby is called for the element and its two nearest ancestors.
func (p *page) calledNearby(n *dom.Node, stems ...string) bool {
	for level := 0; n != nil && level < 3; n, level = n.Parent, level+1 {
		if p.called(n, stems...) {
			return true
		}
	}
	return false
}

// isRadioGroup reports whether n is the element that stands for a group of radio buttons.
func (p *page) isRadioGroup(n *dom.Node) bool { return p.radioGroups[n] }

// findRadioGroups takes the stated group of each set of radio buttons, or else the smallest element around them.
func (p *page) findRadioGroups() {
	p.radioGroups = map[*dom.Node]bool{}
	type set struct{ frame, name string }
	around := map[set]*dom.Node{}
	for _, n := range p.shown {
		if n.Role != "radio" {
			continue
		}
		if group := n.Closest(func(a *dom.Node) bool { return a.Role == "radiogroup" }); group != nil {
			p.radioGroups[group] = true
		} else if key := (set{n.Ref.Frame, n.Attr("name")}); around[key] == nil {
			around[key] = n
		} else {
			around[key] = around[key].Closest(func(a *dom.Node) bool { return a.Contains(n) })
		}
	}
	for _, group := range around {
		if stated := group.Closest(func(a *dom.Node) bool { return a.Role == "group" }); stated != nil && stated.Radios() != nil {
			group = stated
		}
		p.radioGroups[group] = group.Role != "radio"
	}
}

// inPopup reports whether the element lies in a small box that floats over the page, such as an open menu.
func (p *page) inPopup(n *dom.Node) bool {
	window := p.snapshot.Viewport
	return n.Closest(func(a *dom.Node) bool {
		return a.Role == "menu" && a.Floating() || a.Role == "listbox" && a.Tag != "select" ||
			a.Floating() && a.Box.Width < window.Width/2 && a.Box.Height > 24 && p.called(a, "menu", "dropdown", "popup", "popover", "popper", "option", "suggestion") && !p.called(a, "sidebar", "side")
	}) != nil
}

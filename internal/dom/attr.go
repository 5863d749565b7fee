package dom

import (
	"iter"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// Attr returns an attribute's value, or "". Only the attributes that help to name or find elements are gathered.
func (n *Node) Attr(name string) string {
	value, _ := n.LookupAttr(name)
	return value
}

// LookupAttr returns an attribute's value, and whether the element has it.
func (n *Node) LookupAttr(name string) (string, bool) {
	for i := 0; i < len(n.attrs); i += 2 {
		if n.attrs[i] == name {
			return n.attrs[i+1], true
		}
	}
	return "", false
}

// HasAttr reports whether the element has the attribute.
func (n *Node) HasAttr(name string) bool {
	_, ok := n.LookupAttr(name)
	return ok
}

// Attrs yields the gathered attributes.
func (n *Node) Attrs() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for i := 0; i < len(n.attrs); i += 2 {
			if !strings.HasPrefix(n.attrs[i], ":") && !yield(n.attrs[i], n.attrs[i+1]) {
				return
			}
		}
	}
}

func (n *Node) firstAttr(names ...string) string {
	for _, name := range names {
		if value := Normalize(n.Attr(name)); value != "" {
			return value
		}
	}
	return ""
}

// ValidationMessage returns what the browser's own validation has told the user of a field, or "".
func (n *Node) ValidationMessage() string { return n.Attr(":validation") }

// Tint returns the colour of the element's own background or border, such as "green". It is "" for white, grey and black.
func (n *Node) Tint() string { return n.Attr(":tint") }

// InputType returns the type that an input element really has, such as "text" when none is stated. It is "" for other elements.
func (n *Node) InputType() string {
	if n.Tag != "input" {
		return ""
	}
	return n.Attr(":type")
}

// TestID returns the attribute that the page's authors set for tests, and its value.
func (n *Node) TestID() (attribute, value string) {
	for _, name := range []string{"data-testid", "data-test-id", "data-test", "data-cy", "data-qa", "data-e2e"} {
		if value := n.Attr(name); value != "" {
			return name, value
		}
	}
	return "", ""
}

// Href returns the absolute address of a link. It is "" for "#", "#!" and "javascript:", which lead nowhere.
func (n *Node) Href() string {
	href := strings.TrimSpace(n.Attr("href"))
	if href == "" || href == "#" || href == "#!" || strings.HasPrefix(strings.ToLower(href), "javascript:") {
		return ""
	}
	if address, err := url.Parse(href); err == nil && n.frame.base != nil {
		return n.frame.base.ResolveReference(address).String()
	}
	return href
}

// HasClassWord reports whether one of the lower-case words is a part of a class name, as "card" is of "product-card" and "ProductCard".
func (n *Node) HasClassWord(words ...string) bool {
	for word := range IdentifierWords(n.Attr("class")) {
		if slices.Contains(words, word) {
			return true
		}
	}
	return false
}

// HasStateClass is HasClassWord without the classes that only say how a state would look, such as "disabled:opacity-50".
func (n *Node) HasStateClass(words ...string) bool {
	for class := range strings.FieldsSeq(n.Attr("class")) {
		parts := slices.Collect(IdentifierWords(class))
		negated := slices.ContainsFunc(parts, func(w string) bool {
			return w == "not" || w == "no" || w == "non" || w == "has" || w == "text" || w == "hover"
		})
		if len(parts) > 0 && !negated && !strings.ContainsAny(class, ":[") && slices.Contains(words, parts[len(parts)-1]) {
			return true
		}
	}
	return false
}

// ClassEndsIn reports whether the last word of one of the element's classes is among these, as in "kanban-card" but not "card-body".
func (n *Node) ClassEndsIn(endings ...string) bool {
	for class := range strings.FieldsSeq(n.Attr("class")) {
		last := ""
		for w := range IdentifierWords(strings.TrimSuffix(class, "-root")) {
			last = w
		}
		if slices.Contains(endings, last) && !strings.ContainsAny(class, ":[") && !strings.HasPrefix(class, "flex-col") && !strings.HasPrefix(class, "bg-") && !strings.HasPrefix(class, "has-") {
			return true
		}
	}
	return false
}

// IdentifierWords yields the lower-case words of names such as "user_name", "btn-save" and "firstName".
func IdentifierWords(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, previous := -1, ' '
		for i, c := range s {
			inWord := unicode.IsLetter(c) || unicode.IsDigit(c)
			turns := (unicode.IsUpper(c) && unicode.IsLower(previous)) || unicode.IsDigit(c) != unicode.IsDigit(previous)
			if start >= 0 && (!inWord || turns) {
				if !yield(strings.ToLower(s[start:i])) {
					return
				}
				start = -1
			}
			if inWord && start < 0 {
				start = i
			}
			previous = c
		}
		if start >= 0 {
			yield(strings.ToLower(s[start:]))
		}
	}
}

// Source returns the address of the picture or the document that the element shows through a background or a frame.
func (n *Node) Source() string {
	if len(n.Children) > 0 && n.Children[0].frame != n.frame {
		return n.Children[0].frame.url
	}
	return n.Attr(":background")
}

package mail

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// Policy is the content security policy under which a Page is shown. It forbids all that cleaning may have missed.
const Policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'none'; base-uri 'none'"

var (
	// A sentence may end right after an address.
	webAddress = regexp.MustCompile(`https?://[^\s<>"]*[^\s<>".,;:!?)\]']`)
	safeLink   = regexp.MustCompile(`(?i)^(https?://|mailto:|#)`)

	// activeTags run, load or lead somewhere by themselves, and so do activeAttributes.
	activeTags       = strings.Fields("script noscript template iframe frame frameset object embed applet meta link base title audio video source portal svg math")
	activeAttributes = strings.Fields("src srcset srcdoc background poster action formaction ping target download attributionsrc")
	inlineTags       = strings.Fields("a b i u em strong span font code small sub sup mark")
)

func (m *Message) render(found parts, headers [][2]string) error {
	source := found.html
	if strings.TrimSpace(source) == "" {
		source = `<pre style="white-space: pre-wrap">` + linked(found.plain) + "</pre>"
	}
	document, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return err
	}
	var text strings.Builder
	m.clean(document, found.pictures, &text)
	m.lines = strings.Split(m.Subject+"\n"+webAddress.ReplaceAllString(text.String(), ""), "\n")

	page := bytes.NewBufferString(`<!doctype html><meta charset="utf-8"><title>` + html.EscapeString(m.Subject) + `</title><header style="font: 14px sans-serif; margin-bottom: 1em">`)
	for _, header := range headers {
		if header[1] != "" {
			page.WriteString("<div>" + header[0] + ": " + html.EscapeString(header[1]) + "</div>")
		}
	}
	page.WriteString("</header>")
	err = html.Render(page, document)
	m.Page = page.Bytes()
	return err
}

// linked makes HTML of plain text.
func linked(plain string) string {
	var page strings.Builder
	from := 0
	for _, at := range webAddress.FindAllStringIndex(plain, -1) {
		address := html.EscapeString(plain[at[0]:at[1]])
		page.WriteString(html.EscapeString(plain[from:at[0]]) + `<a href="` + address + `">` + address + "</a>")
		from = at[1]
	}
	return page.String() + html.EscapeString(plain[from:])
}

// clean takes all that is active out of an element, and gathers its links and its text.
func (m *Message) clean(n *html.Node, pictures map[string]string, text *strings.Builder) {
	var kept []html.Attribute
	for _, a := range n.Attr {
		switch value := strings.TrimSpace(a.Val); {
		case a.Key == "src" && n.Data == "img" && pictures[strings.TrimPrefix(value, "cid:")] != "":
			kept = append(kept, html.Attribute{Key: a.Key, Val: pictures[strings.TrimPrefix(value, "cid:")]})
		case a.Key == "src" && n.Data == "img" && strings.HasPrefix(value, "data:"):
			kept = append(kept, a)
		case a.Key == "href" && safeLink.MatchString(value):
			kept, m.Links = append(kept, a), append(m.Links, value)
		case a.Key != "href" && !strings.HasPrefix(a.Key, "on") && !slices.Contains(activeAttributes, a.Key):
			kept = append(kept, a)
		}
	}
	n.Attr = kept
	isBlock := n.Type == html.ElementNode && !slices.Contains(inlineTags, n.Data)
	switch {
	case n.Type == html.TextNode && n.Parent.Data == "pre":
		text.WriteString(n.Data)
	case n.Type == html.TextNode && n.Parent.Data != "style":
		text.WriteString(strings.ReplaceAll(n.Data, "\n", " "))
	case isBlock:
		text.WriteString("\n")
	}
	for _, child := range slices.Collect(n.ChildNodes()) {
		if child.Type == html.CommentNode || child.Type == html.ElementNode && slices.Contains(activeTags, child.Data) {
			n.RemoveChild(child)
		} else {
			m.clean(child, pictures, text)
		}
	}
	if isBlock {
		text.WriteString("\n")
	}
}

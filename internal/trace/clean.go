package trace

import (
	"bytes"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/secret"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// longestData bounds the data attributes that are kept. Styles go by short ones, and long ones hold the app's own data.
const longestData = 64

// atRest shows each animation at its end.
const atRest = "*, ::before, ::after { animation-delay: 0s !important; animation-duration: 0s !important; transition: none !important; scroll-behavior: auto !important }"

// cleaner makes the copy of one document safe to keep and to show.
type cleaner struct {
	*builder
	base *url.URL
	// rules holds what scripts have added to each sheet, and emptyStyles counts the style elements that may be such a sheet.
	rules         map[string]string
	emptyStyles   int
	hidesPictures bool
	// sprites holds the drawings that the document takes its icons from, by their addresses.
	sprites map[string][]byte
}

// clean returns a frame's markup with nothing in it that runs, loads or is secret. The viewer's sandbox and content
// policy forbid the first two once more.
func (b *builder) clean(frame dom.Frame, hidesPictures bool) string {
	base, err := url.Parse(frame.BaseURL())
	if frame.Copy == nil || err != nil {
		return ""
	}
	document, err := html.Parse(strings.NewReader(frame.Copy.HTML()))
	if err != nil {
		return ""
	}
	c := &cleaner{builder: b, base: base, rules: map[string]string{}, hidesPictures: hidesPictures, sprites: map[string][]byte{}}
	for _, added := range frame.Copy.Rules {
		c.rules[added[0]] += added[1] + "\n"
	}
	root := document.LastChild
	c.visit(root, false)
	c.addSprites(root.LastChild)
	root.FirstChild.AppendChild(styleElement(c.css(c.rules["html"]) + atRest))
	c.maskAcross(root)
	var markup strings.Builder
	_ = html.Render(&markup, document) // A builder takes whatever it is given.
	return markup.String()
}

func styleElement(css string) *html.Node {
	style := &html.Node{Type: html.ElementNode, Data: "style", DataAtom: atom.Style}
	style.AppendChild(&html.Node{Type: html.TextNode, Data: css})
	return style
}

func attribute(n *html.Node, key string) string {
	if at := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key }); at >= 0 {
		return n.Attr[at].Val
	}
	return ""
}

func isButton(inputType string) bool {
	return inputType == "submit" || inputType == "button" || inputType == "reset"
}

// isUnwanted recognises what runs, loads, or only carries data.
func isUnwanted(n *html.Node) bool {
	switch n.Data {
	case "script", "noscript", "noembed", "noframes", "meta", "base", "title", "object", "embed", "track", "set", "animate":
		return true
	case "link":
		return !slices.Contains(strings.Fields(strings.ToLower(attribute(n, "rel"))), "stylesheet") || strings.Contains(attribute(n, "rel"), "alternate")
	case "template":
		return attribute(n, "shadowrootmode") == ""
	}
	return false
}

func (c *cleaner) visit(n *html.Node, inShadow bool) {
	emptied := n.Data == "textarea" || n.Data == "iframe" || n.Data == "svg" && c.hidesPictures
	if n.Data == "style" && n.FirstChild == nil && !inShadow {
		n.AppendChild(&html.Node{Type: html.TextNode, Data: c.rules[fmt.Sprint("style ", c.emptyStyles)]})
		c.emptyStyles++
	}
	for _, child := range slices.Collect(n.ChildNodes()) {
		switch {
		case emptied, child.Type == html.CommentNode, child.Type == html.ElementNode && isUnwanted(child):
			n.RemoveChild(child)
		case child.Type == html.ElementNode:
			c.visit(child, inShadow || n.Data == "template")
		case n.Data == "style":
			child.Data = c.css(child.Data)
		default:
			child.Data = c.Secrets.Mask(child.Data)
		}
	}
	if n.Data == "template" {
		// The viewer must find the elements in it.
		n.Attr = []html.Attribute{{Key: "shadowrootmode", Val: "open"}}
		n.AppendChild(styleElement(c.css(c.rules[n.Parent.Data]) + atRest))
		return
	}
	var kept []html.Attribute
	for _, a := range n.Attr {
		if value, keeps := c.attribute(n, a); keeps {
			kept = append(kept, html.Attribute{Namespace: a.Namespace, Key: a.Key, Val: value})
		}
	}
	n.Attr = kept
}

// attribute returns what becomes of an attribute's value, and whether it stays at all.
func (c *cleaner) attribute(n *html.Node, a html.Attribute) (string, bool) {
	switch key := a.Key; {
	case key == "style":
		return c.css(a.Val), true
	case key == "href" && n.Data == "link":
		return c.assets.sheet(c.base, a.Val), true
	case key == "href" && n.Data == "use":
		return c.useOf(a.Val), true
	case key == "src" && (n.Data == "img" || n.Data == "input"), key == "poster", key == "href" && n.Data == "image":
		return c.picture(append(sourcesIn(attribute(n, "srcset")), a.Val)...), true
	case key == "srcset" && n.Data == "img" && attribute(n, "src") == "":
		return c.picture(sourcesIn(a.Val)...), true
	case key == "href":
		return "#", true
	case strings.HasPrefix(key, "on"), strings.HasPrefix(key, "data-") && len(a.Val) > longestData, secret.IsName(key),
		key == "value" && n.Data != "progress" && n.Data != "meter" && n.Data != "li" && !isButton(attribute(n, "type")),
		slices.Contains([]string{"src", "srcset", "srcdoc", "action", "formaction", "ping", "target", "integrity", "crossorigin", "nonce", "autofocus", "loading", "background"}, key):
		return "", false
	}
	return c.Secrets.Mask(a.Val), true
}

func sourcesIn(set string) (addresses []string) {
	for candidate := range strings.SplitSeq(set, ",") {
		if words := strings.Fields(candidate); len(words) > 0 {
			addresses = append(addresses, words[0])
		}
	}
	return addresses
}

// picture returns the first of an image's sources that the page has loaded.
func (c *cleaner) picture(addresses ...string) string {
	for _, address := range addresses {
		if inlined := c.assets.file(c.base, address); inlined != missing && !c.hidesPictures {
			return inlined
		}
	}
	return missing
}

func (c *cleaner) css(text string) string {
	return c.assets.withFiles(c.base, c.Secrets.MaskKnown(text), c.hidesPictures)
}

// useOf points an icon at the document itself, since a drawing cannot be taken from a data address.
func (c *cleaner) useOf(address string) string {
	file, name, _ := strings.Cut(address, "#")
	if _, asked := c.sprites[file]; file != "" && !asked {
		c.sprites[file] = c.assets.content(c.base, file)
	}
	return "#" + name
}

func (c *cleaner) addSprites(body *html.Node) {
	for _, file := range slices.Sorted(maps.Keys(c.sprites)) {
		holder := &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div, Attr: []html.Attribute{{Key: "style", Val: "position: absolute; height: 0; overflow: hidden"}}}
		drawings, _ := html.ParseFragment(bytes.NewReader(c.sprites[file]), holder) // It reads from memory.
		for _, drawing := range drawings {
			holder.AppendChild(drawing)
		}
		c.visit(holder, true)
		body.AppendChild(holder)
	}
}

// textsOf returns the texts that an element shows, and all of them joined.
func textsOf(n *html.Node) (texts []*html.Node, whole string) {
	var joined strings.Builder
	for inner := range n.Descendants() {
		if inner.Type == html.TextNode && inner.Parent.Data != "style" {
			texts = append(texts, inner)
			joined.WriteString(inner.Data)
		}
	}
	return texts, joined.String()
}

// maskAcross hides a secret that is spread over several elements, in the smallest element that holds all of it.
func (c *cleaner) maskAcross(n *html.Node) {
	if _, whole := textsOf(n); c.Secrets.MaskKnown(whole) == whole {
		return
	}
	for child := range n.ChildNodes() {
		c.maskAcross(child)
	}
	if texts, whole := textsOf(n); c.Secrets.MaskKnown(whole) != whole {
		for _, text := range texts {
			text.Data = ""
		}
		texts[0].Data = c.Secrets.MaskKnown(whole)
	}
}

package workspace

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/appmap"
)

// maxTreeLines bounds the tree of one snapshot.
const maxTreeLines = 600

// snapshot is the front matter of a snapshot.md.
type snapshot struct {
	PageID       string    `yaml:"pageId"`
	URL          string    `yaml:"url"`
	Title        string    `yaml:"title"`
	CapturedAt   time.Time `yaml:"capturedAt"`
	DOMSignature string    `yaml:"domSignature"`
	Snapshot     *treeNode `yaml:"snapshot"`
}

type treeNode struct {
	Role     string      `yaml:"role"`
	Name     string      `yaml:"name"`
	Ref      string      `yaml:"ref,omitempty"`
	Children []*treeNode `yaml:"children,omitempty"`
}

// Capture is the evidence of a page. It must hold no secret.
type Capture struct {
	// Outline is the page as dom.Snapshot.Outline gives it.
	Outline    string
	Signature  string
	Screenshot []byte
	HTML       string
}

var (
	outlineLine = regexp.MustCompile(`^( *)- ([\w-]+)(?: ("(?:[^"\\]|\\.)*"))?(?: \[[^\]]*\])*(?:: (.*))?`)
	operable    = regexp.MustCompile(`^(link|button|clickable|textbox|searchbox|spinbutton|combobox|listbox|checkbox|radio|switch|slider|tab|menuitem\w*|option)$`)
)

// SavePage stores the evidence of a page that a crawl has found.
func (c *Claim) SavePage(page *appmap.Page, capture Capture) error {
	w, folder := c.workspace, crawlFile(c.Crawl.CrawlID, "pages/"+page.ID+"/")
	about := snapshot{PageID: page.ID, URL: page.URL, Title: page.Title, CapturedAt: page.CapturedAt}
	return errors.Join(w.saveCapture(folder, about, capture), w.writeBytes(folder+"dom.html", []byte(capture.HTML)))
}

func (w *Workspace) saveCapture(folder string, about snapshot, capture Capture) error {
	lines := strings.Split(strings.TrimRight(capture.Outline, "\n"), "\n")
	if len(lines) > maxTreeLines {
		lines = append(lines[:maxTreeLines], fmt.Sprintf("- text: and %d more lines", len(lines)-maxTreeLines))
	}
	var controls []*treeNode
	about.DOMSignature, about.Snapshot = capture.Signature, &treeNode{Role: "WebArea", Name: about.Title}
	path := []*treeNode{about.Snapshot}
	for _, line := range lines {
		parts := outlineLine.FindStringSubmatch(line)
		if parts == nil {
			continue
		}
		node := &treeNode{Role: parts[2], Name: parts[4]}
		if name, err := strconv.Unquote(parts[3]); err == nil {
			node.Name = name
		}
		if operable.MatchString(node.Role) {
			controls = append(controls, node)
			node.Ref = fmt.Sprint("e", len(controls))
		}
		path = path[:min(len(path), len(parts[1])/2+1)]
		parent := path[len(path)-1]
		parent.Children, path = append(parent.Children, node), append(path, node)
	}

	var m markdown
	m.paragraph("# Page snapshot: %s", about.Title)
	m.paragraph("%s, captured %s.", about.URL, about.CapturedAt)
	if len(capture.Screenshot) > 0 {
		m.paragraph("![Screenshot](screenshot.png)")
		if err := w.writeBytes(folder+"screenshot.png", capture.Screenshot); err != nil {
			return err
		}
	}
	m.paragraph("## Accessibility tree")
	m.code(strings.Join(lines, "\n"))
	m.paragraph("## Interactive elements")
	m.table("Element", "Type", "Ref")
	for _, control := range controls {
		m.row(control.Name, control.Role, control.Ref)
	}
	return w.write(folder+"snapshot.md", about, &m)
}

package dom

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"sync"
)

// wireVersion and the flags mirror the page script's facts/wire.ts, which describes the format.
const wireVersion = "1"

type flag uint32

const (
	flagVisible flag = 1 << iota
	flagTransparent
	flagPointer
	flagFloating
	flagInert
	flagDisabled
	flagReadOnly
	flagRequired
	flagInvalid
	flagFocused
	flagEditable
	flagChecked
	flagMixed
	flagBroken
	flagLoading
	flagModal
	flagOnTop
	flagPicture
	flagMasked
	flagInline
	flagUndisplayed
	flagFilled
	flagBordered
	flagFaded
	flagUnpressable
	flagAnimated
	flagDraft
	flagOutlined
	flagGrab
	flagPale
	// The rest are worked out here.
	flagDataRow
)

// frameFacts is what the elements of one frame share.
type frameFacts struct {
	id       string
	url      string
	base     *url.URL
	owner    *Node
	origin   Box
	outlines []string
	// open holds the element that is open at each depth.
	open []*Node
	// at is where the record that is being read begins in the facts.
	at int
}

// Assemble joins the frames of a tab, the top frame first, into one snapshot.
// A frame whose owner is not displayed is left out. recognise marks the controls that the page builds from parts.
func Assemble(frames []Frame, recognise func(*Snapshot)) (*Snapshot, error) {
	if len(frames) == 0 {
		return nil, errors.New("page facts: no frame")
	}
	size := strings.Count(frames[0].Facts, "\nE")
	d := decoder{
		page:  &Snapshot{Nodes: make([]*Node, 0, size), byRef: make(map[Ref]*Node, size), frames: frames, recognise: recognise},
		owned: map[Ref]Frame{},
	}
	for _, frame := range frames[1:] {
		d.owned[frame.Owner] = frame
	}
	if err := d.frame(frames[0], nil); err != nil {
		return nil, fmt.Errorf("page facts: %w", err)
	}
	s := d.page
	if len(s.Nodes) == 0 {
		s.Nodes = []*Node{{Tag: "html", page: s, frame: &frameFacts{}, end: 1}}
	}
	s.Root = s.Nodes[0]
	s.derive()
	s.text = sync.OnceValue(func() Text { return textOf(withoutDrafts(s.runs)) })
	return s, nil
}

type decoder struct {
	page  *Snapshot
	owned map[Ref]Frame
	// spare holds nodes that were allocated together.
	spare []Node
}

func (d *decoder) frame(frame Frame, owner *Node) error {
	head, body, _ := strings.Cut(frame.Facts, "\n")
	fields := splitFields(nil, head)
	if len(fields) != 7 || fields[0] != "P" || fields[1] != wireVersion {
		return fmt.Errorf("not in format %s", wireVersion)
	}
	d.page.Partial = d.page.Partial || frame.Partial
	f := &frameFacts{id: frame.ID, url: fields[2], owner: owner}
	f.base, _ = url.Parse(fields[4]) // Without a base, links keep the address that they were given.
	if owner == nil {
		d.page.URL, d.page.Title = fields[2], fields[3]
		d.page.Viewport = Box{Width: number(fields[5]), Height: number(fields[6])}
	} else {
		f.origin = Box{X: owner.Box.X + number(owner.Attr(":left")), Y: owner.Box.Y + number(owner.Attr(":top"))}
	}
	f.at = len(head) + 1
	for line := range strings.Lines(body) {
		fields = splitFields(fields[:0], strings.TrimSuffix(line, "\n"))
		if err := d.record(f, fields); err != nil {
			return err
		}
		f.at += len(line)
	}
	d.closeTo(f, 0)
	return nil
}

func (d *decoder) record(f *frameFacts, fields []string) error {
	switch kind := fields[0]; {
	case kind == "E" && len(fields) >= 9 && len(fields)%2 == 1 && within(fields[2], len(f.open)+1):
		return d.element(f, fields)
	case kind == "T" && len(fields) == 4 && within(fields[1], len(f.open)):
		d.closeTo(f, integer(fields[1])+1)
		d.addRun(f.open[len(f.open)-1], runFlag(integer(fields[2])), fields[3])
	case kind == "O" && len(fields) == 4 && len(f.open) > 0:
		d.addOption(f.open[len(f.open)-1], flag(integer(fields[1])), fields[2], fields[3])
	case kind == "M" && len(fields) == 3:
		d.closeTo(f, 0)
		if n := d.page.byRef[Ref{f.id, integer(fields[1])}]; n != nil {
			n.flags |= flag(integer(fields[2]))
		}
	default:
		return fmt.Errorf("damaged record of kind %.10q", kind)
	}
	return nil
}

func (d *decoder) element(f *frameFacts, fields []string) error {
	d.closeTo(f, integer(fields[2]))
	if len(d.spare) == 0 {
		d.spare = make([]Node, 256)
	}
	n := &d.spare[0]
	d.spare = d.spare[1:]
	*n = Node{
		Ref: Ref{f.id, integer(fields[1])}, Parent: f.owner, Tag: fields[3], Index: len(d.page.Nodes),
		Box:  Box{f.origin.X + number(fields[5]), f.origin.Y + number(fields[6]), number(fields[7]), number(fields[8])},
		page: d.page, frame: f, flags: flag(integer(fields[4])), attrs: append([]string(nil), fields[9:]...), firstRun: len(d.page.runs), firstByte: f.at,
	}
	if f.hidden() {
		n.flags &^= flagVisible | flagTransparent
	}
	if f.owner != nil {
		n.flags |= f.owner.flags & flagInert
		// An editor that is a whole frame goes by the frame's name.
		if title := cmp.Or(f.owner.Attr("aria-label"), f.owner.Attr("title")); n.Tag == "body" && n.flags&flagEditable != 0 && title != "" {
			n.attrs = append(n.attrs, "title", title)
		}
	}
	if len(f.open) > 0 {
		n.Parent = f.open[len(f.open)-1]
	}
	if n.Parent != nil {
		n.Parent.Children = append(n.Parent.Children, n)
	}
	if n.Tag == "svg" {
		f.readOutline(n)
	}
	f.open = append(f.open, n)
	d.page.Nodes = append(d.page.Nodes, n)
	d.page.byRef[n.Ref] = n
	if inner, ok := d.owned[n.Ref]; ok {
		delete(d.owned, n.Ref)
		return d.frame(inner, n)
	}
	return nil
}

func (f *frameFacts) hidden() bool { return f.owner != nil && f.owner.flags&flagVisible == 0 }

func (f *frameFacts) readOutline(n *Node) {
	if n.outline = n.Attr(":outline"); n.outline != "" {
		f.outlines = append(f.outlines, n.outline)
	} else if same := n.Attr(":same-outline"); same != "" && within(same, len(f.outlines)) {
		n.outline = f.outlines[integer(same)]
	}
}

// closeTo ends the open elements at this depth and below.
func (d *decoder) closeTo(f *frameFacts, depth int) {
	for _, n := range f.open[depth:] {
		n.end, n.endRun, n.endByte = len(d.page.Nodes), len(d.page.runs), f.at
	}
	f.open = f.open[:depth]
}

func (d *decoder) addRun(n *Node, flags runFlag, text string) {
	if n.frame.hidden() {
		flags |= runHidden
	}
	if flags&runLigature != 0 || strings.ContainsFunc(text, isGlyph) {
		n.flags |= flagPicture
	}
	d.page.runs = append(d.page.runs, run{node: n, flags: flags, text: Normalize(text)})
}

// addOption also gives the select its text: the chosen option, or all of them in a list box.
func (d *decoder) addOption(n *Node, flags flag, label, value string) {
	option := Option{Label: Normalize(label), RawLabel: label, Value: value, Selected: flags&flagChecked != 0, Disabled: flags&flagDisabled != 0}
	n.Options = append(n.Options, option)
	if n.flags&flagVisible != 0 && (option.Selected || n.isListBox()) {
		gap := runAfterSpace
		if n.isListBox() {
			gap = runAfterBreak
		}
		d.addRun(n, gap, label)
	}
}

func splitFields(fields []string, line string) []string {
	escaped := strings.Contains(line, `\`)
	for field := range strings.SplitSeq(line, "\t") {
		if escaped {
			field = unescaper.Replace(field)
		}
		fields = append(fields, field)
	}
	return fields
}

var unescaper = strings.NewReplacer(`\\`, `\`, `\t`, "\t", `\n`, "\n")

func within(index string, length int) bool {
	i, err := strconv.Atoi(index)
	return err == nil && i >= 0 && i < length
}

// integer and number read what is not a number as zero, as browsers do with attributes.
func integer(s string) int {
	i, _ := strconv.Atoi(s)
	return i
}

func number(s string) float64 {
	f, _ := strconv.ParseFloat(s, 64)
	return f
}

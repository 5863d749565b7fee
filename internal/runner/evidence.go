package runner

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"slices"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/picture"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/secret"
)

// Evidence is not worth holding a run up for longer.
const evidenceLimit = 10 * time.Second

// keepEvidence attaches a screenshot and a snapshot to a step. It does what it can: the page may be in any state.
func (l *Live) keepEvidence(ctx context.Context, event *result.Step, node *dom.Node, failed bool) {
	if _, open := l.session.Context.Dialog(); open && !failed {
		return
	}
	if failed {
		l.session.Context.HoldDialogs(false)
		l.session.Tab.Unstick(l.stuck)
	} else if !l.watchUntilRest(ctx) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, evidenceLimit)
	defer cancel()
	page, err := l.session.Tab.Look(ctx)
	if err != nil {
		return
	}
	l.seen = page
	l.shootOutcome(event, failed)
	l.learnPage(ctx, page)
	number := len(l.record.Steps)
	event.Snapshot = l.attachFile(fmt.Sprintf("step-%d.md", number), []byte(l.Mask(snapshotText(page))))
	shot, shown, err := l.photograph(ctx, page)
	if err != nil {
		return
	}
	// The step may have ended before the page that it led to had come.
	event.URL = l.session.Tab.URL()
	event.Screenshot = l.attachFile(fmt.Sprintf("step-%d.png", number), shot)
	if node != nil && shown.Width > 0 {
		if now := page.Find(node.Ref); now != nil {
			box := now.Place()
			event.Outline = &result.Outline{
				X: (box.X - shown.X) / shown.Width, Y: (box.Y - shown.Y) / shown.Height, Width: box.Width / shown.Width, Height: box.Height / shown.Height,
			}
		}
	}
}

// watchUntilRest waits for the page as its picture should show it. The checks that follow would have been looking all the
// while, so they get to see what it showed.
func (l *Live) watchUntilRest(ctx context.Context) bool {
	if page, err := l.session.Tab.Look(ctx); err == nil {
		l.history.glimpse(page)
	}
	l.history.overlooked = true
	_, err := l.lookAtRest(ctx, true)
	return err == nil
}

func (l *Live) attachFile(name string, data []byte) string {
	if l.try.OnAttachment != nil {
		l.try.OnAttachment(name, data)
	}
	if l.record.Attachments == nil {
		l.record.Attachments = map[string][]byte{}
	}
	l.record.Attachments[name] = data
	return name
}

// maskSnapshots hides what a step's snapshot showed before it was known for a secret.
func (l *Live) maskSnapshots() {
	for _, event := range l.record.Steps {
		if text, kept := l.record.Attachments[event.Snapshot]; kept {
			if masked := l.secrets.MaskKnown(string(text)); masked != string(text) {
				l.attachFile(event.Snapshot, []byte(masked))
			}
		}
	}
}

func snapshotText(page *dom.Snapshot) string {
	outline := page.Outline()
	fence := "```"
	for strings.Contains(outline, fence) {
		fence += "`"
	}
	return fmt.Sprintf("# Page snapshot\n\n%s\nURL: %s\nTitle: %s\n\n%s\n%s\n", fence, page.URL, page.Title, strings.TrimRight(outline, "\n"), fence)
}

// Screenshot returns a PNG of the page, with its secrets covered.
func (l *Live) Screenshot(ctx context.Context) ([]byte, error) {
	page, err := l.session.Tab.Look(ctx)
	if err != nil {
		return nil, err
	}
	l.learnPage(ctx, page)
	shot, _, err := l.photograph(ctx, page)
	return shot, err
}

// photograph covers secrets both where they were before the picture and where they are after it.
func (l *Live) photograph(ctx context.Context, page *dom.Snapshot) ([]byte, dom.Box, error) {
	shot, shown, err := l.session.Tab.Screenshot(ctx)
	if err != nil {
		return nil, shown, err
	}
	boxes := l.secretBoxes(page)
	if len(boxes) > 0 || len(l.secrets.Values()) > 0 {
		after, err := l.session.Tab.Look(ctx)
		if err != nil {
			return nil, shown, err
		}
		boxes = append(boxes, l.secretBoxes(after)...)
	}
	if len(boxes) > 0 {
		shot, err = cover(shot, shown, boxes)
	}
	return shot, shown, err
}

// codeBoxes returns the places of the pictures that may be the QR code of a secret.
func (l *Live) codeBoxes(page *dom.Snapshot) (boxes []dom.Box) {
	enrols := page.Root != nil && secret.SpeaksOfAuthenticator(page.Root.PlainText())
	for _, n := range page.Nodes {
		if mayHoldQRCode(n) && (enrols || secret.SpeaksOfAuthenticator(n.Name()) || l.secrets.In(n.Name())) {
			boxes = append(boxes, n.Box)
		}
	}
	return boxes
}

func (l *Live) holdsSecret(n *dom.Node) bool {
	return n.Value != "" && (n.Secret || l.secrets.In(n.Value) || l.session.SecretFields[n.Ref])
}

func (l *Live) secretBoxes(page *dom.Snapshot) []dom.Box {
	boxes := l.codeBoxes(page)
	for _, n := range page.Nodes {
		if l.holdsSecret(n) || l.secrets.In(n.Placeholder()) {
			boxes = append(boxes, n.Place())
		}
	}
	var search func(*dom.Node)
	search = func(n *dom.Node) {
		holders := slices.DeleteFunc(slices.Clone(n.Children), func(child *dom.Node) bool { return !l.secrets.In(child.PlainText()) })
		if len(holders) == 0 || l.secrets.In(n.OwnText()) {
			// Text may overflow its box to the right.
			boxes = append(boxes, n.Box, dom.Box{X: n.Box.X, Y: n.Box.Y, Width: overflowWidth(n), Height: n.Box.Height})
		}
		for _, holder := range holders {
			search(holder)
		}
	}
	if page.Root != nil && l.secrets.In(page.Root.PlainText()) {
		search(page.Root)
	}
	return boxes
}

// mayHoldQRCode allows for a margin beside the code, but not for the shape of a logo or a banner.
func mayHoldQRCode(n *dom.Node) bool {
	const smallestCode = 80
	return slices.Contains([]string{"img", "svg", "canvas"}, n.Tag) && min(n.Box.Width, n.Box.Height) >= max(smallestCode, 0.5*max(n.Box.Width, n.Box.Height))
}

// overflowWidth is a generous guess at the width of an element's longest word.
func overflowWidth(n *dom.Node) float64 {
	const pixelsPerCharacter = 10
	longest := 0
	for word := range strings.FieldsSeq(n.PlainText()) {
		longest = max(longest, len(word))
	}
	return float64(longest * pixelsPerCharacter)
}

func cover(shot []byte, shown dom.Box, boxes []dom.Box) ([]byte, error) {
	pixels, err := picture.Decode(shot)
	if err != nil {
		return nil, err
	}
	picture.Paint(pixels, shown, boxes, image.NewUniform(color.RGBA{R: 0x3a, G: 0x3f, B: 0x4b, A: 0xff}))
	var encoded bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, pixels)
	return encoded.Bytes(), err
}

package browser

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/chromedp/cdproto/runtime"

	"github.com/plainstep/plainstep/internal/devtools"
)

// The browser has one clipboard for all its contexts, and its builds differ on who may use it. So each context keeps
// its own here, and pages never read the browser's. These names are also in js/channel.ts.
const (
	clipboardBinding = "plainstepClipboard"
	clipboardEvent   = "plainstep:clipboard"
)

// clipboard holds a text for each media type. Images are in base64.
type clipboard map[string]string

// serveClipboard answers a page's call: one with content is a copy, and an empty one asks for the content.
func (c *Context) serveClipboard(s *devtools.Session, e *runtime.EventBindingCalled) {
	var copied clipboard
	if e.Payload == "" {
		content, _ := json.Marshal(c.clipboard)
		devtools.Send(s, runtime.Evaluate, runtime.EvaluateParams{
			Expression: fmt.Sprintf("dispatchEvent(new CustomEvent(%q, {detail: %s}))", clipboardEvent, content),
			ContextID:  e.ExecutionContextID, Silent: new(true),
		})
	} else if json.Unmarshal([]byte(e.Payload), &copied) == nil {
		c.clipboard = copied
	}
}

// usesClipboard reports whether a key, with some modifier, may copy, cut or paste.
func usesClipboard(key string) bool {
	switch key {
	case "c", "C", "x", "X", "v", "V", "Insert", "Delete":
		return true
	}
	return false
}

// offerClipboard gives every frame what a paste would insert, since a paste cannot wait for it.
func (t *Tab) offerClipboard(ctx context.Context) error {
	var content clipboard
	t.context.peek(func() { content = t.context.clipboard })
	return t.askFrames(ctx, func(json.RawMessage) {}, "offerClipboard", content)
}

package browser

import (
	"path/filepath"

	cdpbrowser "github.com/chromedp/cdproto/browser"

	"github.com/plainstep/plainstep/internal/devtools"
)

// MaxDownloadBytes is the size at which a download is stopped.
const MaxDownloadBytes = 256 << 20

// Download is a file that a page has started to save.
type Download struct {
	// Name is the name that the page suggested, and Path where the file lies until the context is closed.
	Name string
	Path string
	// Done says that the file is whole. Failure says why it never will be.
	Done    bool
	Failure string

	guid      string
	abandoned bool
}

// Downloads returns the context's downloads, oldest first.
func (c *Context) Downloads() (downloads []Download) {
	c.peek(func() {
		for _, d := range c.downloads {
			downloads = append(downloads, *d)
		}
	})
	return downloads
}

func (c *Context) downloadBegan(e *cdpbrowser.EventDownloadWillBegin) {
	for _, t := range c.tabs {
		if f := t.frames[e.FrameID]; f != nil {
			f.downloads++
			if f.navigation = nil; !t.pdfDownloading(f) {
				return
			}
			c.downloads = append(c.downloads, &Download{Name: e.SuggestedFilename, Path: filepath.Join(c.downloadFolder(), e.GUID), guid: e.GUID})
		}
	}
}

func (c *Context) downloadProgressed(e *cdpbrowser.EventDownloadProgress) {
	for _, d := range c.downloads {
		switch {
		case d.guid != e.GUID || d.Failure != "":
		case max(e.TotalBytes, e.ReceivedBytes) > MaxDownloadBytes:
			d.Failure = "it is larger than the limit of 256 MB"
			devtools.Send(c.browser.root, cdpbrowser.CancelDownload, cdpbrowser.CancelDownloadParams{GUID: d.guid, BrowserContextID: c.id})
		case e.State == "completed":
			d.Done = true
		case e.State == "canceled":
			d.Failure = "it was broken off"
		}
	}
}

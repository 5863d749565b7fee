package browser

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	cdpdom "github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"

	"github.com/plainstep/plainstep/internal/devtools"
	"github.com/plainstep/plainstep/internal/dom"
)

type fileChooser struct {
	session *devtools.Session
	event   *page.EventFileChooserOpened
}

// SetFiles gives files to a file input.
func (t *Tab) SetFiles(ctx context.Context, ref dom.Ref, paths []string) error {
	w, err := t.worldFor(ref)
	if err != nil {
		return err
	}
	element, err := t.evaluate(w, callExpression("elementOf", []any{ref.ID}), false).object(ctx)
	if err != nil {
		return err
	}
	if element.ObjectID == "" {
		return ErrStale
	}
	return t.giveFiles(ctx, w.session, cdpdom.SetFileInputFilesParams{Files: paths, ObjectID: element.ObjectID})
}

// ChooseFiles clicks an element that opens a file chooser, and picks the files in it.
func (t *Tab) ChooseFiles(ctx context.Context, ref dom.Ref, paths []string) error {
	c := t.context
	c.update(func() { t.chooser = nil })
	if err := t.Click(ctx, ref, SingleClick()); err != nil {
		return err
	}
	waiting, cancel := context.WithTimeoutCause(ctx, c.options.Patience/2, errors.New("clicking it opened no file chooser"))
	defer cancel()
	var chooser *fileChooser
	if err := c.until(waiting, func() bool { chooser = t.chooser; return chooser != nil }); err != nil {
		return err
	}
	return t.giveFiles(ctx, chooser.session, cdpdom.SetFileInputFilesParams{Files: paths, BackendNodeID: chooser.event.BackendNodeID})
}

func (t *Tab) giveFiles(ctx context.Context, s *devtools.Session, params cdpdom.SetFileInputFilesParams) (err error) {
	if params.Files, err = t.context.readablePaths(params.Files); err != nil {
		return err
	}
	t.markGesture()
	_, err = await(ctx, t, devtools.Send(s, cdpdom.SetFileInputFiles, params), nil)
	return delivered(err)
}

// WriteFile stores a file that lasts as long as the context, and returns its path.
func (c *Context) WriteFile(name string, content []byte) (string, error) {
	folder, err := c.lastingFolder()
	if err != nil {
		return "", err
	}
	path := filepath.Join(folder, name)
	return path, os.WriteFile(path, content, 0o600)
}

// lastingFolder returns a folder that goes with the context, which then serves no other test.
func (c *Context) lastingFolder() (string, error) {
	c.update(func() { c.traces.lasting = true })
	return c.downloadFolder(), os.MkdirAll(c.downloadFolder(), 0o700)
}

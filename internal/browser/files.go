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
	t.markGesture()
	_, err = await(ctx, t, devtools.Send(w.session, cdpdom.SetFileInputFiles, cdpdom.SetFileInputFilesParams{Files: paths, ObjectID: element.ObjectID}), nil)
	return delivered(err)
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
	t.markGesture()
	_, err := await(ctx, t, devtools.Send(chooser.session, cdpdom.SetFileInputFiles,
		cdpdom.SetFileInputFilesParams{Files: paths, BackendNodeID: chooser.event.BackendNodeID}), nil)
	return delivered(err)
}

// WriteFile stores a file that lasts as long as the context, and returns its path.
func (c *Context) WriteFile(name string, content []byte) (string, error) {
	c.update(func() { c.traces.lasting = true })
	if err := os.MkdirAll(c.downloadFolder(), 0o700); err != nil {
		return "", err
	}
	path := filepath.Join(c.downloadFolder(), name)
	return path, os.WriteFile(path, content, 0o600)
}

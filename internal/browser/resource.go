package browser

import (
	"cmp"
	"context"
	"fmt"

	cdpio "github.com/chromedp/cdproto/io"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/plainstep/plainstep/internal/devtools"
)

// Resource returns a style sheet, an image or a font that the tab has loaded. The browser has those of the present
// document at hand, and asks its cache or the server for those of earlier ones.
func (t *Tab) Resource(ctx context.Context, address string, mostBytes int) ([]byte, error) {
	kept, err := await(ctx, t, devtools.Send(t.session, page.GetResourceContent, page.GetResourceContentParams{FrameID: t.main.id, URL: address}), nil)
	if err == nil && len(kept.Content) > 0 {
		return kept.Content, nil
	}
	loaded, err := ask(ctx, devtools.Send(t.session, network.LoadNetworkResource, network.LoadNetworkResourceParams{
		FrameID: t.main.id, URL: address, Options: &network.LoadNetworkResourceOptions{IncludeCredentials: true},
	}))
	if err != nil || !loaded.Resource.Success {
		return nil, cmp.Or(err, fmt.Errorf("%s could not be loaded again", address))
	}
	defer devtools.Send(t.session, cdpio.Close, cdpio.CloseParams{Handle: loaded.Resource.Stream})
	var content []byte
	for len(content) <= mostBytes {
		part, err := ask(ctx, devtools.Send(t.session, cdpio.Read, cdpio.ReadParams{Handle: loaded.Resource.Stream}))
		if content = append(content, part.Data...); err != nil || part.EOF {
			return content, err
		}
	}
	return nil, fmt.Errorf("%s is too large", address)
}

package browser

import (
	"context"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/plainstep/plainstep/internal/devtools"
)

const (
	mostEvictions = 100
	// Evicting one address costs about as much as fetching a small file again, or this much of a large one.
	evictionBytes = 50 << 10
)

var (
	staticAddress = regexp.MustCompile(`(?i)\.(m?js|css|woff2?|ttf|otf|svg|png|gif|jpe?g|webp|avif|ico|wasm)($|\?)`)
	neverFresh    = regexp.MustCompile(`(?i)no-store|no-cache|max-age=0\b`)
)

// cachedData is what the cache may hold that is no static file. No other test may be answered with it.
type cachedData struct {
	addresses []string
	// unlisted says that there is more, which cannot be evicted by its address.
	unlisted bool
	// worth is what losing the static files would cost, in evictions.
	worth int
}

func (d *cachedData) note(r *request, header http.Header) {
	control := header.Get("Cache-Control")
	isRedirect := r.Status == http.StatusMovedPermanently || r.Status == http.StatusPermanentRedirect
	kept := !strings.Contains(control, "no-store") && (isRedirect || strings.Contains(control, "max-age") && !neverFresh.MatchString(control) ||
		header.Get("Expires")+header.Get("Last-Modified")+header.Get("Etag") != "")
	// A file that depends on who asks for it is data, whatever its name.
	static := staticAddress.MatchString(r.URL) && r.Kind != "Document" && !r.isScripted() && !isRedirect &&
		header.Get("Set-Cookie") == "" && !strings.Contains(control, "private") && !strings.Contains(strings.ToLower(header.Get("Vary")), "cookie")
	switch {
	case kept && static:
		size, err := strconv.Atoi(header.Get("Content-Length"))
		if err != nil {
			size = 4 * evictionBytes // Servers leave it out for what they compress, which is mostly large.
		}
		d.worth += 1 + size/evictionBytes
	case !kept || slices.Contains(d.addresses, r.URL):
	// The renderer keeps pictures and scripts too, and a frame's document is cached under a key of its own.
	case !r.isScripted() && r.tabToShowIt() == nil || len(d.addresses) == mostEvictions:
		d.unlisted = true
	default:
		d.addresses = append(d.addresses, r.URL)
	}
}

// forget takes the data out of the cache, alone if that can be done and pays. The tab must show a blank page of the origin.
func (t *Tab) forget(ctx context.Context, data cachedData, origin string) error {
	foreign := func(address string) bool { return !strings.HasPrefix(address, origin+"/") }
	if !data.unlisted && data.worth >= 2*len(data.addresses) && !slices.ContainsFunc(data.addresses, foreign) {
		if evicted, err := t.evict(ctx, data.addresses); evicted || err != nil {
			return err
		}
	}
	_, err := ask(ctx, devtools.Send(t.session, network.ClearBrowserCache, cdp.Empty{}))
	return err
}

// evict reloads the addresses while the tab is offline: the cache drops its entries first, and the server hears nothing.
func (t *Tab) evict(ctx context.Context, addresses []string) (evicted bool, err error) {
	if len(addresses) == 0 {
		return true, nil
	}
	emulate := func(conditions ...*network.Conditions) error {
		_, err := ask(ctx, devtools.Send(t.session, network.EmulateNetworkConditionsByRule,
			network.EmulateNetworkConditionsByRuleParams{MatchedNetworkConditions: append([]*network.Conditions{}, conditions...)}))
		return err
	}
	// An older browser does not know the call.
	if err := emulate(&network.Conditions{Offline: true, DownloadThroughput: -1, UploadThroughput: -1}); devtools.Refused(err) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	failed := t.callTop(ctx, &evicted, "evict", addresses)
	return evicted && failed == nil, emulate()
}

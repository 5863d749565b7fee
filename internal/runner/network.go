package runner

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
)

// A busy machine makes a healthy page slow to answer, so a page gets this much more than a step's time before it counts as stuck.
const stuckMargin = 8 * time.Second

func (l *Live) openContext(ctx context.Context) error {
	s, options := l.settings, l.runner.options
	wanted := browser.ContextOptions{
		Width: s.Viewport.Width, Height: s.Viewport.Height, Device: s.Device, Locale: s.Locale, Timezone: s.Timezone,
		Patience:  s.Timeout + stuckMargin,
		Proxy:     cmp.Or(options.Confine.Proxy, options.Network.Proxy),
		SingleUse: l.mayTakePictures(),
		Traced:    options.Trace, Recorded: options.Recorded,
	}
	if wanted.Proxy != "" {
		wanted.ProxyBypass = "<-loopback>" // Chromium goes around a proxy for loopback unless told otherwise.
	}
	opened, err := l.browser.NewContext(ctx, wanted)
	if err != nil {
		return err
	}
	l.session.Context, l.session.Tab, l.session.Contexts = opened, opened.Tabs()[0], append(l.session.Contexts, opened)
	routes := options.Confine.Routes
	if err := l.prepareHeaders(ctx); err != nil {
		return err
	}
	if headers := l.addedHeaders(); len(headers) > 0 {
		routes = append([]browser.Route{func(r browser.Request) *browser.Ruling {
			if address, err := url.Parse(r.URL); err == nil && l.isOwn(address) {
				return &browser.Ruling{Header: headers}
			}
			return nil
		}}, routes...)
	}
	for _, route := range routes {
		if err := opened.AddRoute(ctx, route); err != nil {
			return err
		}
	}
	return nil
}

// prepareHeaders refuses the headers that cannot be sent, and puts a Cookie header into the store, beside the app's own cookies.
func (l *Live) prepareHeaders(ctx context.Context) error {
	network := l.runner.options.Network
	for name := range network.Headers {
		if err := browser.CheckHeader(name); err != nil {
			return err
		}
	}
	for _, origin := range network.Origins {
		if err := l.session.Tab.AddCookies(ctx, origin, strings.Join(network.Headers.Values("Cookie"), ";")); err != nil {
			return err
		}
	}
	return nil
}

func (l *Live) addedHeaders() http.Header {
	headers := l.runner.options.Network.Headers.Clone()
	headers.Del("Cookie")
	return headers
}

func (l *Live) isOwn(address *url.URL) bool {
	return slices.ContainsFunc(l.runner.options.Network.Origins, func(own *url.URL) bool { return own.Scheme == address.Scheme && own.Host == address.Host })
}

// httpClient makes the requests of Send, with the browser's cookies and under the same rules as the browser.
func (l *Live) httpClient() *http.Client {
	return &http.Client{CheckRedirect: keepHeadersAtHome, Transport: roundTripper(func(request *http.Request) (*http.Response, error) {
		options, ctx := l.runner.options, request.Context()
		if check := options.Confine.CheckPage; check != nil {
			if err := check(request.URL); err != nil {
				return nil, err
			}
		}
		select {
		case <-time.After(l.session.Context.Debt()):
		case <-ctx.Done():
		}
		request = request.Clone(ctx)
		cookies, err := l.session.Tab.CookieHeader(ctx, request.URL)
		if err != nil {
			return nil, err
		}
		if cookies != "" && request.Header.Get("Cookie") == "" {
			request.Header.Set("Cookie", cookies)
		}
		transport := &http.Transport{DisableKeepAlives: true}
		if proxy, err := url.Parse(cmp.Or(options.Confine.Proxy, options.Network.Proxy)); err == nil && proxy.Host != "" {
			transport.Proxy = http.ProxyURL(proxy)
		}
		if l.isOwn(request.URL) {
			for name, values := range l.addedHeaders() {
				// The step's own headers win, and so does a user in its address.
				if request.Header[name] == nil {
					request.Header[name] = values
				}
			}
			transport.TLSClientConfig = &tls.Config{InsecureSkipVerify: options.Network.AcceptCertificate}
		}
		response, err := transport.RoundTrip(request)
		if err != nil {
			return nil, err
		}
		if err := l.session.Tab.AcceptCookies(ctx, request.URL, response.Header.Values("Set-Cookie")); err != nil {
			_ = response.Body.Close()
			return nil, err
		}
		return response, nil
	})}
}

// keepHeadersAtHome follows a redirect, but gives no other server the headers of a step, which may hold its keys.
func keepHeadersAtHome(next *http.Request, earlier []*http.Request) error {
	const maxRedirects = 10
	if len(earlier) >= maxRedirects {
		return fmt.Errorf("stopped after %d redirects", maxRedirects)
	}
	if first := earlier[0].URL; next.URL.Host != first.Host || next.URL.Scheme != first.Scheme {
		maps.DeleteFunc(next.Header, func(name string, _ []string) bool { return name != "Content-Type" })
	}
	return nil
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

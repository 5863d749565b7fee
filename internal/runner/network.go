package runner

import (
	"cmp"
	"context"
	"crypto/tls"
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

func (l *Live) openContext(ctx context.Context, b *browser.Browser) error {
	s, options := l.settings, l.runner.options
	wanted := browser.ContextOptions{
		Width: s.Viewport.Width, Height: s.Viewport.Height, Device: s.Device, Locale: s.Locale, Timezone: s.Timezone,
		Patience: s.Timeout + stuckMargin,
		Proxy:    cmp.Or(options.Confine.Proxy, options.Network.Proxy),
	}
	if wanted.Proxy != "" {
		wanted.ProxyBypass = "<-loopback>" // Chromium goes around a proxy for loopback unless told otherwise.
	}
	opened, err := b.NewContext(ctx, wanted)
	if err != nil {
		return err
	}
	l.session.Context, l.session.Tab = opened, opened.Tabs()[0]
	routes := options.Confine.Routes
	if headers := options.Network.Headers; len(headers) > 0 {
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

func (l *Live) isOwn(address *url.URL) bool {
	return slices.ContainsFunc(l.runner.options.Network.Origins, func(own *url.URL) bool { return own.Scheme == address.Scheme && own.Host == address.Host })
}

// httpClient makes the requests of Send, with the browser's cookies and under the same rules as the browser.
func (l *Live) httpClient() *http.Client {
	return &http.Client{Transport: roundTripper(func(request *http.Request) (*http.Response, error) {
		options, ctx, address := l.runner.options, request.Context(), request.URL.String()
		if check := options.Confine.CheckPage; check != nil {
			if err := check(request.URL); err != nil {
				return nil, err
			}
		}
		request = request.Clone(ctx)
		cookies, err := l.session.Tab.Cookies(ctx, address)
		if err != nil {
			return nil, err
		}
		for _, cookie := range cookies {
			request.Header.Add("Cookie", cookie.Name+"="+cookie.Value)
		}
		if lines := request.Header.Values("Cookie"); len(lines) > 1 {
			request.Header.Set("Cookie", strings.Join(lines, "; "))
		}
		transport := &http.Transport{DisableKeepAlives: true}
		if proxy, err := url.Parse(cmp.Or(options.Confine.Proxy, options.Network.Proxy)); err == nil && proxy.Host != "" {
			transport.Proxy = http.ProxyURL(proxy)
		}
		if l.isOwn(request.URL) {
			maps.Copy(request.Header, options.Network.Headers)
			transport.TLSClientConfig = &tls.Config{InsecureSkipVerify: options.Network.AcceptCertificate}
		}
		response, err := transport.RoundTrip(request)
		if err != nil {
			return nil, err
		}
		return response, l.session.Tab.SetCookies(ctx, address, response.Cookies())
	})}
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

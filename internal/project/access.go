package project

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/plainstep/plainstep/internal/mail"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/site"
	"github.com/plainstep/plainstep/internal/step"
)

// Access is how to reach the app, with the variables of the settings filled in.
type Access struct {
	site.Access
	headers http.Header
	secrets []string
	// mail is where the app's mail is, or "".
	mail string
	// awaited is the address that answers once the app has started.
	awaited *url.URL
}

// Access reads the settings that lead to the app. The urls are the base URLs that will be used.
func (p *Project) Access(urls ...string) (way Access, err error) {
	expand := func(text string) string {
		expanded, mistake := step.Expand(text, func(name string) (string, bool) {
			value, found := p.Vars[name]
			if !found {
				value, found = os.LookupEnv(name)
			}
			if step.IsSecretName(name) {
				way.secrets = append(way.secrets, value)
			}
			return value, found
		})
		err = errors.Join(err, mistake)
		return expanded
	}
	way.headers = http.Header{}
	for name, written := range p.Site.Headers {
		value := expand(written)
		if way.headers.Set(name, value); !httpguts.ValidHeaderFieldValue(value) {
			err = errors.Join(err, fmt.Errorf("the value of the header %s must be one line of text", name))
		}
		way.secrets = append(way.secrets, secret.InHeader(name, value)...)
	}
	if login := expand(p.Site.BasicAuth); login != "" {
		_, password, found := strings.Cut(login, ":")
		if !found {
			err = errors.Join(err, errors.New("basic-auth is USER:PASSWORD"))
		}
		way.headers.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(login)))
		way.secrets = append(way.secrets, password)
	}
	if written := expand(p.Site.Proxy); written != "" {
		if way.Proxy, _ = url.Parse(written); way.Proxy == nil || way.Proxy.Host == "" || way.Proxy.Scheme != "http" && way.Proxy.Scheme != "socks5" {
			err = errors.Join(err, errors.New("proxy is an address that starts with http:// or socks5://"))
		}
	}
	if way.mail = expand(p.Site.Mail); way.mail != "" {
		address, mistake := mail.ParseSetting(way.mail)
		if err = errors.Join(err, mistake); mistake == nil {
			password, _ := address.User.Password()
			way.secrets = append(way.secrets, password)
		}
	}
	if err != nil {
		return way, fmt.Errorf("%s: %w", p.File, err)
	}
	way.Origins, way.awaited = p.origins(urls)
	return way, nil
}

// origins returns the app's own origins. A test file, try or explore may name any site, which must not be sent the app's
// credentials, so the urls count only where neither --url nor the settings say where the app is.
func (p *Project) origins(urls []string) (own []*url.URL, awaited *url.URL) {
	var used []*url.URL
	for _, address := range slices.Compact(slices.Sorted(slices.Values(urls))) {
		if origin := asBrowsersWrite(cmp.Or(address, p.Defaults.URL)); origin != nil {
			used = append(used, origin)
		}
	}
	app := asBrowsersWrite(cmp.Or(p.BaseURL, p.Defaults.URL))
	if own, awaited = used, app; app != nil {
		own = []*url.URL{app}
	}
	if len(used) > 0 && !slices.ContainsFunc(used, func(origin *url.URL) bool { return app != nil && origin.Host == app.Host }) {
		awaited = used[0]
	}
	return own, awaited
}

// asBrowsersWrite returns an address with its host in lower case and no default port, or nil if it has no host.
func asBrowsersWrite(address string) *url.URL {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return nil
	}
	parsed.Host = strings.TrimSuffix(strings.ToLower(parsed.Host), map[string]string{"http": ":80", "https": ":443"}[parsed.Scheme])
	return parsed
}

// sameServer knows the names of this machine for one.
func sameServer(a, b *url.URL) bool {
	local := func(address *url.URL) bool {
		ip, _ := netip.ParseAddr(address.Hostname())
		return address.Hostname() == "localhost" || ip.IsLoopback() || ip.IsUnspecified()
	}
	return a.Host == b.Host || a.Port() == b.Port() && local(a) && local(b)
}

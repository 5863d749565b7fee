package browser

import (
	"fmt"
	"net/http"
	"strings"
)

// CheckHeader refuses a header that Chromium does not let anyone add to a request.
func CheckHeader(name string) error {
	switch name = http.CanonicalHeaderKey(name); name {
	case "Host":
		return fmt.Errorf("the browser does not let the header %s be set; put the host's name in the url, and reach it with a proxy or the hosts file", name)
	case "Connection", "Content-Length", "Cookie2", "Keep-Alive", "Set-Cookie", "Te", "Trailer", "Transfer-Encoding", "Upgrade":
	default:
		if !strings.HasPrefix(name, "Proxy-") {
			return nil
		}
	}
	return fmt.Errorf("the browser does not let the header %s be set", name)
}

// setByPage says whether a script gave the request a header, as against the browser's own choice.
func (c *Context) setByPage(r Request, name string) bool {
	value := r.Header.Get(name)
	switch {
	case r.Header[name] == nil, r.Kind != "XHR" && r.Kind != "Fetch":
		return false
	case name == "User-Agent", name == "Referer", name == "Origin", strings.HasPrefix(name, "Sec-"):
		return false
	case name == "Accept":
		return value != "*/*"
	case name == "Accept-Language":
		return c.options.Locale == "" || value != c.options.Locale && !strings.HasPrefix(value, c.options.Locale+",")
	}
	return true
}

// withAdded returns the headers of a request that goes on with more.
func (c *Context) withAdded(r Request, added http.Header) http.Header {
	header := r.Header.Clone()
	// The browser adds its cookies again when it sends the request.
	header.Del("Cookie")
	for name, values := range added {
		if !c.setByPage(r, name) {
			header[name] = values
		}
	}
	return header
}

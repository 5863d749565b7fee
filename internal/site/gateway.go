package site

import (
	"bufio"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"time"

	"golang.org/x/net/proxy"

	"github.com/plainstep/plainstep/internal/egress"
)

const dialLimit = 30 * time.Second

// Access is the way to the app's own origins. Every other host is reached directly, and must have a good certificate.
type Access struct {
	Origins []*url.URL
	// Proxy, if set, is an http or socks5 proxy. It may hold a user and a password.
	Proxy *url.URL
}

func (a Access) proxyFor(target string) *url.URL {
	if slices.ContainsFunc(a.Origins, func(origin *url.URL) bool { return egress.HostPort(origin) == target }) {
		return a.Proxy
	}
	return nil
}

func (a Access) transport() *http.Transport {
	return &http.Transport{DisableCompression: true, Proxy: func(r *http.Request) (*url.URL, error) { return a.proxyFor(egress.HostPort(r.URL)), nil }}
}

// Client returns a client for asking whether the app is up. It follows no redirect.
func (a Access) Client(anyCertificate bool) *http.Client {
	transport := a.transport()
	transport.DisableKeepAlives, transport.TLSClientConfig = true, &tls.Config{InsecureSkipVerify: anyCertificate}
	return &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

// KeyHashes returns the hashes of the keys that the https origins show now. A browser that is told to trust those
// accepts no other host's bad certificate. An origin that does not answer is left for the tests to report.
func (a Access) KeyHashes(ctx context.Context) (hashes []string) {
	ctx, cancel := context.WithTimeout(ctx, dialLimit)
	defer cancel()
	for _, origin := range a.Origins {
		if origin.Scheme != "https" {
			continue
		}
		raw, err := a.dial(ctx, egress.HostPort(origin))
		if err != nil {
			continue
		}
		conn := tls.Client(raw, &tls.Config{ServerName: origin.Hostname(), InsecureSkipVerify: true})
		if conn.HandshakeContext(ctx) == nil {
			sum := sha256.Sum256(conn.ConnectionState().PeerCertificates[0].RawSubjectPublicKeyInfo)
			hashes = append(hashes, base64.StdEncoding.EncodeToString(sum[:]))
		}
		_ = conn.Close()
	}
	return hashes
}

func (a Access) dial(ctx context.Context, target string) (net.Conn, error) {
	direct, through := &net.Dialer{Timeout: dialLimit}, a.proxyFor(target)
	if through == nil {
		return direct.DialContext(ctx, "tcp", target)
	}
	if through.Scheme != "http" {
		socks, err := proxy.FromURL(through, direct)
		if err != nil {
			return nil, err
		}
		return socks.(proxy.ContextDialer).DialContext(ctx, "tcp", target)
	}
	conn, err := direct.DialContext(ctx, "tcp", egress.HostPort(through))
	if err != nil {
		return nil, err
	}
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: target}, Host: target, Header: http.Header{}}
	if password, _ := through.User.Password(); through.User != nil {
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(through.User.Username()+":"+password)))
	}
	_ = conn.SetDeadline(time.Now().Add(dialLimit))
	if err = request.Write(conn); err == nil {
		var response *http.Response
		//nolint:bodyclose // The body is the tunnel.
		if response, err = http.ReadResponse(bufio.NewReader(conn), request); err == nil && response.StatusCode != http.StatusOK {
			err = fmt.Errorf("the proxy answered %s", response.Status)
		}
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, conn.SetDeadline(time.Time{})
}

// Gateway starts a proxy on loopback for the browser, which itself can neither keep a proxy to one origin nor give it
// a password. It returns the gateway's address.
func (a Access) Gateway(ctx context.Context) (address string, stop func(), err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	quiet := log.New(io.Discard, "", 0)
	forward := &httputil.ReverseProxy{
		Rewrite: passAsItCame, Transport: a.transport(), FlushInterval: -1, ErrorLog: quiet,
		// A failure must not look like an answer of the app.
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
	server := &http.Server{ReadHeaderTimeout: dialLimit, ErrorLog: quiet, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodConnect {
			a.tunnel(w, r)
		} else {
			forward.ServeHTTP(w, r)
		}
	})}
	go func() { _ = server.Serve(listener) }()
	return "http://" + listener.Addr().String(), func() { _ = server.Close() }, nil
}

// passAsItCame puts back what a reverse proxy takes out of a request.
func passAsItCame(r *httputil.ProxyRequest) {
	r.Out.URL.RawQuery = r.In.URL.RawQuery
	for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
		if values := r.In.Header[name]; values != nil {
			r.Out.Header[name] = values
		}
	}
}

func (a Access) tunnel(w http.ResponseWriter, r *http.Request) {
	far, err := a.dial(r.Context(), r.Host)
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer far.Close()
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer near.Close()
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(far, buffered)
		_ = far.Close()
	}()
	_, _ = io.Copy(near, far)
}

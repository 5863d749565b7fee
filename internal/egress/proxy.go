package egress

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"
)

const (
	maxTroubles    = 10
	handshakeLimit = 30 * time.Second
)

// The numbers of SOCKS 5 (RFC 1928) that a client needs in order to connect.
const (
	socksVersion = 5
	socksConnect = 1
	socksIPv4    = 1
	socksName    = 3
	socksIPv6    = 4
	socksGranted = 0
	socksFailed  = 1
)

// Proxy carries a browser's connections through a Guard. It speaks SOCKS and not HTTP, so that a connection that is
// refused fails, and can never be taken for an answer of the app.
type Proxy struct {
	guard    Guard
	listener net.Listener
	stop     context.CancelFunc
	serving  sync.WaitGroup

	mu       sync.Mutex
	troubles []string
}

// Listen starts a proxy on this machine. It must be closed.
func (g Guard) Listen() (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	p := &Proxy{guard: g, listener: listener, stop: stop}
	p.serving.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			p.serving.Go(func() { p.serve(ctx, client) })
		}
	})
	return p, nil
}

// URL returns the address to give a browser.
func (p *Proxy) URL() string { return "socks5://" + p.listener.Addr().String() }

// BrowserArgs returns the switches without which WebRTC would send around a proxy. The headless shell and the full
// browser each know one of the two.
func BrowserArgs() []string {
	const policy = "webrtc-ip-handling-policy=disable_non_proxied_udp"
	return []string{"--force-" + policy, "--" + policy}
}

// Close ends every connection.
func (p *Proxy) Close() {
	p.stop()
	_ = p.listener.Close()
	p.serving.Wait()
}

// Troubles says why connections failed, which the protocol cannot tell the browser.
func (p *Proxy) Troubles() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.troubles)
}

func (p *Proxy) serve(ctx context.Context, client net.Conn) {
	ctx, end := context.WithCancel(ctx)
	defer end()
	context.AfterFunc(ctx, func() { _ = client.Close() })
	_ = client.SetDeadline(time.Now().Add(handshakeLimit))
	target, ok := readRequest(client)
	if !ok {
		return
	}
	reply := []byte{socksVersion, socksGranted, 0, socksIPv4, 0, 0, 0, 0, 0, 0}
	server, err := p.guard.Dial(ctx, "tcp", target)
	if err != nil {
		if ctx.Err() == nil {
			p.note(Describe(target, err))
		}
		reply[1] = socksFailed
		_, _ = client.Write(reply)
		return
	}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	_, _ = client.Write(reply)
	_ = client.SetDeadline(time.Time{})
	p.serving.Go(func() {
		_, _ = io.Copy(server, client)
		end()
	})
	_, _ = io.Copy(client, server)
}

func (p *Proxy) note(trouble string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.troubles) < maxTroubles && !slices.Contains(p.troubles, trouble) {
		p.troubles = append(p.troubles, trouble)
	}
}

// Describe says in one sentence why a connection to target failed.
func Describe(target string, err error) string {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.Error() + "."
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "The name of " + target + " could not be looked up."
	}
	if errors.Is(err, syscall.ECONNREFUSED) {
		return "Nothing is listening at " + target + "."
	}
	return target + " could not be reached."
}

// readRequest greets a client, and returns the HOST:PORT that it asks for.
func readRequest(client io.ReadWriter) (target string, ok bool) {
	ok = true
	read := func(n byte) []byte {
		data := make([]byte, n)
		if ok {
			_, err := io.ReadFull(client, data)
			ok = err == nil
		}
		return data
	}
	greeting := read(2)
	if greeting[0] != socksVersion {
		return "", false
	}
	read(greeting[1])
	_, _ = client.Write([]byte{socksVersion, 0})
	var host string
	switch request := read(4); {
	case request[1] != socksConnect:
		return "", false
	case request[3] == socksIPv4:
		host = net.IP(read(net.IPv4len)).String()
	case request[3] == socksIPv6:
		host = net.IP(read(net.IPv6len)).String()
	case request[3] == socksName:
		host = string(read(read(1)[0]))
	default:
		return "", false
	}
	port := binary.BigEndian.Uint16(read(2))
	return net.JoinHostPort(host, strconv.Itoa(int(port))), ok
}

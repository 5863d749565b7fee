// Package egress decides where the steps and webhooks of a dashboard may connect to, and holds them to it.
package egress

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// AnyPublic is the pattern that allows every host whose address is on the public internet.
const AnyPublic = "*"

const dialLimit = 20 * time.Second

// Guard is a set of rules. Its zero value forbids only link-local and like addresses.
type Guard struct {
	// Restricted forbids every host that no pattern of Allow fits.
	Restricted bool     `json:"restricted"`
	Allow      []string `json:"allow,omitempty"`
	// Own holds the addresses that the dashboard listens on, and OwnName the HOST:PORT under which people reach it.
	Own     []netip.AddrPort `json:"own,omitempty"`
	OwnName string           `json:"ownName,omitempty"`
}

// Refusal says that a rule forbids a connection.
type Refusal struct{ Target, Reason string }

func (r *Refusal) Error() string { return r.Target + " is off limits: " + r.Reason }

var hostPattern = regexp.MustCompile(`^(\*\.)?[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)

// CheckPattern reports a pattern for Allow that could never fit a host.
func CheckPattern(pattern string) error {
	host, port := splitPattern(pattern)
	_, notAddress := netip.ParseAddr(host)
	_, notPort := strconv.ParseUint(cmp.Or(port, "0"), 10, 16)
	if pattern != AnyPublic && (notPort != nil || notAddress != nil && !hostPattern.MatchString(host)) {
		return fmt.Errorf("%q is not a host such as shop.example.com, *.example.com or 10.0.0.5:3000", pattern)
	}
	return nil
}

func splitPattern(pattern string) (host, port string) {
	if host, port, err := net.SplitHostPort(pattern); err == nil {
		return canonical(host), port
	}
	return canonical(strings.Trim(pattern, "[]")), ""
}

func canonical(host string) string { return strings.TrimSuffix(strings.ToLower(host), ".") }

// HostPort returns the HOST:PORT that an http or https address leads to.
func HostPort(address *url.URL) string {
	port := "80"
	if address.Scheme == "https" {
		port = "443"
	}
	return net.JoinHostPort(canonical(address.Hostname()), cmp.Or(address.Port(), port))
}

// CheckURL refuses what can be refused without a look-up, so that the reason can be given early. Dial has the last word.
func (g Guard) CheckURL(address *url.URL) error {
	if address.Scheme != "http" && address.Scheme != "https" {
		return &Refusal{address.Scheme + ":", "only http and https addresses can be opened from the dashboard"}
	}
	target := HostPort(address)
	publicOnly, err := g.checkName(target)
	if err != nil {
		return err
	}
	literal := target
	if host, port, _ := net.SplitHostPort(target); host == "localhost" {
		literal = "127.0.0.1:" + port
	}
	if resolved, err := netip.ParseAddrPort(literal); err == nil {
		return g.checkAddress(target, resolved, publicOnly)
	}
	return nil
}

// Dial connects to HOST:PORT. It rules on each address as it is dialled, so a name cannot change its meaning in between.
func (g Guard) Dial(ctx context.Context, network, target string) (net.Conn, error) {
	publicOnly, err := g.checkName(target)
	if err != nil {
		return nil, err
	}
	dialer := net.Dialer{Timeout: dialLimit, Control: func(_, address string, _ syscall.RawConn) error {
		resolved, err := netip.ParseAddrPort(address)
		if err != nil {
			return err
		}
		return g.checkAddress(target, resolved, publicOnly)
	}}
	// Browsers take every name under localhost for this machine, and resolvers may not.
	if host, port, _ := net.SplitHostPort(target); strings.HasSuffix(canonical(host), ".localhost") {
		return dialer.DialContext(ctx, network, "localhost:"+port)
	}
	return dialer.DialContext(ctx, network, target)
}

const (
	notAllowed  = "the dashboard tests only the hosts that its operator has allowed with --allow-host"
	isDashboard = "it is the dashboard itself"
)

// checkName also says whether the host is allowed only if its address is public.
func (g Guard) checkName(target string) (publicOnly bool, err error) {
	host, port, err := net.SplitHostPort(target)
	if err != nil {
		return false, err
	}
	host = canonical(host)
	fits := func(pattern string) bool {
		name, only := splitPattern(pattern)
		return (only == "" || only == port) && (name == host || strings.HasPrefix(name, "*.") && strings.HasSuffix(host, name[1:]))
	}
	switch {
	case net.JoinHostPort(host, port) == g.OwnName:
		return false, &Refusal{target, isDashboard}
	case !g.Restricted || slices.ContainsFunc(g.Allow, fits):
		return false, nil
	case slices.Contains(g.Allow, AnyPublic):
		return true, nil
	}
	return false, &Refusal{target, notAllowed}
}

func (g Guard) checkAddress(target string, resolved netip.AddrPort, publicOnly bool) error {
	ip := plain(resolved.Addr())
	isOwn := func(own netip.AddrPort) bool {
		return own.Port() == resolved.Port() && (plain(own.Addr()) == ip || own.Addr().IsLoopback() && ip.IsLoopback())
	}
	switch {
	// The last two are where some clouds keep a machine's credentials, as the others do at a link-local address.
	case ip.IsLinkLocalUnicast() || within(ip, "fd00:ec2::/32") || within(ip, "100.100.100.200/32"):
		return &Refusal{target, "it is a link-local address"}
	case ip.IsMulticast() || ip.IsUnspecified() || within(ip, "0.0.0.0/8"):
		return &Refusal{target, "it is not the address of one machine"}
	case slices.ContainsFunc(g.Own, isOwn):
		return &Refusal{target, isDashboard}
	case publicOnly && (!ip.IsGlobalUnicast() || ip.IsPrivate() || within(ip, "100.64.0.0/10")):
		return &Refusal{target, notAllowed}
	}
	return nil
}

// plain returns the IPv4 address that an IPv6 address stands for, if it stands for one.
func plain(ip netip.Addr) netip.Addr {
	if ip = ip.WithZone("").Unmap(); within(ip, "64:ff9b::/96") {
		return netip.AddrFrom4([4]byte(ip.AsSlice()[12:]))
	}
	return ip
}

func within(ip netip.Addr, prefix string) bool { return netip.MustParsePrefix(prefix).Contains(ip) }

// Listening returns every address at which a listener answers.
func Listening(at netip.AddrPort) ([]netip.AddrPort, error) {
	if !at.Addr().IsUnspecified() {
		return []netip.AddrPort{at}, nil
	}
	interfaces, err := net.InterfaceAddrs()
	var all []netip.AddrPort
	for _, each := range interfaces {
		if prefix, err := netip.ParsePrefix(each.String()); err == nil {
			all = append(all, netip.AddrPortFrom(prefix.Addr(), at.Port()))
		}
	}
	return all, err
}

// Package mail receives or fetches the messages that an app sends, and makes a page of each.
package mail

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"
)

// maxMessageBytes is the largest message that is read.
const maxMessageBytes = 25 << 20

// Inbox holds all the mail of a run. It is safe for concurrent use.
type Inbox interface {
	// Now returns the mark after which mail is new.
	Now(ctx context.Context) (Mark, error)
	// Since returns what has come after a mark, the oldest first.
	Since(ctx context.Context, mark Mark) ([]Envelope, error)
	// Read returns a message as it was sent.
	Read(ctx context.Context, id string) ([]byte, error)
	Close()
}

// Mark is a moment on the inbox's own clock.
type Mark time.Time

// Envelope is what is known of a message without reading it.
type Envelope struct {
	ID, Subject string
	// To holds every recipient, the blind copies too.
	To   []string
	Came time.Time
}

// IsFor reports whether the message went to an address, and has these words in its subject.
func (e Envelope) IsFor(address, subject string) bool {
	plain := func(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }
	return slices.ContainsFunc(e.To, func(to string) bool { return strings.EqualFold(to, address) }) && strings.Contains(plain(e.Subject), plain(subject))
}

// ParseSetting reads the setting that says where mail is.
func ParseSetting(text string) (*url.URL, error) {
	address, err := url.Parse(text)
	switch {
	case err != nil || address.Host == "" || !slices.Contains([]string{"smtp", "http", "https"}, address.Scheme):
		return nil, errors.New("mail is smtp://127.0.0.1:PORT, at which plainstep receives it, or the http:// address of a Mailpit")
	case address.Scheme != "smtp":
		return address, nil
	case address.Port() == "" || address.Port() == "0":
		return nil, errors.New("mail needs the port that the app sends to, as in smtp://127.0.0.1:2525")
	}
	if ip, _ := netip.ParseAddr(address.Hostname()); !ip.IsLoopback() && address.Hostname() != "localhost" {
		return nil, fmt.Errorf("plainstep receives mail only from this machine, so not at %s; write smtp://127.0.0.1:%s, or use a Mailpit", address.Hostname(), address.Port())
	}
	return address, nil
}

// Open starts to receive mail, or makes ready to read a Mailpit.
func Open(setting string) (Inbox, error) {
	address, err := ParseSetting(setting)
	if err != nil {
		return nil, err
	}
	if address.Scheme == "smtp" {
		return listen(address.Host)
	}
	return &mailpit{address}, nil
}

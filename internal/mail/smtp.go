package mail

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/emersion/go-message/mail"
	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

const (
	// maxKeptBytes bounds the messages in memory. The oldest give way.
	maxKeptBytes = 256 << 20
	idleLimit    = 5 * time.Minute
)

// receiver is a mail server that keeps what it is sent, and passes nothing on.
type receiver struct {
	address  string
	server   *smtp.Server
	listener net.Listener
	// users counts the engines that share it. The lock of receivers guards it.
	users int

	mu        sync.Mutex
	envelopes []Envelope
	contents  map[string][]byte
	bytes     int
	count     int
}

// The tests of one Go program may each start an engine, and a port can be bound only once.
var (
	receivers     = map[string]*receiver{}
	receiversLock sync.Mutex
)

func listen(address string) (Inbox, error) {
	receiversLock.Lock()
	defer receiversLock.Unlock()
	if receivers[address] == nil {
		listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", address)
		if err != nil {
			return nil, fmt.Errorf("plainstep can't receive mail at %s: %w\nStop what uses that port, or choose another for both the app and the mail setting", address, errors.Unwrap(err))
		}
		r := &receiver{address: address, contents: map[string][]byte{}}
		r.server = smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &delivery{inbox: r}, nil }))
		r.server.Domain, r.server.AllowInsecureAuth, r.server.EnableSMTPUTF8, r.server.ErrorLog = "localhost", true, true, log.New(io.Discard, "", 0)
		// Apps do send lines that are longer than the standard allows.
		r.server.MaxMessageBytes, r.server.MaxLineLength, r.server.ReadTimeout = maxMessageBytes, maxMessageBytes, idleLimit
		r.listener = listener
		go func() { _ = r.server.Serve(listener) }() // It ends only when it is closed.
		receivers[address] = r
	}
	receivers[address].users++
	return receivers[address], nil
}

func (r *receiver) Close() {
	receiversLock.Lock()
	defer receiversLock.Unlock()
	if r.users--; r.users == 0 {
		_, _ = r.server.Close(), r.listener.Close()
		delete(receivers, r.address)
	}
}

func (r *receiver) Now(context.Context) (Mark, error) { return Mark(time.Now()), nil }

func (r *receiver) Since(_ context.Context, mark Mark) ([]Envelope, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.envelopes), func(e Envelope) bool { return e.Came.Before(time.Time(mark)) }), nil
}

func (r *receiver) Read(_ context.Context, id string) ([]byte, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.contents[id] == nil {
		return nil, errors.New("the message has given way to newer ones")
	}
	return r.contents[id], nil
}

func (r *receiver) keep(to []string, content []byte) {
	envelope := Envelope{To: to}
	// One that can't be read has still been sent.
	if reader, _ := mail.CreateReader(bytes.NewReader(content)); reader != nil {
		envelope.Subject, _ = reader.Header.Subject()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.count++
	envelope.ID, envelope.Came = strconv.Itoa(r.count), time.Now()
	r.envelopes, r.contents[envelope.ID] = append(r.envelopes, envelope), content
	for r.bytes += len(content); r.bytes > maxKeptBytes; r.envelopes = r.envelopes[1:] {
		r.bytes -= len(r.contents[r.envelopes[0].ID])
		delete(r.contents, r.envelopes[0].ID)
	}
}

// delivery is one connection of an app.
type delivery struct {
	inbox *receiver
	to    []string
}

func (d *delivery) Reset()                               { d.to = nil }
func (d *delivery) Logout() error                        { return nil }
func (d *delivery) Mail(string, *smtp.MailOptions) error { return nil }
func (d *delivery) AuthMechanisms() []string             { return []string{sasl.Plain} }

// Auth takes any password, since an app may not be willing to send without one.
func (d *delivery) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, _, _ string) error { return nil }), nil
}

func (d *delivery) Rcpt(to string, _ *smtp.RcptOptions) error {
	d.to = append(d.to, to)
	return nil
}

func (d *delivery) Data(content io.Reader) error {
	whole, err := io.ReadAll(content)
	if err == nil {
		d.inbox.keep(d.to, whole)
	}
	return err
}

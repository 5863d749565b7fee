package mail

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/emersion/go-message"
	_ "github.com/emersion/go-message/charset" // Mail comes in many character sets.
	"github.com/emersion/go-message/mail"
)

// Message is a message that has been read.
type Message struct {
	Subject string
	// Page shows it as HTML that runs and loads nothing.
	Page []byte
	// Links holds the addresses that it leads to.
	Links []string
	// lines holds its text, without the addresses.
	lines []string
}

// parts is what a message is made of.
type parts struct {
	html, plain string
	// pictures holds those that its HTML may name, as data: addresses by their content ids.
	pictures    map[string]string
	attachments []string
}

// Parse reads a message as it was sent.
func Parse(content []byte) (*Message, error) {
	reader, err := mail.CreateReader(bytes.NewReader(content))
	if err != nil && !message.IsUnknownCharset(err) {
		return nil, fmt.Errorf("the message can't be read: %w", err)
	}
	found, err := readParts(reader)
	if err != nil {
		return nil, fmt.Errorf("the message can't be read: %w", err)
	}
	m := &Message{}
	m.Subject, _ = reader.Header.Subject()
	from, _ := reader.Header.Text("From")
	to, _ := reader.Header.Text("To")
	return m, m.render(found, [][2]string{{"From", from}, {"To", to}, {"Subject", m.Subject}, {"Attachments", strings.Join(found.attachments, ", ")}})
}

func readParts(reader *mail.Reader) (found parts, err error) {
	found.pictures = map[string]string{}
	for {
		part, err := reader.NextPart()
		if errors.Is(err, io.EOF) {
			return found, nil
		} else if err != nil && !message.IsUnknownCharset(err) {
			return found, err
		}
		body, err := io.ReadAll(part.Body)
		if err != nil {
			return found, err
		}
		kind, _, _ := strings.Cut(strings.ToLower(cmp.Or(part.Header.Get("Content-Type"), "text/plain")), ";")
		id := strings.Trim(part.Header.Get("Content-Id"), "<>")
		attachment, isAttached := part.Header.(*mail.AttachmentHeader)
		switch {
		case id != "" && strings.HasPrefix(kind, "image/"):
			found.pictures[id] = "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(body)
		case isAttached && part.Header.Get("Content-Type") != "":
			name, _ := attachment.Filename()
			found.attachments = append(found.attachments, cmp.Or(name, kind))
		case kind == "text/html":
			found.html += string(body)
		case kind == "text/plain":
			found.plain += string(body)
		}
	}
}

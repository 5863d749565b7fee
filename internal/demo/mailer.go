package demo

import (
	"fmt"
	"html"
	"net/smtp"
)

// Deliver hands the message to the mail server at an address.
func (m Mail) Deliver(server string) error {
	const from = "hello@printshelf.example.test"
	// SendMail refuses a recipient with a line break, so that none reaches the header.
	return smtp.SendMail(server, nil, from, []string{m.To}, fmt.Appendf(nil,
		"From: %s\r\nTo: %s\r\nSubject: %s\r\nContent-Type: text/html; charset=utf-8\r\n\r\n<p>%s</p>\r\n<p><a href=\"%s\">%s</a></p>\r\n",
		from, m.To, m.Subject, html.EscapeString(m.Text), html.EscapeString(m.Link), m.LinkText))
}

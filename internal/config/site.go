package config

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"
	"golang.org/x/net/http/httpguts"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/mail"
	"github.com/plainstep/plainstep/internal/testfile"
)

// Site says how to start and reach the app. Headers, BasicAuth, Proxy and Mail may hold ${NAME} references.
type Site struct {
	// Start is a shell command, run in the folder of the settings file.
	Start        string
	StartTimeout time.Duration
	Headers      map[string]string
	// BasicAuth is USER:PASSWORD.
	BasicAuth  string
	Proxy      string
	SelfSigned bool
	// Mail is where the app's mail is received, or read from.
	Mail string
}

func siteKeys() []string {
	return []string{"start", "start-timeout", "headers", "basic-auth", "proxy", "self-signed", "mail"}
}

func (s *Site) set(f testfile.Field) (err error) {
	if f.Key == "headers" {
		return s.setHeaders(f.Value)
	}
	text, err := f.Text()
	if err != nil {
		return err
	}
	switch f.Key {
	case "start":
		s.Start = text
	case "start-timeout":
		s.StartTimeout, err = testfile.ParseTimeout(text)
	case "basic-auth":
		s.BasicAuth = text
	case "proxy":
		s.Proxy = text
	case "mail":
		if s.Mail = text; !strings.Contains(text, "${") {
			_, err = mail.ParseSetting(text)
		}
	case "self-signed":
		if f.Value.Decode(&s.SelfSigned) != nil {
			err = fmt.Errorf("self-signed is true or false, not %q", text)
		}
	}
	return err
}

func (s *Site) setHeaders(mapping *yaml.Node) (err error) {
	if s.Headers, err = pairs("headers", "header", mapping); err != nil {
		return err
	}
	for name := range s.Headers {
		if !httpguts.ValidHeaderFieldName(name) {
			err = errors.Join(err, fmt.Errorf("%q is not the name of a header", name))
		} else {
			err = errors.Join(err, browser.CheckHeader(name))
		}
	}
	return err
}

package project

import (
	"testing"
)

func TestWhichOriginsAreTheApps(t *testing.T) {
	for _, c := range []struct{ settings, flag, used, own, awaited string }{
		{"https://App.test:443/in", "", "", "app.test", "app.test"},
		{"http://app.test", "", "http://other.test", "app.test", "other.test"},
		{"http://app.test", "http://preview.test", "http://preview.test", "preview.test", "preview.test"},
		{"", "", "http://app.test:8080", "app.test:8080", "app.test:8080"},
	} {
		p := &Project{BaseURL: c.flag}
		p.Defaults.URL = c.settings
		if own, awaited := p.origins([]string{c.used}); len(own) != 1 || own[0].Host != c.own || awaited.Host != c.awaited {
			t.Errorf("%+v: got %v and %v", c, own, awaited)
		}
	}
}

func TestThisMachineIsOneServerUnderAnyName(t *testing.T) {
	for other, want := range map[string]bool{"http://localhost:3000": true, "http://[::1]:3000": true, "http://localhost:3001": false, "http://preview.test:3000": false} {
		if sameServer(asBrowsersWrite("http://127.0.0.1:3000"), asBrowsersWrite(other)) != want {
			t.Errorf("%s: want %t", other, want)
		}
	}
}

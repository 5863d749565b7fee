package mail

import (
	"net"
	"net/smtp"
	"slices"
	"strings"
	"testing"
)

func read(t *testing.T, content string) *Message {
	t.Helper()
	m, err := Parse([]byte(strings.ReplaceAll(content, "\n", "\r\n")))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func freeAddress(t *testing.T) (string, net.Listener) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener.Addr().String(), listener
}

// tryInbox sends to a server, and wants the inbox to show only what came after its mark, whole and in order.
func tryInbox(t *testing.T, inbox Inbox, server string) {
	send := func(subject string, to ...string) {
		t.Helper()
		if err := smtp.SendMail(server, nil, "app@example.test", to, []byte("To: "+to[0]+"\r\nSubject: "+subject+"\r\n\r\nYour code is 481516.\r\n")); err != nil {
			t.Fatal(err)
		}
	}
	send("Old", "bo@example.test")
	reader := NewReader(t.Context(), inbox)
	send("First", "Bo@Example.test")
	send("Other", "al@example.test")
	send("=?utf-8?q?Ol=C3=A1?=", "al@example.test", "bo@example.test")
	found, err := reader.Find(t.Context(), "bo@example.test", "", true)
	if err != nil || len(found.Fitting) != 2 || len(found.Others) != 1 || found.Fitting[0].Subject != "First" {
		t.Fatalf("got %+v, %v", found, err)
	}
	if err := reader.Open(t.Context(), found.Fitting); err != nil || reader.Opened.Subject != "Olá" || !slices.Equal(reader.Opened.Codes(), []string{"481516"}) {
		t.Errorf("got %+v, %v", reader.Opened, err)
	}
}

func TestMailIsReceived(t *testing.T) {
	address, listener := freeAddress(t)
	if _, err := Open("smtp://" + address); err == nil || !strings.Contains(err.Error(), "Stop what uses that port") {
		t.Errorf("a busy port gave %v", err)
	}
	_ = listener.Close()
	inbox, err := Open("smtp://" + address)
	if err != nil {
		t.Fatal(err)
	}
	defer inbox.Close()
	tryInbox(t, inbox, address)
}

func TestMailIsReceivedOnlyFromThisMachine(t *testing.T) {
	for setting, sound := range map[string]bool{
		"smtp://127.0.0.1:2525": true, "smtp://localhost:2525": true, "smtp://[::1]:2525": true, "https://mail.example.test/pit": true,
		"smtp://0.0.0.0:2525": false, "smtp://:2525": false, "smtp://mail.example.test:25": false, "smtp://127.0.0.1": false, "localhost:8025": false, "imap://localhost:143": false,
	} {
		if _, err := ParseSetting(setting); (err == nil) != sound {
			t.Errorf("%s: got %v", setting, err)
		}
	}
}

func TestTheCodeOfAMessage(t *testing.T) {
	for text, want := range map[string]string{
		"Your code is 481516.":                                 "481516",
		"Enter this code:\n\n481 516\n\nCopyright 2031":        "481516",
		"Use the code AB3-9XK to sign in. It lasts 10 minutes": "AB3-9XK",
		"Your temporary password is xK9#mq2Lp!z":               "xK9#mq2Lp!z",
		"G-558231 is your verification code.":                  "G-558231",
		"Your code is a8f3k2.":                                 "a8f3k2",
		"Use 771204 to sign in.":                               "771204",
		"Enter this code:\n6 1 8 3 0 4":                        "618304",
		"Your password is changed.":                            "",
		"Your PIN for order 55012 is 7788":                     "7788",
		"Order 55012 goes to postal code 10115":                "",
		"Your code is 1111, and your backup code is 2222":      "1111 2222",
		"Reset your password: https://example.test/r/123456":   "",
	} {
		if got := strings.Join(read(t, "Subject: Hello\n\n"+text).Codes(), " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestAMessageInPartsAndAnotherCharacterSet(t *testing.T) {
	m := read(t, `Subject: Hi
Content-Type: multipart/alternative; boundary=b

--b
Content-Type: text/plain

Plain words
--b
Content-Type: text/html; charset=iso-8859-1
Content-Transfer-Encoding: quoted-printable

<a href=3D"https://example.test/confirm-account?token=3Dq8Zk2mPw7x">Ol=E1</a> <a href=3D"javascript:alert(1)">Run</a>
--b--
`)
	if page := string(m.Page); !strings.Contains(page, "Olá") || strings.Contains(page, "Plain words") || strings.Contains(page, "javascript") {
		t.Errorf("got %s", page)
	}
	if got := m.Tokens(); !slices.Equal(got, []string{"q8Zk2mPw7x"}) {
		t.Errorf("the tokens are %q", got)
	}
}

func TestPlainTextAndHeadersStayText(t *testing.T) {
	page := string(read(t, "Subject: <b>Hi</b>\n\n<i>See</i> https://example.test/a?b=1&c=2.").Page)
	if strings.Contains(page, "<b>") || strings.Contains(page, "<i>") || !strings.Contains(page, `href="https://example.test/a?b=1&amp;c=2"`) {
		t.Errorf("got %s", page)
	}
}

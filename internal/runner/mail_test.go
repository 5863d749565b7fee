package runner_test

import (
	"fmt"
	"net"
	"net/http"
	"net/smtp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/plainstep/plainstep/internal/mail"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
)

const invitationToken = "c2VjcmV0LXRva2VuLTQ0MTk"

// mailingApp sends invitations, each with the next code.
type mailingApp struct {
	*app
	inbox  mail.Inbox
	server string
	count  atomic.Int32
}

func newMailingApp(t *testing.T) *mailingApp {
	free, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	a := &mailingApp{server: free.Addr().String(), app: newApp(t, `<label>To <input id="to" value="bo@example.test"></label>
		<button onclick="fetch('/invite?to=' + to.value, {method: 'POST'})">Invite</button>
		<button onclick="fetch('/invite?late=400&to=' + to.value, {method: 'POST'})">Queue</button><button onclick="wait(0)">Skip</button>`)}
	_ = free.Close()
	if a.inbox, err = mail.Open("smtp://" + a.server); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(a.inbox.Close)
	a.show("/join", `<h1>You are in</h1><label>Code <input oninput="say(this.value)"></label>`)
	a.mux.HandleFunc("/invite", func(_ http.ResponseWriter, r *http.Request) {
		late, _ := strconv.Atoi(r.FormValue("late"))
		time.AfterFunc(time.Duration(late)*time.Millisecond, func() { a.invite(r.FormValue("to")) })
	})
	return a
}

func (a *mailingApp) invite(to string) {
	n := a.count.Add(1)
	_ = smtp.SendMail(a.server, nil, "app@example.test", []string{to}, fmt.Appendf(nil, "Subject: Welcome aboard\r\nContent-Type: text/html\r\n\r\n"+
		`<p>Invitation %d</p><p>Your code is <b>%d</b></p><a href="%s/join?token=%s" target="_blank">Join the team</a>
		<img src="%[3]s/did?what=image"><link rel="stylesheet" href="%[3]s/did?what=style"><iframe src="%[3]s/did?what=frame"></iframe>
		<meta http-equiv="refresh" content="0;url=%[3]s/did?what=refresh"><p style="background: url(%[3]s/did?what=background)">Bye</p>
		<script>document.write('scripted')</script><svg onload="document.write('scripted')"></svg>`, n, 481510+n, a.url, invitationToken))
}

func TestMailIsReadAsAPage(t *testing.T) {
	t.Parallel()
	const open = `Open the latest email to "bo@example.test"`
	for list, fails := range map[string]string{
		`Click Invite / ` + open + ` / Click "Join the team" / Expect the heading "You are in" to be visible`:                                        "",
		`Click Queue / ` + open + ` with subject "Welcome" / Expect "Invitation 1" to be visible`:                                                    "",
		`Click Invite / ` + open + ` / Expect "scripted" not to be visible`:                                                                          "",
		`Click Invite / ` + open + ` / Expect "Invitation 2" to be visible`:                                                                          "Invitation 2",
		`Click Invite / ` + open + ` / Expect the email to contain "Invitation 1" / Click the link in the email / Expect "You are in" to be visible`: "",
		`Click Invite / ` + open + ` / Expect the email not to contain "Invitation 1"`:                                                               "Invitation 1",
		`Click Invite / Click Invite / Wait 0.3 seconds / ` + open + ` / Go to /app / Expect no email to "bo@example.test"`:                          "an email has come",
		`Click Invite / ` + open + ` / Go to /app / Expect no email to "bo@example.test"`:                                                            "",
		`Click Invite / ` + open + ` / Go to /app / Expect the email not to contain "Bye"`:                                                           "no longer the email",
		`Click Invite / Expect no email to "*@example.test"`:                                                                                         "not one plain email address",
		`Click Skip / ` + open:                                                                              "no email has come to bo@example.test",
		`Click Invite / ` + open + ` with subject "Goodbye"`:                                                "Goodbye",
		`Click Invite / Open the latest email to "o@example.test"`:                                          "no email has come",
		`Click Invite / Click Queue / ` + open + ` / Expect "Invitation 2" to be visible`:                   "",
		`Click Invite / ` + open + ` / Go to /app / Click Skip / ` + open:                                   "no new email",
		`Click Invite / ` + open + ` / Go to /app / Open the same email again / Expect "Bye" to be visible`: "",
		`Open the same email again`:                                                                         "no email has been opened",
		`Click Invite / Expect an email to "bo@example.test"`:                                               "",
		`Click Skip / Expect an email to "bo@example.test"`:                                                 "no email has come",
		`Click Skip / Expect no email to "bo@example.test"`:                                                 "",
		`Click Queue / Expect no email to "bo@example.test"`:                                                "an email has come",
		`Click Invite / ` + open + ` / Remember the code in the email as code / Click "Join the team" / Type "${code}" into Code / Expect Code to have value "481511"`: "",
		`Click Invite / ` + open + ` / Click "Join the team" / Expect "Your code" to be visible`:                                                                       "Your code",
		`Click Invite / Remember the code in the email as code`:                                                                                                        "no email has been opened",
	} {
		t.Run(list, func(t *testing.T) {
			t.Parallel()
			a := newMailingApp(t)
			record := a.run(t, steps(t, list), runner.Options{Mail: a.inbox})
			mustEnd(t, record, fails)
			if loaded := a.happened(); loaded != "" {
				t.Errorf("the message has loaded %s", loaded)
			}
		})
	}
}

func TestMailFromBeforeATestIsNotItsOwn(t *testing.T) {
	t.Parallel()
	a := newMailingApp(t)
	a.invite("bo@example.test")
	mustFail(t, a.run(t, steps(t, `Open the latest email to "bo@example.test"`), runner.Options{Mail: a.inbox}), "no email has come")
}

func TestMailNeedsItsSetting(t *testing.T) {
	t.Parallel()
	mustFail(t, newApp(t, "").run(t, steps(t, `Expect no email to "bo@example.test"`), runner.Options{}), "where the app's mail goes")
}

func TestTestsAtOneAddressDoNotTakeEachOthersMail(t *testing.T) {
	t.Parallel()
	a := newMailingApp(t)
	both := runner.New(runner.Options{Mail: a.inbox, BaseURL: a.url + "/app", Timeout: 2 * time.Second})
	var sending, silent *result.Test
	var running sync.WaitGroup
	running.Go(func() {
		sending = both.Run(t.Context(), shared, steps(t, `Click Invite / Open the latest email to "bo@example.test"`), runner.Try{})
	})
	running.Go(func() {
		silent = both.Run(t.Context(), shared, steps(t, `Click Skip / Open the latest email to "bo@example.test"`), runner.Try{})
	})
	running.Wait()
	mustPass(t, sending)
	mustFail(t, silent, "no email has come")
}

func TestCodesAndTokensOfMailAreSecrets(t *testing.T) {
	t.Parallel()
	a := newMailingApp(t)
	record := a.run(t, steps(t, `Click Invite / Open the latest email to "bo@example.test" / Remember the code in the email as it / `+
		`Click "Join the team" / Type "${it}" into Code / Expect "Welcome" to be visible`), runner.Options{Mail: a.inbox})
	mustFail(t, record, "Welcome")
	if all := asJSON(record); strings.Contains(all, "481511") || strings.Contains(all, invitationToken) {
		t.Errorf("a secret is in %s", all)
	}
}

func TestOneTimeCodes(t *testing.T) {
	t.Parallel()
	const secret = "JBSWY3DPEHPK3PXP"
	for given, fails := range map[string]string{
		secret: "", "jbsw y3dp ehpk 3pxp": "", "otpauth://totp/Shop:ana?secret=" + secret: "",
		"KRSXG5CTMVRXEZLU": "Accepted", "not a secret, 189!": "secret",
	} {
		t.Run(given, func(t *testing.T) {
			t.Parallel()
			a := newApp(t, `<label>Code <input id="code"></label><button onclick="fetch('/verify?code=' + code.value).then(r => r.text()).then(say)">Verify</button>`)
			a.mux.HandleFunc("/verify", func(w http.ResponseWriter, r *http.Request) {
				fmt.Fprint(w, map[bool]string{true: "Accepted", false: "Refused"}[totp.Validate(r.FormValue("code"), secret)])
			})
			list := `Type the one-time code for ${KEY} into Code`
			if fails != "secret" {
				list += ` / Click Verify / Expect "Accepted" to be visible`
			}
			record := a.run(t, steps(t, list), runner.Options{Vars: map[string]string{"KEY": given}})
			if mustEnd(t, record, fails); strings.Contains(asJSON(record), given) {
				t.Errorf("the secret is in %s", asJSON(record))
			}
		})
	}
}

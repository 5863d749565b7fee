package demo

import (
	"crypto/rand"
	"strings"

	"github.com/pquerna/otp/totp"
)

// Mail is a message with one link.
type Mail struct{ To, Subject, Text, LinkText, Link string }

// ticket is what the token in a mailed link stands for.
type ticket struct {
	*world
	studio *studio
	Email  string
	// Key is the secret for a new colleague's authenticator.
	Key string
}

// mail sends a link that is good for one use.
func (v *visit) mail(m Mail, path string) {
	token := rand.Text()
	v.app.visitors.keep(token, &ticket{world: v.world, studio: v.Account.studio, Email: m.To, Key: rand.Text()[:16]})
	m.Link = "http://" + v.r.Host + path + "?token=" + token
	v.app.send(m)
}

// withTicket serves a mailed link, which may be opened in any browser.
func withTicket(handle func(*visit)) func(*visit) {
	return func(v *visit) {
		if v.Ticket == nil {
			notFound(v)
			return
		}
		handle(v)
	}
}

func confirm(v *visit) {
	if v.accounts[v.Ticket.Email] == nil {
		notFound(v)
		return
	}
	v.app.visitors.keep(v.Field("token"), nil)
	v.Ticket.studio.Confirmed = true
	v.redirect("/", "Your address is confirmed.")
}

func invite(v *visit) {
	switch email := strings.ToLower(v.Field("email")); {
	case !v.Account.Confirmed:
		v.refuse("team", "Confirm your own address first: we have sent you a link.")
	case !strings.Contains(email, "@") || v.accounts[email] != nil:
		v.refuse("team", "Enter the address of someone who has no account.")
	default:
		v.mail(Mail{To: email, Subject: "You are invited", Text: v.Account.Name + " invites you to Printshelf.", LinkText: "Join the studio"}, "/join")
		v.redirect("/team", "An invitation is on its way to "+email+".")
	}
}

func join(v *visit) {
	switch password := v.r.FormValue("password"); {
	case v.accounts[v.Ticket.Email] != nil:
		v.refuse("join", "There is already an account with that email.")
	case len(password) < minPasswordLength:
		v.refuse("join", "Use at least 8 characters for the password.")
	default:
		v.app.visitors.keep(v.Field("token"), nil)
		v.accounts[v.Ticket.Email] = &account{studio: v.Ticket.studio, password: password, key: v.Ticket.Key}
		v.Ticket.studio.Colleagues = append(v.Ticket.studio.Colleagues, v.Ticket.Email)
		v.redirect("/signin", "Your account is ready.")
	}
}

func verify(v *visit) {
	if v.halfIn == nil || !totp.Validate(v.Field("code"), v.halfIn.key) {
		v.refuse("verify", "That is not the current code.")
		return
	}
	v.Account, v.halfIn = v.halfIn, nil
	v.redirect("/models", "Welcome back, "+v.Account.Name+".")
}

package generate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
)

// mostPages bounds the forms and questions that one action leads through.
const mostPages = 8

var (
	errPayment = errors.New("it asks for payment details, or would use stored ones")
	errPrivate = errors.New("its form is about passwords, settings, payments or the account")
	storedCard = regexp.MustCompile(`(?i)(ending( in| with)?|[•*x]{4}) ?\d{4}\b`)
	typedWord  = regexp.MustCompile(`(?i:type|enter) (?:in |the word )?["'“]?([A-Z]{3,})\b`)
)

// intent is what an action is meant to do, which decides what may be filled in on its way.
type intent int

const (
	creating intent = iota
	changing
	deleting
)

// carry sees an action through whatever its last step has brought up: a form, the next page of one, or a question.
func (d *draft) carry(ctx context.Context, to intent, noun string) error {
	for range mostPages {
		if err := d.unblocked(ctx); err != nil {
			return err
		}
		if d.Asks() {
			if err := d.answerDialog(ctx, to, noun); err != nil {
				return err
			}
			continue
		}
		if status := d.Tab().Arrival().Status; status >= http.StatusBadRequest && len(appmap.Forms(d.Page)) == 0 {
			return fmt.Errorf("the server answered %d", status)
		}
		went, err := d.goOn(ctx, to, noun)
		if err != nil || !went {
			return err
		}
	}
	return errors.New("it goes on for too many pages")
}

// unblocked returns an error if the guard has refused what the last steps sent.
func (d *draft) unblocked(ctx context.Context) error {
	if blocked := d.Blocked(ctx); len(blocked) > 0 {
		return fmt.Errorf("it would send %s", blocked[0])
	}
	return nil
}

// goOn takes the next step of an action, and reports whether there was one.
func (d *draft) goOn(ctx context.Context, to intent, noun string) (bool, error) {
	fresh, onward := d.fresh(), appmap.Onward.In(d.pressed)
	form := newForm(d.Page, fresh)
	if onward && (storedCard.MatchString(d.Page.Text().String()) || slices.ContainsFunc(appmap.Forms(d.Page), appmap.LiveForm.Pays)) {
		return false, errPayment
	}
	var forward *dom.Node
	if onward {
		forward = d.control(fresh, func(name string) bool { return appmap.Onward.In(name) || appmap.Finishing.In(name) })
	}
	switch {
	case to == deleting:
		return d.confirm(ctx, to, fresh)
	case forward != nil && (form == nil || !leadsOn(form)):
		return true, d.click(ctx, forward)
	case form == nil:
	case d.asksAgain(*form):
		return true, d.sendOn(ctx, *form, noun)
	case to == creating && d.isStillToWrite(*form):
		return true, d.sendForm(ctx, *form, to, noun)
	case onward && leadsOn(form), to == creating && (len(d.typed) == 0 || d.write < 0 && form.Kind == appmap.Create), to == changing && !d.sent && len(d.typed) == 0 && form.Kind != appmap.Create:
		return true, d.sendForm(ctx, *form, to, noun)
	}
	if went, err := d.confirm(ctx, to, fresh); went || err != nil || to != changing || d.write >= 0 {
		return went, err
	}
	return d.pickOffered(ctx, fresh)
}

// asksAgain recognises a dialog that a Save has opened in place of saving, mostly for a word on what was changed.
func (d *draft) asksAgain(form appmap.LiveForm) bool {
	verb, _, _ := strings.Cut(strings.ToLower(d.pressed), " ")
	return form.Node.IsDialog() && d.previous.Modal() == nil && len(d.typed) > 0 && appmap.Saving.In(verb) &&
		form.Kind != appmap.Sensitive && form.Submit != nil && strings.HasPrefix(strings.ToLower(form.Submit.Name()), verb)
}

// isStillToWrite recognises the editor of a record for which the last form took only a name, as a wiki's does.
func (d *draft) isStillToWrite(form appmap.LiveForm) bool {
	return len(d.typed) == 1 && d.previous.URL != d.Page.URL && appmap.Editing.In(appmap.Local(d.Page.URL, d.Page.URL)) && form.IsDocument() && form.Kind != appmap.Sensitive
}

// sendOn sends a form whose own texts are not what the test is about.
func (d *draft) sendOn(ctx context.Context, form appmap.LiveForm, noun string) error {
	typed := d.typed
	defer func() { d.typed = typed }()
	return d.sendForm(ctx, form, changing, noun)
}

// pickOffered takes the first item of a menu that a command has opened, as "Move to" does.
func (d *draft) pickOffered(ctx context.Context, fresh func(*dom.Node) bool) (bool, error) {
	for _, n := range appmap.Controls(appmap.Front(d.Page)) {
		name := n.Name()
		unfit := appmap.Declining.In(name) || appmap.Deleting.In(name) || appmap.Private.In(name) || appmap.SaysCreate(name) || appmap.MadeByATest(d.Generalize(name))
		if fresh(n) && appmap.IsMenuItem(n) && !n.IsDisabled() && n.Selectedness() != dom.True && !unfit {
			return true, d.click(ctx, n)
		}
	}
	return false, nil
}

func leadsOn(form *appmap.LiveForm) bool {
	return form.Submit != nil && (appmap.Onward.In(form.Submit.Name()) || appmap.Finishing.In(form.Submit.Name()))
}

// fresh tells what the last step has brought up. On another page that is everything but the site's own frame.
func (d *draft) fresh() func(*dom.Node) bool {
	if !appmap.SamePath(d.previous.URL, d.Page.URL) {
		return func(n *dom.Node) bool { return !appmap.Aside(n) }
	}
	return appmap.Fresh(d.previous)
}

// newForm returns the largest form that has just come up, or nil.
func newForm(page *dom.Snapshot, fresh func(*dom.Node) bool) (best *appmap.LiveForm) {
	for _, form := range appmap.Forms(page) {
		if form.Kind != appmap.Search && slices.ContainsFunc(form.Fields, fresh) && (best == nil || len(form.Fields) > len(best.Fields)) {
			best = &form
		}
	}
	return best
}

// control returns the plainest button that has just come up and whose name fits, or else such a link, or nil.
func (d *draft) control(fresh func(*dom.Node) bool, fits func(name string) bool) (best *dom.Node) {
	cost := func(n *dom.Node) int { return len(n.Name()) + min(len(n.Href()), 1)*100 }
	for _, n := range appmap.Controls(appmap.Front(d.Page)) {
		name := n.Name()
		leadsBack := n.Href() != "" && (d.app.hasPage(n.Href()) || appmap.SamePath(n.Href(), d.Page.URL) && appmap.Paging.In(name))
		if fits(name) && !n.Disabled && !leadsBack && !appmap.Declining.In(name) && !appmap.Private.In(name) && len(strings.Fields(name)) <= 7 &&
			fresh(n) && d.own.Holds(n, fresh) && (best == nil || cost(n) < cost(best)) {
			best = n
		}
	}
	return best
}

func (d *draft) answerDialog(ctx context.Context, to intent, noun string) error {
	dialog, _ := d.Context().Dialog()
	switch {
	case dialog.Kind != "prompt":
		return d.do(ctx, "Accept the dialog")
	case to == deleting:
		return d.do(ctx, "Answer the prompt with "+d.quote(d.proofOfIntent([]string{dialog.Message})))
	}
	d.typed = []string{d.newMark(to, noun)}
	return d.do(ctx, `Answer the prompt with "`+d.typed[0]+`"`)
}

// confirm answers the question that an action has raised, and reports whether there was one.
func (d *draft) confirm(ctx context.Context, to intent, fresh func(*dom.Node) bool) (bool, error) {
	front := appmap.Front(d.Page)
	lines := front.TextWhere(fresh).Lines()
	asks := slices.ContainsFunc(lines, func(line string) bool { return appmap.Asking.In(line) || strings.HasSuffix(line, "?") })
	// Once something is written, only a modal can still be a question: on a list, the next Delete is another record's.
	inPlace := appmap.SamePath(d.previous.URL, d.Page.URL) && d.previous.SameDocument(d.Page)
	// A question may be fetched by a POST. Then the record is still there behind it.
	fetched := to == deleting && inPlace && front.IsDialog() && d.previous.Modal() == nil && d.shows(d.own.Mark)
	if d.sent && !fetched && (!asks || !front.IsDialog() || to == deleting) || !inPlace && !asks && (d.write >= 0 && !d.own.Shows(d.Page) || to == creating) {
		return false, nil
	}
	if text := strings.Join(lines, "\n"); to == deleting && !strings.Contains(text, d.own.Mark) && front.IsDialog() && d.app.namesOlder(dom.NewText(text)) {
		return false, errors.New("its question names a record that was there before")
	}
	verb, _, _ := strings.Cut(strings.ToLower(d.pressed), " ")
	answers := func(name string) bool {
		return (to == deleting || !appmap.Deleting.In(name) || appmap.Deleting.In(verb)) && (appmap.Confirming.In(name) || verb != "" && !d.sent && strings.HasPrefix(strings.ToLower(name), verb))
	}
	opened := d.previous
	if form := newForm(d.Page, fresh); form != nil && to == deleting && (asks || front.IsDialog()) {
		if err := d.proveIntent(ctx, *form, lines); err != nil {
			return false, err
		}
		d.previous = opened
	}
	if button := d.control(d.fresh(), answers); button != nil {
		return true, d.click(ctx, button)
	}
	return false, nil
}

// proveIntent fills in what a question wants before it lets something be deleted.
func (d *draft) proveIntent(ctx context.Context, form appmap.LiveForm, lines []string) (err error) {
	for _, was := range form.Fields {
		switch field := d.Page.Successor(was); {
		case field == nil || err != nil:
		case field.Secret || field.InputType() == "password":
			return errPrivate
		case appmap.TakesText(field) && field.Value == "":
			err = d.use(ctx, "Type "+d.quote(d.proofOfIntent(lines))+" into", field, match.Fill)
		case field.Checked == dom.False && field.Role == "checkbox" && (field.Required || appmap.Asking.In(field.Name())):
			err = d.use(ctx, "Check", field, match.Toggle)
		}
	}
	return err
}

// proofOfIntent returns the word that a question spells out, or else the record's name.
func (d *draft) proofOfIntent(lines []string) string {
	word := ""
	if found := typedWord.FindStringSubmatch(strings.Join(lines, " ")); found != nil {
		word = found[1]
	}
	// The name may have grown by what the test has typed into other fields.
	name := regexp.MustCompile(regexp.QuoteMeta(d.own.Mark) + `( \pL+ ` + d.Unique() + `)*`).FindString(strings.Join(lines, "\n"))
	return cmp.Or(word, name, d.own.Mark)
}

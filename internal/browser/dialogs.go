package browser

import (
	"github.com/chromedp/cdproto/page"

	"github.com/plainstep/plainstep/internal/devtools"
)

// Dialog is a native alert, confirm, prompt or leave-page question.
type Dialog struct {
	// Kind is "alert", "confirm", "prompt" or "beforeunload".
	Kind    string
	Message string
	// Suggested is the answer that a prompt offers.
	Suggested string
}

// AcceptedByDefault reports what happens when no step answers: a leave-page question is accepted, the rest dismissed.
func (d Dialog) AcceptedByDefault() bool { return d.Kind == "beforeunload" }

type openDialog struct {
	Dialog
	tab     *Tab
	session *devtools.Session
}

func (c *Context) watchDialogs(a *attachment) {
	on(c, a.session, page.JavascriptDialogOpening, func(e *page.EventJavascriptDialogOpening) {
		c.answerByDefault() // Only one dialog is held at a time.
		c.dialog = &openDialog{Dialog{string(e.Type), e.Message, e.DefaultPrompt}, a.tab, a.session}
		if c.person != nil {
			c.person.asked = c.dialog.Dialog
		} else if !c.holdDialogs {
			c.answerByDefault()
		}
	})
}

// HoldDialogs says whether dialogs stay open for AnswerDialog. Otherwise each gets its default answer at once, one
// that is open now included, and is noted in the journal.
func (c *Context) HoldDialogs(hold bool) {
	c.update(func() {
		if c.holdDialogs = hold; !hold {
			c.answerByDefault()
		}
	})
}

// Dialog returns the dialog that is being held open.
func (c *Context) Dialog() (dialog Dialog, open bool) {
	c.peek(func() {
		if open = c.dialog != nil; open {
			dialog = c.dialog.Dialog
		}
	})
	return dialog, open
}

// AnswerDialog accepts or dismisses the open dialog. The text is a prompt's answer.
func (c *Context) AnswerDialog(accept bool, text string) {
	c.update(func() {
		c.noteInput()
		c.answer(accept, text)
	})
}

func (c *Context) answerByDefault() {
	if d := c.dialog; d != nil && c.person == nil {
		c.journal.addDialog(d.Dialog)
		c.answer(d.AcceptedByDefault(), "")
	}
}

func (c *Context) answer(accept bool, text string) {
	d := c.dialog
	if d == nil {
		return
	}
	c.dialog = nil
	if d.Kind == "beforeunload" && !accept {
		d.tab.main.navigation = nil
	} else if d.Kind == "beforeunload" && d.tab.main.navigation == nil {
		d.tab.main.navigation = presumeNavigation("")
	}
	devtools.Send(d.session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: accept, PromptText: text})
}

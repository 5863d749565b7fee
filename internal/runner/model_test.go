package runner_test

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/llm"
	"github.com/plainstep/plainstep/internal/resolve"
	"github.com/plainstep/plainstep/internal/runner"
)

// scriptedModel answers with the number of the listed element that holds pick, or else with answer.
type scriptedModel struct {
	pick, answer string
	prompts      []string
}

func (*scriptedModel) Name() string { return "scripted" }

func (m *scriptedModel) Complete(_ context.Context, prompt llm.Prompt) (llm.Reply, error) {
	m.prompts = append(m.prompts, prompt.User)
	if found := regexp.MustCompile(`(?m)^(\d+)\. .*` + regexp.QuoteMeta(m.pick)).FindStringSubmatch(prompt.User); m.pick != "" && found != nil {
		return llm.Reply{Text: found[1]}, nil
	}
	if m.answer == "" {
		return llm.Reply{}, errors.New("the server is down")
	}
	return llm.Reply{Text: m.answer}, nil
}

func (m *scriptedModel) options(mode resolve.Mode) runner.Options {
	return runner.Options{Resolve: resolve.Options{Mode: mode, Adviser: llm.NewAdviser(m, nil)}}
}

func TestAModelIsAskedOnceAndRemembered(t *testing.T) {
	l := newLocked(t, `<label>Password <input type=password oninput="say(this.value)"></label>`+button(``, "Brew", "brew")+button(``, "Descale", "descale"),
		`Type "hunter-two" into Password / Click the thing that makes coffee`)
	model := &scriptedModel{pick: "Brew"}
	first := l.run(t, model.options(resolve.Auto))
	mustPass(t, first)
	second := l.run(t, model.options(resolve.Auto))
	mustPass(t, second)
	mustPass(t, l.run(t, runner.Options{}))
	if len(model.prompts) != 1 || strings.Contains(model.prompts[0], "hunter") || l.happened() != "brew, brew, brew" {
		t.Errorf("prompts: %q", model.prompts)
	}
	if last(first).ResolvedBy != "model" || last(first).Model != "scripted" || last(second).ResolvedBy != "lock" || first.Steps[0].Model != "" {
		t.Errorf("%s then %s", asJSON(first.Steps), asJSON(second.Steps))
	}
}

func TestAModelIsNotAskedAgainWhenItsChoiceHasChanged(t *testing.T) {
	t.Parallel()
	help := button(``, "Help", "help")
	for name, c := range map[string]struct{ after, by, did, fails string }{
		"the same":            {after: `<h2>Kitchen</h2>` + button(`id=go`, "Brew", "brew") + help, by: "lock", did: "brew"},
		"under a new heading": {after: `<h2>Machine</h2>` + button(`id=go`, "Brew", "brew") + help, by: "lock", did: "brew"},
		"renamed":             {after: `<h2>Kitchen</h2>` + button(`id=go`, "Pour", "brew") + help, by: "heal", did: "brew"},
		"doing another thing": {after: `<h2>Kitchen</h2><button id=go onclick="fetch('/descale', {method: 'POST'})">Pour</button>` + help, fails: "does something else"},
		"gone":                {after: `<h2>Kitchen</h2>` + help, fails: `the step meant button "Brew"`},
	} {
		for _, mode := range []resolve.Mode{resolve.Auto, resolve.ModelFirst} {
			t.Run(name+"/"+string(mode), func(t *testing.T) {
				t.Parallel()
				l := newLocked(t, `<h2>Kitchen</h2>`+button(`id=go`, "Brew", "brew")+help, `Click the thing that makes coffee`)
				model := &scriptedModel{answer: "1"}
				mustPass(t, l.run(t, model.options(mode)))
				l.happened()
				l.show("/app", c.after)
				record := l.run(t, model.options(mode))
				if c.fails != "" {
					mustFail(t, record, c.fails)
				} else if mustPass(t, record); last(record).ResolvedBy != c.by {
					t.Errorf("it was resolved by %s", last(record).ResolvedBy)
				}
				if did := l.happened(); did != c.did || len(model.prompts) != 1 {
					t.Errorf("the page did %q, after %d prompts", did, len(model.prompts))
				}
			})
		}
	}
}

func TestAModelIsOnlyAnAdviser(t *testing.T) {
	t.Parallel()
	page := button(``, "Unsubscribe", "unsubscribe") + button(``, "Order 21", "order") + button(``, "Remove", "a") + button(``, "Remove", "b") + button(``, "Save", "save")
	for name, c := range map[string]struct {
		model             scriptedModel
		mode              resolve.Mode
		steps, did, fails string
	}{
		"an opposite":              {model: scriptedModel{pick: "Unsubscribe"}, steps: `Click Subscribe`, fails: "means something else"},
		"another number":           {model: scriptedModel{pick: "Order 21"}, steps: `Click Order 12`, fails: "means something else"},
		"another action":           {model: scriptedModel{pick: "Save"}, steps: `Click the print button`, fails: "another object or action"},
		"a clause that runs on":    {model: scriptedModel{pick: "Save"}, steps: `Click Save and the receipt opens`, fails: "could not find"},
		"a clause with no subject": {model: scriptedModel{pick: "Save"}, steps: `Click Save and nothing happens`, fails: "could not find"},
		"a name with an and":       {model: scriptedModel{pick: "Save"}, steps: `Click the zap and zing button`, did: "save"},
		"a quoted name":            {model: scriptedModel{pick: "Save"}, steps: `Click "Store"`, fails: "could not find"},
		"a tie":                    {model: scriptedModel{pick: "Remove"}, mode: resolve.ModelFirst, steps: `Click Remove`, fails: "2 elements match"},
		"one of two namesakes":     {model: scriptedModel{pick: "Remove"}, steps: `Click the zapper`, fails: "namesakes"},
		"a number off the list":    {model: scriptedModel{answer: "99"}, steps: `Click the zapper`, fails: "not a number of the list"},
		"against an exact name":    {model: scriptedModel{pick: "Order 21"}, mode: resolve.ModelFirst, steps: `Click Save`, did: "save"},
		"a failure, asked first":   {mode: resolve.ModelFirst, steps: `Click Save`, did: "save"},
		"none, asked first":        {model: scriptedModel{answer: "none"}, mode: resolve.ModelFirst, steps: `Click Save`, did: "save"},
		"whether it is there":      {model: scriptedModel{pick: "Save"}, steps: `Expect the zapper button to be visible`, fails: "could not find"},
		"a state that all have":    {model: scriptedModel{pick: "Save"}, steps: `Expect the zapper to be enabled`, fails: "could not find"},
		"a text that it lacks":     {model: scriptedModel{pick: "Save"}, steps: `Expect the zapper not to contain "Zap"`, fails: "zapper"},
		"a text that it has":       {model: scriptedModel{pick: "Save"}, steps: `Expect the zapper to have text "Save"`},
		"told never to be called":  {model: scriptedModel{pick: "Save"}, mode: resolve.TextOnly, steps: `Click the zapper`, fails: "could not find"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLocked(t, page, c.steps)
			if record := l.run(t, c.model.options(c.mode)); c.fails != "" {
				mustFail(t, record, c.fails)
			} else {
				mustPass(t, record)
			}
			if did := l.happened(); did != c.did {
				t.Errorf("the page did %q", did)
			}
		})
	}
}

const signInPage = `<h1>Cart</h1><label>Password <input id=p type=password></label><button onclick="did(p.value);say('Shipping address')">Enter</button>`

func TestAFreeFormStepIsTranslatedOnceAndReplayed(t *testing.T) {
	l := newLocked(t, signInPage, `Authenticate using the password "hunter-two"`)
	model := &scriptedModel{answer: `{"steps": ["Type \"${SECRET_1}\" into Password", "Click the Enter button"]}`}
	record := l.run(t, model.options(resolve.Auto))
	mustPass(t, record)
	mustPass(t, l.run(t, runner.Options{Frozen: true}))
	if len(model.prompts) != 1 || l.happened() != "hunter-two, hunter-two" || len(record.Steps) != 2 || last(record).Model != "scripted" {
		t.Errorf("%d prompts, and %s", len(model.prompts), asJSON(record.Steps))
	}
	if everything := model.prompts[0] + l.file() + asJSON(record); strings.Contains(everything, "hunter") {
		t.Errorf("the secret is in %s", everything)
	}
}

func TestAPasswordThatNoWordAnnouncesIsKeptFromTheModel(t *testing.T) {
	l := newLocked(t, signInPage, `Get in as ana using Tr0ub4dor9`)
	model := &scriptedModel{answer: `{"steps": ["Type \"${SECRET_1}\" into Password", "Click the Enter button"]}`}
	record := l.run(t, model.options(resolve.Auto))
	mustPass(t, record)
	if everything := model.prompts[0] + l.file() + asJSON(record); strings.Contains(everything, "Tr0ub") || l.happened() != "Tr0ub4dor9" {
		t.Errorf("the secret was not typed, or is in %s", everything)
	}
}

func TestATranslationCannotPassAnExpectationForNothing(t *testing.T) {
	t.Parallel()
	for answer, fails := range map[string]string{
		`["Expect the page to show \"Shipping address\""]`: "",
		`["Expect the page to show \"Shipping options\""]`: "does not show",
		`null`:                                 "no list of steps",
		`[]`:                                   "no way",
		`["Expect the page to show \"Cart\""]`: `such as "shipping"`,
		`["Expect the page not to show \"Shipping is broken\""]`: "the opposite",
		`["Click the Enter button"]`:                             "is not a check",
		`["Expect the page to show \"Shipping ${HOME}\""]`:       "reads a variable",
		"[\"Run the script `say('Shipping')`\"]":                 "not a kind of step",
	} {
		t.Run(answer, func(t *testing.T) {
			t.Parallel()
			model := &scriptedModel{answer: `{"steps": ` + answer + `}`}
			record := newLocked(t, signInPage, `Click the Enter button / The shipping form appears`).run(t, model.options(resolve.Auto))
			if fails == "" {
				mustPass(t, record)
			} else {
				mustFail(t, record, fails)
			}
		})
	}
}

func TestATranslatedAbsenceIsOfSomethingThatWasThere(t *testing.T) {
	t.Parallel()
	for page, fails := range map[string]string{`<p id=p>Free shipping</p>`: "", `<p id=p>Sale</p>`: "was not there before"} {
		model := &scriptedModel{answer: `{"steps": ["Expect the page not to show \"Free shipping\""]}`}
		record := newLocked(t, `<h1>Cart</h1>`+page+`<button onclick="p.remove()">Dismiss</button>`, `Click Dismiss / The free shipping ought to have vanished`).run(t, model.options(resolve.Auto))
		if fails != "" {
			mustFail(t, record, fails)
		} else if mustPass(t, record); last(record).From == "" {
			t.Error("the sentence was not translated")
		}
	}
}

func TestATranslatedTextIsNotCutOutOfItsDenial(t *testing.T) {
	t.Parallel()
	for line, fails := range map[string]string{"Your message sent. No reply yet": "", "No message sent": "only in", "A message sent: false": "only in"} {
		model := &scriptedModel{answer: `{"steps": ["Expect the page to show \"message sent\""]}`}
		if record := newLocked(t, `<h1>Mail</h1><p>`+line, `The message was sent`).run(t, model.options(resolve.Auto)); fails != "" {
			mustFail(t, record, fails)
		} else {
			mustPass(t, record)
		}
	}
}

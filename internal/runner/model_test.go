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

func TestAModelIsOnlyAnAdviser(t *testing.T) {
	t.Parallel()
	page := button(``, "Unsubscribe", "unsubscribe") + button(``, "Order 21", "order") + button(``, "Remove", "a") + button(``, "Remove", "b") + button(``, "Save", "save")
	for name, c := range map[string]struct {
		model             scriptedModel
		mode              resolve.Mode
		steps, did, fails string
	}{
		"an opposite":             {model: scriptedModel{pick: "Unsubscribe"}, steps: `Click Subscribe`, fails: "means something else"},
		"another number":          {model: scriptedModel{pick: "Order 21"}, steps: `Click Order 12`, fails: "means something else"},
		"a quoted name":           {model: scriptedModel{pick: "Save"}, steps: `Click "Store"`, fails: "could not find"},
		"a tie":                   {model: scriptedModel{pick: "Remove"}, mode: resolve.ModelFirst, steps: `Click Remove`, fails: "2 elements match"},
		"one of two namesakes":    {model: scriptedModel{pick: "Remove"}, steps: `Click the zapper`, fails: "namesakes"},
		"a number off the list":   {model: scriptedModel{answer: "99"}, steps: `Click the zapper`, fails: "not a number of the list"},
		"against an exact name":   {model: scriptedModel{pick: "Order 21"}, mode: resolve.ModelFirst, steps: `Click Save`, did: "save"},
		"a failure, asked first":  {mode: resolve.ModelFirst, steps: `Click Save`, did: "save"},
		"none, asked first":       {model: scriptedModel{answer: "none"}, mode: resolve.ModelFirst, steps: `Click Save`, did: "save"},
		"told never to be called": {model: scriptedModel{pick: "Save"}, mode: resolve.TextOnly, steps: `Click the zapper`, fails: "could not find"},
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

func TestATranslationCannotPassAnExpectationForNothing(t *testing.T) {
	t.Parallel()
	for answer, fails := range map[string]string{
		`["Expect the page to show \"Shipping address\""]`: "",
		`["Expect the page to show \"Shipping options\""]`: "does not show",
		`[]`:                                   "no way",
		`["Expect the page to show \"Cart\""]`: "about something else",
		`["Expect the page not to show \"Shipping is broken\""]`: "could not fail",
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

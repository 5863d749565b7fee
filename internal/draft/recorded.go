package draft

import (
	"strings"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/visit"
)

// Context returns the browser's context, for one who follows what a person does in it.
func (d *Draft) Context() *browser.Context { return d.live.Context() }

// Tab returns the tab that the last step has used.
func (d *Draft) Tab() *browser.Tab { return d.live.Tab() }

// GoTo returns the step that opens an address.
func (d *Draft) GoTo(address string) string {
	d.live.LearnSecrets(address)
	return visit.GoTo(address, d.address)
}

// Rewrite replaces all but the opening lines by steps that a person has done on the page itself.
func (d *Draft) Rewrite(sentences []string) {
	d.lines = d.lines[:d.opening]
	for _, sentence := range sentences {
		steps, _ := step.Parse(sentence) // Saving tells of one that is not understood.
		d.keep(sentence, steps)
	}
}

// NameSecret makes what a person has typed into a field a secret, and returns its variable.
func (d *Draft) NameSecret(value, field string) string {
	d.live.AddSecret(value)
	return d.name(strings.TrimSpace(value), field)
}

// Secrets returns the values of the draft's variables, by their names.
func (d *Draft) Secrets() map[string]string {
	values := map[string]string{}
	for value, name := range d.variables {
		values[name] = value
	}
	return values
}

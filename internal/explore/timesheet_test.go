package explore_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/explore"
)

// Every page has the site's name for its first heading, and the form's first text field takes only a number.
const timesheetPage = `<h1>Timesheet</h1><nav><a href="/">Home</a> <a href="/entries">Entries</a> <a href="/help">Help</a> <a href="/team">Team</a> <a href="/news">News</a></nav><main id=view></main>
<script>
const send = async fact => { await fetch('/facts', {method: 'POST', body: JSON.stringify(fact)}); load() };
function add(form) {
	if (/\D/.test(form.ticket.value)) said.textContent = 'Ticket is invalid'; else send({text: form.remark.value});
	return false;
}
async function load() {
	if (location.pathname != '/entries') return view.innerHTML = '<p>All about ' + location.pathname;
	const facts = [{text: 'Paint the fence'}, {text: 'Mend the gate'}, ...await (await fetch('/facts')).json()];
	view.innerHTML = '<form onsubmit="return add(this)"><div><label>Ticket <input name=ticket></label><p id=said class=error></p></div><div><label>Remark <input name=remark></label></div><button>Add entry</button></form><table>' +
		facts.map((fact, id) => 'gone' in fact || facts.some(other => other.gone == id) ? '' : '<tr><td>' + fact.text + '<td><button onclick="send({gone: ' + id + '})">Delete</button>').join('') + '</table>';
}
load();
</script>`

func TestAFieldThatRefusesNamesGivesWayAndTheSitesNameAnchorsNothing(t *testing.T) {
	t.Parallel()
	url, mux := browsertest.Serve(t, timesheetPage)
	mux.Handle("/{page}", browsertest.Page(timesheetPage))
	keepFacts(mux)
	tests := must(explorer(t, explore.Setup{URL: url, Write: true}).All(t.Context(), "", explore.GenerateOptions{Categories: []string{"happy_path"}})).Tests
	mustHave(t, tests, "Create an entry", "Delete an entry")
	for _, test := range tests.Tests {
		if text := fmt.Sprint(test.Steps, test.ExpectedOutcomes); test.Name == "Delete an entry" && (strings.Contains(text, "Ticket") || !strings.Contains(text, `URL to contain "/entries"`)) {
			t.Error(text)
		}
	}
}

package web

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/store"
)

func (d dashboard) latestRun() runAnswer {
	return d.run(200, "GET /api/runs/"+must(d.queue.Store.Runs(d.t.Context(), store.Filter{Limit: 1}))[0].ID, "")
}

func (p person) imports(text string) {
	p.t.Helper()
	file := filepath.Join(p.t.TempDir(), "mine.md")
	check(os.WriteFile(file, []byte(text), 0o600))
	p.does(`Attach "` + filepath.ToSlash(file) + `" to the Import button`)
}

func TestBackBringsTheFormAsItWasLeft(t *testing.T) {
	p := serve(t).visit("/new")
	p.does(`
		Type "http://app.test" into Target URL
		Select "Contact form" from Template
		Tick "Chaos mode"
		Click Start run
		Expect the page to show "Waiting for a worker"
		Go back
		Expect "Step 1 target" to have value "/contact"
		Expect "Step 2 action" to have "Type" selected
		Expect Template to have "Contact form" selected
		Expect the Name field to have value "Contact form"
		Expect "Chaos mode" to be checked`)
	p.writes("Go to /mine")
	p.does(`
		Click Start run
		Expect the page to show "Waiting for a worker"
		Go back
		Expect "Steps as text" to have value "Go to /mine"
		Expect Target URL to have value "http://app.test"`)
}

func TestAFileIsRunAtItsOwnAddress(t *testing.T) {
	d := serve(t)
	d.start("http://prefilled.test", "Go to /")
	p := d.visit("/new")
	p.imports("---\nurl:\n  http://imported.test\nlocale: de\n---\n1. Go to /\n")
	p.finds(`one('[name=url]').value == 'http://imported.test' && one('#text').checkVisibility()`)
	// The run is started before the editor has heard of the new address.
	check(p.runs(`one('#text').value = '---\nurl: http://pasted.test\n---\n1. Go to /'; one('#text').dispatchEvent(new Event('input')); one('aside .primary').click()`))
	p.finds(`one('#run')`)
	if run := d.latestRun(); run.URL != "http://pasted.test" {
		t.Errorf("it is run at %s", run.URL)
	}
	p.does(`
		Go back
		Expect Target URL to have value "http://pasted.test"
		Expect Target URL to be read-only
		Click Export
		Expect the download to contain "url: http://pasted.test"`)
	if run := d.run(200, "GET /api/runs/"+d.start("http://given.test", "---\nurl: http://own.test\n---\nGo to /").ID, ""); run.URL != "http://given.test" || strings.Contains(run.Steps, "own.test") {
		t.Errorf("an address given to the API is not the only one of %+v", run.Plan)
	}
}

func TestALineThatWouldNotRunIsMarked(t *testing.T) {
	p := serve(t).visit("/new")
	p.does(`Type "http://app.test" into Target URL`)
	p.writes("1. Go to /\n\nThe basket is empty.")
	p.does(`
		Click Start run
		Expect the page to show "Line 3: This line is outside the list"`)
	p.finds(`one('#marks mark').textContent == 'The basket is empty.'`)
	p.writes("# Shop\n\n1. Go to /\n\nPoke the basket.")
	p.does(`Expect the page to show "Line 5 is outside it, and will not run"`)
	p.finds(`one('#marks .comment').textContent == 'Poke the basket.'`)
	p.writes("1. Go to /\n\n> The basket is empty.")
	p.does(`Expect the page to show "Every step is understood"`)
	p.finds(`!one('#marks mark')`)
}

func TestNoStepIsLostWithoutAQuestionOrAnUndo(t *testing.T) {
	p := serve(t).visit("/new")
	p.does(`Double-click "Remove step 2"`)
	p.finds(`one('#rows').children.length == 3`)
	p.does(`
		Type "http://later.test" into Target URL
		Click "Undo removing step 2"
		Expect Target URL to have value "http://later.test"
		Expect "Step 2 target" to have value "the first heading"`)
	p.imports("1. Go to /imported\n")
	p.does(`
		Expect "Step 1 target" to have value "/imported"
		Run the script "setTimeout(() => { template.value = 'search'; template.dispatchEvent(new Event('change')) })"
		Dismiss the dialog
		Expect Template to have "None" selected
		Expect "Step 1 target" to have value "/imported"
		Select "Search" from Template
		Accept the dialog
		Expect "Step 1 target" to have value "/signin"
		Type "Mine" into Name
		Click "Undo choosing the template"
		Expect Name to have value "Mine"
		Expect "Step 1 target" to have value "/imported"
		Expect Template to have "None" selected`)
}

func TestTheEditorOpensWithTheLinesThatARunNames(t *testing.T) {
	d := serve(t)
	d.visit("/tests/" + d.save("Gaps", "http://app.test", "Go to /\n\nClick Buy") + "/edit").finds(`one('#text').checkVisibility() && one('#text').value.split('\n')[2] == 'Click Buy'`)
	d.visit("/tests/" + d.save("None", "http://app.test", "Go to /\nClick Buy\n\n") + "/edit").does(`Expect "Step 2 target" to have value "Buy"`)
}

func TestAWrongKeyStaysWrongThroughText(t *testing.T) {
	serve(t).visit("/new").does(`
		Select "Press key" from "Step 2 action"
		Type "Entr" into "Step 2 target"
		Expect the page to show "is not a key"
		Click the Text button
		Expect the page to show 'Line 2: "Entr" is not a key'
		Click the Rows button
		Expect "Step 2 action" to have "Press key" selected
		Expect the page to show "1 mistake to put right"
		Type "Enter" into "Step 2 target"
		Expect the page to show "Every step is understood"`)
}

func TestTheEditorKeepsPasswordsInSecrets(t *testing.T) {
	d := serve(t)
	app, _ := browsertest.Serve(t, `<label>Password <input type=password></label>`)
	p := d.visit("/new?template=sign-in")
	p.does(`
		Expect the page to show "There is no secret"
		Type "first-words" into "Value of PASSWORD"
		Click "Store secret"
		Expect the page to show "Every step is understood"
		Type "` + app + `" into Target URL`)
	p.writes(`Type "other-words" into Pasword`)
	p.does(`Click "Keep it as a secret"`)
	p.finds(`one('#text').value == 'Type ${PASSWORD_2} into Pasword' && !one('#offers li')`)
	if first, second := must(d.queue.Vault.Get(t.Context(), "PASSWORD")), must(d.queue.Vault.Get(t.Context(), "PASSWORD_2")); first != "first-words" || second != "other-words" {
		t.Errorf("the secrets are %q and %q", first, second)
	}
}

func TestASecondSaveDoesNotUndoTheFirst(t *testing.T) {
	d := serve(t)
	id := d.save("Old name", "http://app.test", "Go to /")
	first, second := d.visit("/tests/"+id+"/edit"), d.visit("/tests/"+id+"/edit")
	first.does(`
		Type "New name" into the Name field
		Select "Custom…" from Schedule
		Click Save changes
		Expect the page to show "The custom schedule is empty"
		Type "30 7 29 2 * europe/lisbon" into Cron expression
		Expect the page to show "On day 29 of the month in February at 07:30 Europe/Lisbon"
		Click Save changes
		Expect the heading "New name" to be visible`)
	first.finds(`/^\w{3}, Feb 29, \d{4}, \d+:30/.test(one('.coming time').textContent)`)
	second.does(`
		Type "/other" into "Step 1 target"
		Click Save changes
		Expect the page to show "The two differ in: name, schedule, steps"`)
	if test := must(d.queue.Store.Test(t.Context(), id)); test.Name != "New name" || test.Schedule == "" || test.Steps != "Go to /" {
		t.Errorf("the test is %+v", test)
	}
}

func TestSettingsNameTheCauseAndAskFirst(t *testing.T) {
	d := serve(t)
	d.ask(204, "PUT /api/secrets/WORDS", `{"value": "first-words"}`)
	id := d.run(201, "POST /api/tests", `{"url": "http://app.test", "steps": "Type ${WORDS} into Name", "schedule": "0 6 * * *"}`).ID
	p := d.visit("/settings")
	p.does(`
		Type " " into Name
		Type "second-words" into Value
		Click Store secret
		Expect the page to show "Give the secret a name"
		Type " " into Webhook URL
		Click Set webhook
		Expect the page to show "Give the address that the webhook is to call"
		Type "WORDS" into Name
		Click Store secret
		Dismiss the dialog
		Expect the page to show "That was not saved"`)
	before := must(d.queue.Vault.Get(t.Context(), "WORDS"))
	p.does(`
		Click Store secret
		Accept the dialog
		Expect the page to show "The secret is stored"`)
	if after := must(d.queue.Vault.Get(t.Context(), "WORDS")); before != "first-words" || after != "second-words" {
		t.Errorf("the secret was %q, and is %q", before, after)
	}
	p.does(`
		Click "Delete WORDS"
		Accept the dialog
		Expect "Delete WORDS" to be gone
		Go to /tests/` + id + `/edit
		Select "Only when started" from Schedule
		Click Save changes
		Expect the page to show "Set a schedule"`)
}

func TestATypedAddressComesBackWhenTheFileLosesItsOwn(t *testing.T) {
	p := serve(t).visit("/new")
	p.does(`Type "http://typed.test" into "Target URL"`)
	p.writes("---\nurl: http://own.test\n---\n1. Go to /")
	p.finds(`one('[name=url]').value.startsWith('http://own.test')`)
	p.writes("1. Go to /")
	p.finds(`one('[name=url]').value == 'http://typed.test'`)
}

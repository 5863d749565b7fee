package dom_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/dom"
)

var chromium *browser.Browser

func TestMain(m *testing.M) { browsertest.Main(m, &chromium) }

func byID(t *testing.T, s *dom.Snapshot, id string) *dom.Node {
	t.Helper()
	at := slices.IndexFunc(s.Nodes, func(n *dom.Node) bool { return n.Attr("id") == id })
	if at < 0 {
		t.Fatalf("no element #%s", id)
	}
	return s.Nodes[at]
}

func TestTextThatNobodyCanReadDoesNotCount(t *testing.T) {
	hidden := map[string]string{
		"undisplayed": `<p style="display:none">%</p>`,
		"invisible":   `<p style="visibility:hidden">%</p>`,
		"faded":       `<div style="opacity:0"><p>%</p></div>`,
		"inkless":     `<p style="color:transparent">%</p>`,
		"sizeless":    `<p style="font-size:0">%</p>`,
		"indented":    `<p style="text-indent:-9999px">%</p>`,
		"offleft":     `<p style="position:absolute;left:-9999px">%</p>`,
		"drawer":      `<p style="position:fixed;top:0;right:0;margin:0;transform:translateX(100%)">%</p>`,
		"spoken":      `<p style="position:absolute;width:1px;height:1px;overflow:hidden">%</p>`,
		"clipped":     `<p style="position:absolute;clip:rect(0,0,0,0)">%</p>`,
		"masked":      `<p style="clip-path:inset(50%)">%</p>`,
		"folded":      `<div style="max-height:0;overflow:hidden"><p>%</p></div>`,
		"shrunk":      `<p style="transform:scale(0)">%</p>`,
		"slide":       `<div style="width:100px;overflow:hidden"><p style="margin-left:100px">%</p></div>`,
		"cutoff":      `<p style="width:50px;height:18px;overflow:hidden">beginning middle %</p>`,
		"closed":      `<details><summary>More</summary>%</details>`,
		"unfound":     `<div hidden="until-found">%</div>`,
		"unchosen":    `<select><option>First<option>%</select>`,
		"typed":       `<input value="%"><textarea>%</textarea>`,
		"unslotted":   `<div><template shadowrootmode="open">Host</template>%</div>`,
		"framed":      `<iframe style="visibility:hidden" srcdoc="%"></iframe>`,
		"ligature":    `<i style="font-family:'Material Icons'">%</i>`,
	}
	shown := map[string]string{
		"scrolled":  `<div style="height:20px;overflow:auto"><p style="margin-top:900px">%</p></div>`,
		"escaped":   `<div style="height:0;overflow:hidden"><p style="position:fixed;top:50px">%</p></div>`,
		"revealed":  `<div style="visibility:hidden"><p style="visibility:visible">%</p></div>`,
		"generated": `<style>#g::after{content:"%"}</style><p id="g"></p>`,
		"drawn":     `<svg width="200" height="40"><text y="20">%</text></svg>`,
		"pressed":   `<input type="submit" value="%">`,
		"chosen":    `<select><option>First<option selected>%</select>`,
		"listed":    `<select multiple><option>First<option>%</select>`,
		"slotted":   `<div><template shadowrootmode="open"><p><slot></slot></p></template>%</div>`,
		"inner":     `<iframe srcdoc="%"></iframe>`,
		"gradient":  `<p style="color:transparent;background:red;background-clip:text">%</p>`,
		"far":       `<p style="margin-top:3000px">%</p>`,
	}
	var html strings.Builder
	for _, cases := range []map[string]string{hidden, shown} {
		for word, markup := range cases {
			html.WriteString("<div>" + strings.NewReplacer("%)", "%)", "%", word).Replace(markup) + "</div>")
		}
	}
	text := browsertest.Snapshot(t, chromium, html.String()).Text()
	for word := range hidden {
		if text.Contains(word) {
			t.Errorf("%s text counts", word)
		}
	}
	for word := range shown {
		if !text.Contains(word) {
			t.Errorf("%s text does not count", word)
		}
	}
}

func TestGapsFollowTheScreen(t *testing.T) {
	s := browsertest.Snapshot(t, chromium, `<p>Sa<b>ved</b></p><p style="display:flex"><span>$</span><span>5</span></p>
		<p>Inbox<span style="margin-left:8px">12</span></p><table cellspacing=0 cellpadding=0><tr><td>a<td>b</table>
		<p>one<br>two</p><p style="text-transform:uppercase">Sold out</p>`)
	want := []string{"Saved", "$5", "Inbox 12", "a b", "one", "two", "SOLD OUT"}
	if got := s.Text().Lines(); !slices.Equal(got, want) {
		t.Errorf("lines = %q, want %q", got, want)
	}
	if !s.Text().Contains("Sold out") || s.Text().Contains("sold out") {
		t.Error("only the letter case of the screen or the source should be found")
	}
}

func TestNamesTypesAndSelectors(t *testing.T) {
	s := browsertest.Snapshot(t, chromium, `<p><label>E-mail: * <input id="a"></label></p><p><input id="b" placeholder="Search"></p>
		<div><div>Nickname</div><input id="c"></div><button id="d" aria-label="Apply credentials">Authorize</button>
		<button id="e" title="Close">×</button><p><label>Size <select id="f"><option>Large</select></label></p>
		<fieldset id="g"><legend>Quality</legend><label><input type="radio" name="q">Low</label><label><input type="radio" name="q">High</label></fieldset>
		<div><label>Priority</label><div class="select"><div id="j" role="button">- Select -</div></div></div>
		<h2 id="h" data-testid="total">Total</h2><table><tr id="i"><td><input type="checkbox"><td>Ana Reis<td>Admin</table>`)
	for id, want := range map[string]string{
		"a": `field|E-mail|label="E-mail"`, "b": `field|Search|placeholder="Search"`, "c": `field|Nickname|css=input[id="c"]`,
		"d": `button|Authorize|role=button[name="Authorize"]`, "e": `button|Close|title="Close"`, "f": `select|Size|label="Size"`,
		"g": `radio group|Quality|role=group[name="Quality"]`, "h": `label|Total|[data-testid="total"]`, "i": `row|Ana Reis|role=row[name="Ana Reis"]`,
		"j": `select|Priority|css=div[id="j"]`,
	} {
		n := byID(t, s, id)
		if got := n.ControlType() + "|" + n.Name() + "|" + n.Selector(); got != want {
			t.Errorf("#%s = %s, want %s", id, got, want)
		}
	}
}

func TestHiddenControlsAreWorkedThroughTheirHandles(t *testing.T) {
	s := browsertest.Snapshot(t, chromium, `<input id="a" type="checkbox" hidden><label id="label" for="a">News</label>
		<div><select id="b" hidden><option>One</select><span id="stand-in" role="combobox">One</span></div>
		<div><input id="c" type="checkbox" style="visibility:hidden"></div>`)
	if byID(t, s, "a").Handle != byID(t, s, "label") || byID(t, s, "b").Handle != byID(t, s, "stand-in") {
		t.Error("a styled control lacks its handle")
	}
	if byID(t, s, "c").Shown() {
		t.Error("a control that nothing shows counts as shown")
	}
}

func TestModalWithoutARole(t *testing.T) {
	s := browsertest.Snapshot(t, chromium, `<button id="page">Page</button><div style="position:fixed;inset:0;background:#0008"></div>
		<div id="panel" style="position:fixed;inset:30%;background:#fff"><button id="ok">OK</button></div>
		<div style="position:fixed;top:5px;right:5px;width:90px"><button id="toast">Undo</button></div>`)
	if s.Modal() != byID(t, s, "panel") {
		t.Fatalf("modal = %v", s.Modal())
	}
	if !byID(t, s, "page").Behind || byID(t, s, "ok").Behind || byID(t, s, "toast").Behind {
		t.Error("only what the backdrop covers should be behind")
	}
	if !s.Text().Contains("Page") {
		t.Error("text behind a modal should still count")
	}
	shell := browsertest.Snapshot(t, chromium, `<div style="position:fixed;inset:0;background:#fff"><button>App</button></div>`)
	if shell.Modal() != nil {
		t.Error("an app's shell was taken for a modal")
	}
}

func TestRowsAndItems(t *testing.T) {
	s := browsertest.Snapshot(t, chromium, `<table id="full"><tr><th>Name<tr><td>Ana<tr hidden><td>Bo<tr><td>Cy<tfoot><tr><td>Sum</table>
		<table id="empty"><tr><th>A<th>B<tr><td colspan="2">No records</table>
		<ul id="list"><li>One<ul><li>Inner</ul><li hidden>Two<li>Three</ul>`)
	items, _ := byID(t, s, "list").Region().Records()
	got := []int{len(byID(t, s, "full").Rows()), len(byID(t, s, "empty").Rows()), len(items)}
	if want := []int{2, 0, 2}; !slices.Equal(got, want) {
		t.Errorf("counts = %v, want %v", got, want)
	}
}

func TestOutlineMasksSecrets(t *testing.T) {
	s := browsertest.Snapshot(t, chromium, `<h1>Pay</h1><form><label>Name <input value="Ana" required></label>
		<input aria-label="Card number" value="4242"><input type="password" aria-label="Key" value="hunter2"></form>`)
	want := `- heading "Pay"
- form
  - text: Name
  - textbox "Name" [required]: Ana
  - textbox "Card number": ********
  - textbox "Key": ********
`
	if got := s.Outline(); got != want {
		t.Errorf("outline:\n%s\nwant:\n%s", got, want)
	}
}

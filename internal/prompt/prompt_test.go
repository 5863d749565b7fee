package prompt

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/draft"
	"github.com/plainstep/plainstep/internal/runner"
)

var shared *browser.Browser

func TestMain(m *testing.M) { browsertest.Main(m, &shared) }

const shop = `<title>Shop</title><h1>Cart</h1>
	<label>Password <input type="password"></label> <label>Size <select><option>S<option>M</select></label> <label><input type="checkbox"> Gift</label>
	<table><tr><th>Item<th>Action<tr><td>Mug<td><button>Remove</button><tr><td>Cup<td><button>Remove</button></table>
	<button onclick="out.textContent = confirm('Sure?') ? 'Paid\x1b[2J' : ''">Pay</button><p id="out"></p>`

func open(t *testing.T) *draft.Draft {
	t.Chdir(t.TempDir())
	url, _ := browsertest.Serve(t, shop)
	d, err := draft.Open(t.Context(), shared, draft.Options{URL: url, Runner: runner.Options{Timeout: time.Second}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(d.Close)
	return d
}

func TestASessionBecomesATest(t *testing.T) {
	typed := `2. Type "pa\"ss-7" into Password and tick Gift
		Choose "M" in Size
		undo
		look cup
		Click Pay
		Accept the dialog
		save "my tests/pay" Pay up
		Click Explode
		Click Pay`
	var out strings.Builder
	if err := Run(t.Context(), open(t), strings.NewReader(typed), &out); !errors.Is(err, ErrStepFailed) {
		t.Errorf("a failed step ended the session with %v", err)
	}
	for _, want := range []string{
		`"Size" dropdown = "S" (or "M")`, "| Cup | Remove", `"Gift" checkbox [checked]`, `"Remove" button in the row containing "Cup"`,
		`A native confirm is open: "Sure?"`, "It checks nothing yet", "✗ Click Explode",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
	if strings.Contains(out.String(), "ss-7") || strings.Contains(out.String(), "\x1b[2J") {
		t.Errorf("a secret or an escape code was printed:\n%q", &out)
	}
	saved, _ := os.ReadFile("my tests/pay.md")
	if !strings.HasSuffix(string(saved), "# Pay up\n\n1. Go to /\n2. Type \"${PASSWORD}\" into Password and tick Gift\n3. Click Pay\n4. Accept the dialog\n") {
		t.Errorf("saved:\n%s", saved)
	}
}

func TestEveryOfferedNameWorksInAStep(t *testing.T) {
	s := &session{draft: open(t)}
	names := s.names(t.Context())
	if len(names) != 5 {
		t.Errorf("names: %q", names)
	}
	for _, name := range names {
		if outcome := s.draft.Do(t.Context(), "Hover over "+name); outcome.Failure != nil {
			t.Error(outcome.Tell())
		}
	}
}

func TestCompletion(t *testing.T) {
	names := []string{`"Log in" button`, `"Save" button`, `"Save and add another" button`, `"Émail" field`}
	for _, c := range []struct {
		typed, want string
		choices     []string
	}{
		{"cl", "Click ", nil},
		{"Click log i", `Click "Log in" button`, nil},
		{`Click the "Lo`, `Click "Log in" button`, nil},
		{"Click sa", `Click "Save`, names[1:3]},
		{`Click "Save a`, `Click "Save and add another" button`, nil},
		{`Type "a" into é`, `Type "a" into "Émail" field`, nil},
		{`Type "come in lo`, `Type "come in lo`, nil},
		{"Click ", "Click ", names},
	} {
		if line, choices := complete(c.typed, names); line != c.want || !slices.Equal(choices, c.choices) {
			t.Errorf("%q gave %q, %q", c.typed, line, choices)
		}
	}
}

func TestKeys(t *testing.T) {
	const ctrlC, ctrlD, up = "\x03", "\x04", "\x1b[A"
	typed := iotest.OneByteReader(strings.NewReader("oops" + ctrlC + "Click p\t\r" + ctrlD + up + "\r"))
	e := newEditor(typed, io.Discard, func() []string { return []string{`"Pay" button`} })
	for _, want := range []string{`Click "Pay" button`, "", `Click "Pay" button`} {
		if line, err := e.readLine(); line != want || errors.Is(err, io.EOF) != (want == "") {
			t.Errorf("got %q, %v; want %q", line, err, want)
		}
	}
}

func TestAStepThatStartsWithSaveIsNoCommand(t *testing.T) {
	for text, want := range map[string]bool{"Save the text of the heading as total": true, "save": false, "save a.md Sign in as Ana": false, "save login Sign in as Ana": false} {
		if remembers(text) != want {
			t.Errorf("%s: want %t", text, want)
		}
	}
}

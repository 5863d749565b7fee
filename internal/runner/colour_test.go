package runner_test

import (
	"strings"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/step"
)

func TestAColourIsWhatAPersonWouldCallIt(t *testing.T) {
	t.Parallel()
	a := newApp(t, `<h1>Order</h1><div style="background:#f8d7da;padding:12px"><span role=alert style="color:#842029">The card was refused</span> <b>×</b></div>
		<button style="background:oklch(62% .19 150);color:white">Save</button>
		<button style="background:linear-gradient(#1d4ed8, #60a5fa);color:white">Pay</button>
		<button style="background:red;filter:grayscale(1)">Delete</button>
		<label>Email <span style="color:red">*</span> <input value=ana style="border:1px solid crimson"></label>
		<p>Total: <b style="color:#15803d">$40</b>
		<p><a href=#a style="color:#64748b">Help</a> <a href=#b style="color:black">green</a>
		<p><button aria-label=Like style="all:unset"><svg width=20 height=20><circle cx=9 cy=9 r=9 fill=hotpink /></svg></button>
		<button style="background:white;transition:background 60s" onclick="style.background='red'">Arm</button>`)
	live := runner.New(runner.Options{BaseURL: a.url + "/app"}).Open(t.Context(), shared, steps(t, "Go to /app"), runner.Try{})
	defer live.Finish(t.Context())
	live.Interactive = true
	passes := func(sentence string) bool {
		parsed, err := step.Parse(sentence)
		if err != nil {
			t.Fatalf("%s: %v", sentence, err)
		}
		return live.Do(t.Context(), parsed...)
	}
	if !passes("Click Arm") {
		t.Fatal(live.Failure())
	}
	live.LimitWaits(time.Millisecond)
	expect := func(claim string, want bool) {
		if passes("Expect "+claim) != want {
			t.Errorf("%s: passing is not %v; the last failure: %v", claim, want, live.Failure())
		}
	}
	// Of a colour that is unsure, neither the check nor its negation may pass.
	for _, c := range []struct{ subject, is, isNot, unsure string }{
		{"the error message", "red", "green", ""},
		{"the Save button", "green", "red", "white"},
		{"the text of the Save button", "white", "green", ""},
		{"the Pay button", "blue", "purple", ""},
		{"the Email field", "red", "blue", "black"},
		{"the background of the Email field", "white", "red", ""},
		{"the total", "green", "red", ""},
		{"the Help link", "grey", "blue", ""},
		{"the Like button", "pink", "yellow", ""},
		{`the "green" link`, "black", "blue", "green"},
		{"the Delete button", "", "", "red"},
		{"the Arm button", "", "", "red"},
	} {
		for claim, want := range map[string]bool{"to be " + c.is: true, "to be " + c.isNot: false, "to be " + c.unsure: false, "not to be " + c.unsure: false} {
			if !strings.HasSuffix(claim, " ") {
				expect(c.subject+" "+claim, want)
			}
		}
	}
	expect("the error message not to be green", true)
	expect("the error message not to be red", false)
}

package runner_test

import (
	"strings"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/runner"
)

func TestTheAddressAndTheMarksOfFields(t *testing.T) {
	a := newApp(t, `<title>Home</title>`)
	a.show("/orders/12", `<title>Order twelve</title><h1>Order twelve</h1>
<label>Email <input required></label> <label>Phone <input></label> <label>City * <input></label>
<label>Number <input readonly value=12></label> <label>Total <input disabled></label>`)
	listed := func(lines string) string { return strings.ReplaceAll(lines, "\n", " / ") }
	const start = "Go to /orders/12?q=blue+mug\n"
	mustPass(t, a.run(t, steps(t, listed(start+`Remember the URL as order
Remember the page title as title
Go to the home page
Go to ${order}
Expect the heading to have text "${title}"
Expect the URL to start with "/orders/12"
Expect the URL to start with "http://"
Expect the URL to end with "q=blue mug"
Expect the URL not to start with "/orders/1"
Expect the URL not to start with "/12"
Expect the URL not to end with "/12"
Expect the URL not to end with "2?q=blue+mug"
Expect the Email field to be required
Expect Phone not to be marked as required
Expect Number to be read-only
Expect Phone not to be read-only
Type "1" into Phone
Leave Phone empty
Expect Phone to be empty`)), runner.Options{}))
	for check, complaint := range map[string]string{
		"Expect the Phone field to be required":    "is not required",
		"Expect City not to be marked as required": "does not show whether",
		"Expect Total not to be read-only":         "does not show whether",
	} {
		mustFail(t, a.run(t, steps(t, listed(start+check)), runner.Options{Timeout: 300 * time.Millisecond}), complaint)
	}
}

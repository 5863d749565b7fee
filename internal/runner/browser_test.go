package runner_test

import (
	"testing"
	"time"
)

func TestTheClockIsSetAndMoved(t *testing.T) {
	t.Parallel()
	const page = `<button onclick="say(new Date().toLocaleString('sv').slice(0, 16))">Now</button><p id="state">Signed in</p>
		<script>document.write('Opened in ' + new Date().getFullYear()); setTimeout(() => state.textContent = 'Timed out', 3600e3)</script>`
	const set = `Set the clock to "2031-03-09 10:00" / `
	runSituations(t, map[string]situation{
		"before a page":       {page: page, steps: set + `Expect "Opened in 2031" to be visible / Click Now / Expect "2031-03-09 10:00" to be visible`},
		"after a page":        {page: page, steps: `Go to /app / ` + set + `Click Now / Expect "2031-03-09 10:00" to be visible / Reload the page / Expect "Opened in 2031" to be visible`},
		"left alone":          {page: page, steps: `Expect "Opened in 2031" to be visible`, fails: "Opened in 2031"},
		"for another user":    {page: page, steps: set + `As Sam, expect "Opened in 2031" to be visible`},
		"moved":               {page: page, steps: set + `Go to /app / Move the clock forward 2 hours / Expect "Timed out" to be visible / Click Now / Expect "2031-03-09 12:00" to be visible`},
		"not moved enough":    {page: page, steps: `Go to /app / Move the clock forward 30 minutes / Expect "Timed out" to be visible`, fails: "Timed out"},
		"to a day that isn't": {page: page, steps: `Remember the URL as when / Set the clock to "${when}"`, fails: "no time that a clock can show"},
		"today":               {page: time.Now().Format(time.DateOnly), steps: `Expect "${today}" to be visible`},
		"today follows it":    {page: "Due 2031-03-16", steps: set + `Expect "Due ${today + 7 days}" to be visible`},
		"another day":         {page: "Due 2031-03-16", steps: set + `Expect "Due ${today - 1 month}" to be visible`, fails: "Due 2031-02-09"},
	})
}

func TestTheBrowsersConditionsChange(t *testing.T) {
	t.Parallel()
	const signIn = `Type "ana" into Name / Click "Sign in" / `
	const network = `<button onclick="wait(0, 'GET').then(() => say('Reached'), () => say('Lost'))">Ping</button><p id="line"></p>
		<script>onoffline = ononline = () => line.textContent = navigator.onLine ? 'Connected' : 'Cut off'</script>`
	const place = `<button onclick="navigator.geolocation.getCurrentPosition(p => say(p.coords.latitude + ' by ' + p.coords.longitude), () => say('Denied'))">Locate</button>`
	const narrow = `<style>#menu { display: none } @media (max-width: 500px) { #menu { display: block } }</style><button id="menu">Menu</button><p>Shop</p>`
	runSituations(t, map[string]situation{
		"cookies are cleared":     {page: cookieJar, steps: signIn + `Clear cookies / Reload the page / Expect "Hello stranger" to be visible / Expect "Stored ana" to be visible`},
		"they are gone":           {page: cookieJar, steps: signIn + `Clear cookies / Reload the page / Expect "Hello ana" to be visible`, fails: "Hello ana"},
		"storage is cleared":      {page: cookieJar, steps: signIn + `Clear local storage / Reload the page / Expect "Stored ana" to be visible`, fails: "Stored ana"},
		"a new tab is the user's": {page: cookieJar, steps: signIn + `Open a new tab / Go to /app / Expect "Hello ana" to be visible`},
		"it has its own page":     {page: cookieJar, other: "Elsewhere", steps: signIn + `Open /other in a new tab / Expect "Elsewhere" to be visible / Expect "Hello ana" to be visible`, fails: "Hello ana"},
		"offline":                 {page: network, steps: `Go to /app / Go offline / Expect "Cut off" to be visible / Click Ping / Expect "Lost" to be visible`},
		"not reached offline":     {page: network, steps: `Go to /app / Go offline / Click Ping / Expect "Reached" to be visible`, fails: "Reached"},
		"online again":            {page: network, steps: `Go to /app / Go offline / Go online / Expect "Connected" to be visible / Click Ping / Expect "Reached" to be visible`},
		"a location":              {page: place, steps: `Set the location to 38.72, -9.14 / Click Locate / Expect "38.72 by -9.14" to be visible`},
		"another location":        {page: place, steps: `Set the location to 41.15, -8.61 / Click Locate / Expect "38.72 by -9.14" to be visible`, fails: "38.72"},
		"a narrow window":         {page: narrow, steps: `Go to /app / Resize the window to 390x844 / Expect the Menu button to be visible`},
		"a wide one":              {page: narrow, steps: `Resize the window to 900x600 / Expect the Menu button to be visible`, fails: "Menu"},
	})
}

func TestTheClipboardIsTheTestsOwn(t *testing.T) {
	t.Parallel()
	const page = `<button onclick="navigator.clipboard.writeText('/invite/42')">Share</button>
		<button onclick="code.select(); document.execCommand('copy')">Take</button><button>Browse</button><label>Code <input id="code" value="A-17"></label>
		<label>Notes <textarea></textarea></label><label>Fixed <input readonly></label><label>Locked <input onpaste="return false"></label>`
	runSituations(t, map[string]situation{
		"written by the page":  {page: page, steps: `Click Share / Expect the clipboard to contain "/invite/"`},
		"copied by the page":   {page: page, steps: `Click Take / Expect the clipboard to be "A-17"`},
		"only a part":          {page: page, steps: `Click Take / Expect the clipboard to be "A-1"`, fails: "A-17"},
		"nothing is copied":    {page: page, steps: `Click Browse / Expect the clipboard to contain "/invite/"`, fails: "clipboard"},
		"pasted":               {page: page, steps: `Click Share / Paste into Notes / Expect Notes to have value "/invite/42"`},
		"pasted from the test": {page: page, steps: `Copy "B-2" to the clipboard / Paste into Notes / Expect Notes to have value "B-2"`},
		"refused":              {page: page, steps: `Click Share / Paste into Locked`, fails: "did not take"},
		"read-only":            {page: page, steps: `Click Share / Paste into Fixed`, fails: "read-only"},
		"nothing to paste":     {page: page, steps: `Paste into Notes`, fails: "nothing has been copied"},
		"Cmd+A":                {page: page, steps: `Click the Code field / Press Cmd+A / Press Backspace / Expect the Code field to be empty`},
		"Control+A":            {page: page, steps: `Click the Code field / Press Control+A / Press Control+C / Expect the clipboard to be "A-17"`},
		"no A":                 {page: page, steps: `Click the Code field / Press Backspace / Expect the Code field to be empty`, fails: "A-1"},
	})
}

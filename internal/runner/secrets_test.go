package runner_test

import (
	"bytes"
	"image/png"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
)

// The page spreads what is typed everywhere that it can, and paints it pure red.
const leakyPage = `<style>input,#said{color:red;font-size:30px}</style>
<label>Entry <input id=f autocomplete=one-time-code></label><label>Key <input id=k></label>
<button onclick="const v=f.value+' '+k.value; say('You sent '+v); document.title=v; history.pushState(0,'','?v='+encodeURIComponent(v));
	console.error(v, JSON.stringify({v}), btoa('ana:'+f.value)); fetch('/x?status=500&'+new URLSearchParams({v})); alert(v); setTimeout(()=>{throw Error(v)})">Send</button>`

func TestASecretIsInNoOutput(t *testing.T) {
	test := steps(t, `Type "Zq8\"x&y/Wm3" into Entry / Type ${API_KEY} into Key / Click Send / I should see "You sent nothing" / Type "Kd93-unrun" into Password`)
	var told []result.Step
	options := runner.Options{BaseURL: newApp(t, leakyPage).url + "/app", Timeout: 300 * time.Millisecond, EvidenceAll: true, Vars: map[string]string{"API_KEY": "Vt5 k<2>"}}
	record := runner.New(options).Run(t.Context(), shared, test, runner.Try{OnStep: func(s result.Step) { told = append(told, s) }})
	if len(record.Signals) != 3 || len(record.Attachments) != 8 || record.Steps[0].Detail != "********" {
		t.Fatalf("the page did not leak as planned: %s", asJSON(record))
	}
	everything := asJSON(record) + asJSON(told)
	for name, data := range record.Attachments {
		if strings.HasSuffix(name, ".png") {
			mustShowNoRed(t, name, data)
		} else {
			everything += string(data)
		}
	}
	for _, part := range []string{"Zq8", "Wm3", "Vt5", "Kd93", "WnE4Ingm", "pxOCJ4"} {
		if at := strings.Index(everything, part); at >= 0 {
			t.Errorf("%s is in …%s…", part, everything[max(0, at-80):min(len(everything), at+40)])
		}
	}
}

func mustShowNoRed(t *testing.T, name string, data []byte) {
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if r, g, b, _ := picture.At(x, y).RGBA(); r > 0xf000 && g < 0x2000 && b < 0x2000 {
				t.Errorf("%s shows a secret at %d,%d", name, x, y)
				return
			}
		}
	}
}

// Each token is made by the app, and has no name or shape where it is shown.
const tokenPage = `<style>#said{color:red;font-size:30px}</style><p>Order ORD-2031-000123, theme high-contrast</p>
<button onclick="go()">Start</button><script>
const t = name => name + 'Q7' + 'x4Lm92Zr8Wv3';
async function go() {
	document.cookie = 'shop=' + t('cookie'); document.cookie = 'theme=high-contrast';
	localStorage.auth = JSON.stringify({user: {accessToken: t('local')}}); sessionStorage.s = t('session'); localStorage.gone = t('gone'); localStorage.removeItem('gone');
	const opening = indexedDB.open('d'); opening.onupgradeneeded = () => opening.result.createObjectStore('s').put(t('indexed'), 'token');
	await new Promise(done => opening.onsuccess = done);
	await fetch('/x?status=500&token=' + t('query'), {headers: {Authorization: 'Bearer ' + t('header')}});
	history.pushState(0, '', '#access_token=' + t('fragment'));
	const all = 'cookie local session gone indexed query header fragment'.split(' ').map(t).join(' ');
	console.error('lost', all, 'ey' + 'JhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbmEifQ.Q7x4sig'); say(all);
}</script>`

func TestTokensThatTheAppMakesAreInNoOutput(t *testing.T) {
	a := newApp(t, tokenPage)
	a.mux.HandleFunc("/refuse", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: "sentQ7x4-1", HttpOnly: true})
		http.Error(w, `{"refresh_token": "answerQ7x4", "error": "sentQ7x4-1 is out of stock"}`, http.StatusConflict)
	})
	record := a.run(t, steps(t, `Click Start / I should see "Order" / Send POST to /refuse`), runner.Options{})
	mustFail(t, record, "******** is out of stock")
	everything := asJSON(record) + string(record.Attachments["step-3.md"])
	mustShowNoRed(t, "the screenshot", record.Attachments["step-3.png"])
	if at := strings.Index(everything, "Q7x4"); at >= 0 {
		t.Errorf("a token is in …%s…", everything[max(0, at-80):at+20])
	}
	if !strings.Contains(everything, "Order ORD-2031-000123, theme high-contrast") || !strings.Contains(everything, "lost ********") {
		t.Errorf("ordinary text is gone from %s", everything)
	}
}

func TestWhatAPageHandsOutAtEnrolmentIsInNoOutput(t *testing.T) {
	record := newApp(t, `<h1>Two-factor sign-in</h1><svg width=160 height=120><rect width=120 height=120 fill=red /></svg><p>Or enter the secret: JBSWY3DPEHPK3PXP</p>
		<p>Then press Verify</p><button onclick="say('Keep your recovery key (57PXS4DXSS) safe.')">Verify</button>`).run(t, steps(t,
		`Remember the text of "Or enter the secret" as x / Click the Verify button / Remember the text after "Or enter the secret:" as y`), runner.Options{})
	mustFail(t, record, "could not find")
	mustShowNoRed(t, "the screenshot", record.Attachments["step-3.png"])
	if all := asJSON(record) + string(record.Attachments["step-3.md"]); strings.Contains(all, "JBSWY3") || strings.Contains(all, "57PXS4") {
		t.Errorf("a secret is in %s", all)
	}
}

func TestAValueThatNeverReachedItsFieldIsJudgedByThePageOrItsLooks(t *testing.T) {
	record := newApp(t, `<label>Zugang <input type=password></label><label>Model <input></label>`).run(t, steps(t,
		`Type "Hidden-1x" into Nowhere / Type "hiddenword" into Zugang / Type "Phone15Pro" into Model / Type "Blue mug" into Elsewhere`,
	), runner.Options{Timeout: 200 * time.Millisecond})
	if all := asJSON(record); strings.Contains(strings.ToLower(all), "hidden") || !strings.Contains(all, "Phone15Pro") || !strings.Contains(all, "Blue mug") {
		t.Error(all)
	}
}

func TestATitleIsMaskedByWhatThePageTells(t *testing.T) {
	test := parse(t, "test.md", "## Enter mug with swordfish\n- Type \"swordfish\" into Zugang\n- Type \"mug\" into Ware")[0]
	record := newApp(t, `<label>Zugang <input type=password></label><label>Ware <input></label>`).run(t, test, runner.Options{})
	if record.Test != "Enter mug with ********" {
		t.Error(record.Test)
	}
}

func TestASnapshotLosesWhatTurnsOutToBeASecret(t *testing.T) {
	a := newApp(t, `<p id=p>x4Lm92Zr8Wv3Q7x4</p><button onclick="localStorage.token = p.textContent; say('Kept')">Keep</button>`)
	record := a.run(t, steps(t, `I should see "Keep" / Click Keep`), runner.Options{EvidenceAll: true})
	if first := string(record.Attachments["step-1.md"]); strings.Contains(first, "Q7x4") || !strings.Contains(first, "Keep") {
		t.Error(first)
	}
}

func TestAPageWithALargeStateStillHasItsTokensKnown(t *testing.T) {
	a := newApp(t, `<script>localStorage.state = 'x '.repeat(50000)</script>
		<button onclick="say('Kept ' + (localStorage.token = 'x4Lm92Zr8Wv3' + 'Q7x4'))">Keep</button>`)
	if all := asJSON(a.run(t, steps(t, `Click Keep`), runner.Options{})); strings.Contains(all, "Q7x4") || !strings.Contains(all, "Kept ********") {
		t.Error(all)
	}
}

func TestMaskingChangesNoVerdict(t *testing.T) {
	const page = `<p>token=a1b2c3d4e5f6</p><form aria-label=Keys><label>Token <input value="k-77"></label></form>`
	runSituations(t, map[string]situation{
		"the same token":       {page: page, steps: `I should see "token=a1b2c3d4e5f6"`},
		"another token":        {page: page, steps: `I should not see "token=z9y8x7w6v5u4"`},
		"a field that has one": {page: page, steps: `The Keys form should contain "k-77"`},
	})
}

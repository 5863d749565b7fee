package runner_test

import (
	"bytes"
	"image/png"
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

package runner_test

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/picture"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/testfile"
)

// small keeps the pictures, and so the tests, quick.
var small = testfile.Settings{Viewport: testfile.Viewport{Width: 320, Height: 200}}

// pictured runs steps as those of a file in dir. A picture that is called slow gets time for its images.
func (a *app) pictured(t *testing.T, dir, list string, update bool) *result.Test {
	test := stepsIn(t, filepath.Join(dir, "shop.md"), list)
	options := runner.Options{UpdatePictures: update, Defaults: small, Timeout: 300 * time.Millisecond}
	if strings.Contains(list, "slow") {
		options.Timeout = time.Second
	}
	return a.run(t, test, options)
}

func baselines(dir string) []string {
	files, _ := filepath.Glob(filepath.Join(dir, "shop.pictures", "*"))
	return files
}

func TestAPictureFailsForAChangeAndForNothingElse(t *testing.T) {
	t.Parallel()
	const whole = `Expect the page to look like "home"`
	// Each page has its %s filled to make the baseline, a page that must match it, and one that must not.
	for name, c := range map[string]struct{ steps, page, first, same, changed string }{
		"a button below the fold that moved, and edges drawn a fraction off": {
			whole, `<h1>Shop</h1><div style="height:400px"></div><button style="will-change:transform;border-radius:9px;%s">Buy now</button>`,
			"", "rotate:.2deg", "translate:4px",
		},
		"a comma for a point, beside a caret and an endless animation": {
			`Click Search / ` + whole, `<input aria-label=Search><style>@keyframes slide{to{translate:90px}}</style><p style="animation:slide 1s infinite">Sale<p style="font-size:12px">%s`,
			"1.000", "1.000", "1,000",
		},
		"what is ignored may grow": {
			whole + ` ignoring the time, the due date, the avatars and css=i`, `<p><time>%s</time><p>Due date: <b>%[1]s</b><p><i>%[1]s</i><p><img class=avatar alt=avatar width=30 height=30><img class=avatar alt=avatar width=30 height=30>`,
			"1 May", "28 September", "1 May</time></b></i><p>Late",
		},
		"what is ignored hides nothing outside the box that it scrolls in": {
			whole + ` ignoring css=.log`, `<div style="height:30px;overflow:auto"><div class=log style="height:120px">Log</div></div><p>%s`,
			"Paid", "Paid", "Owed",
		},
		"a section higher than the window, wherever it is": {
			`Expect the cart to look like "cart"`, `%s<div style="border:1px solid"><h2>Cart</h2><p style="margin-top:250px">Mug</div><h2>Offers</h2>`,
			"", `<p style="height:300px">News</p>`, "<style>p{color:#444}</style>",
		},
		"a lazy image and a slow background": {
			`Expect the page to look like "slow"`, `<div style="height:50px;background:url(/fill?colour=green&%s)"></div><div style="height:4000px"></div><img loading=lazy width=40 height=40 src="/fill?%[1]s">`,
			"colour=red", "colour=red&ms=100", "colour=blue",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a, dir := newApp(t, fmt.Sprintf(c.page, c.first)), t.TempDir()
			a.mux.HandleFunc("/fill", func(w http.ResponseWriter, r *http.Request) {
				delay(r)
				w.Header().Set("Content-Type", "image/svg+xml")
				_, _ = fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg"><rect width="99" height="99" fill=%q/></svg>`, r.URL.Query().Get("colour"))
			})
			mustPass(t, a.pictured(t, dir, c.steps, true))
			a.show("/app", fmt.Sprintf(c.page, c.same))
			mustPass(t, a.pictured(t, dir, c.steps, false))
			a.show("/app", fmt.Sprintf(c.page, c.changed))
			record := a.pictured(t, dir, c.steps, false)
			mustFail(t, record, "does not look like")
			if shown := last(record).Pictures; shown == nil || len(record.Attachments[shown.Expected])*len(record.Attachments[shown.Actual])*len(record.Attachments[shown.Difference]) == 0 {
				t.Errorf("the record lacks a picture: %+v", shown)
			}
		})
	}
}

func TestNoBaselineIsWrittenOfWhatCouldNotFail(t *testing.T) {
	t.Parallel()
	const whole = `Expect the page to look like "home"`
	for name, c := range map[string]struct {
		page, steps, fails string
		compares           bool
	}{
		"without being asked":     {page: "<h1>Shop</h1>", compares: true, fails: "there is no picture"},
		"a page that is loading":  {page: "<h1>Shop</h1><p>Loading…", fails: "still shows"},
		"a page that keeps going": {page: `<p id=n>0</p><script>(function go() { n.textContent++; requestAnimationFrame(go) })()</script>`, fails: "keeps changing"},
		"with all of it ignored":  {page: `<main style="position:fixed;inset:0">Shop</main>`, steps: whole + " ignoring css=main", fails: "would match anything"},
		"ignoring what is absent": {page: "<h1>Shop</h1>", steps: whole + " ignoring the date", fails: "must be found first"},
		"under a secret's name":   {page: "<input type=password aria-label=Password>", steps: `Type "hunter2x" into Password / Expect the page to look like "hunter2x"`, fails: "can't hold a secret"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			mustFail(t, newApp(t, c.page).pictured(t, dir, cmp.Or(c.steps, whole), !c.compares), c.fails)
			if files := baselines(dir); len(files) > 0 {
				t.Errorf("it wrote %s", files)
			}
		})
	}
}

func TestTwoStepsCannotBothWriteOnePicture(t *testing.T) {
	t.Parallel()
	a := newApp(t, `<button onclick="say('Bought')">Buy</button>`)
	record := a.pictured(t, t.TempDir(), `Expect the page to look like "home" / Click Buy / Expect the page to look like "Home"`, true)
	if mustFail(t, record, "does not look like"); !hasNote(record, "was written") {
		t.Error("nothing tells that the first step compared nothing")
	}
}

func TestAPictureShowsNoSecret(t *testing.T) {
	t.Parallel()
	a, pictures := newApp(t, `<div style="height:300px"></div><input aria-label="API key" oninput="say(value)">`), [2][]byte{}
	for i, key := range []string{"abcd1234efgh", "zyxw9876vuts"} {
		dir := t.TempDir()
		mustPass(t, a.pictured(t, dir, "Type "+step.Quote(key)+` into API key / Expect the page to look like "../../key"`, true))
		files := baselines(dir)
		if len(files) != 1 || !strings.HasPrefix(filepath.Base(files[0]), "key-") {
			t.Fatalf("got %s", files)
		}
		pictures[i], _ = os.ReadFile(files[0])
	}
	if pixels, err := picture.Decode(pictures[0]); err != nil || pixels.Rect.Dy() < 300 || !bytes.Equal(pictures[0], pictures[1]) {
		t.Errorf("the picture depends on the key, or leaves out its field: %v", err)
	}
}

func TestTheReportsSliderUncoversThePicture(t *testing.T) {
	t.Parallel()
	a, dir := newApp(t, "<h1>Shop</h1>"), t.TempDir()
	baseline, _ := picture.Path(filepath.Join(dir, "shop.md"), "home", "320x200")
	store, err := result.Open(dir)
	if err = cmp.Or(err, picture.Write(baseline, image.NewRGBA(image.Rect(0, 0, 160, 200)))); err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	try := result.Try{Test: a.pictured(t, dir, `Expect the page to look like "home"`, false)}
	try.Dir, _ = store.Save(try.Test, "")
	page, _ := report.HTML(&result.Run{Outcomes: []result.Outcome{{Tries: []result.Try{try}}}}, dir)
	_, _ = store.WriteFile(report.HTMLName, page)
	a.mux.Handle("/results/", http.StripPrefix("/results", http.FileServer(http.Dir(dir))))
	const covered = "Run the script `if (!getComputedStyle(document.querySelector('.over')).clipPath.includes('%s')) throw Error('the cover is elsewhere')`"
	mustPass(t, a.run(t, steps(t, `Go to /results/report.html / Expect "The stored picture" to be loaded / Expect "The pixels that differ, marked in pink" to be loaded / `+
		fmt.Sprintf(covered, "50%")+" / Set the slider to 80 / "+fmt.Sprintf(covered, "20%")), runner.Options{}))
}

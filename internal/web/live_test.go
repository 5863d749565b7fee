package web

import (
	"net/http"
	"testing"

	"github.com/plainstep/plainstep/internal/browser/browsertest"
)

func TestARunPageFillsInAndKeepsItsPlace(t *testing.T) {
	d, gate := serve(t), make(chan struct{})
	app, mux := browsertest.Serve(t, `<h1>Shop</h1>`)
	mux.HandleFunc("/gate", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-gate:
		case <-r.Context().Done():
		}
	})
	d.work(nil)
	run := d.start(app, "---\ntimeout: 60s\n---\n## Shop one\n- Go to /\n## Shop two\n- Go to /\n- Send GET to /gate\n- Reload\n## Other\n- Send GET to /missing\n- Expect the response status to be 200\n")
	p := d.visit("/runs/" + run.ID)
	p.finds(`one('#t2 .running')?.innerText.includes('/gate')`)
	// A test that was running when the page was loaded stays open.
	p.does(`
		Reload the page
		Click "css=#t1 > summary"
		Click "css=#t1 .network > summary"
		Click "css=#t1 .steps > li"
		Type "shop" into "Filter tests"`)
	check(p.runs(`getSelection().selectAllChildren(one('#t2 .steps span')); window.kept = [one('#t2 .steps li'), one('.viewer img')]`))
	close(gate)
	p.finds(`one('.title .state').innerText == 'Failed' && one('#t2').matches('.passed[open]')`)
	p.finds(`one('#t1').open && one('#t1 .network').open && one('.filter input').value == 'shop' && one('#t3').hidden && one('.tests').lastElementChild.id == 't3'`)
	p.finds(`getSelection().toString() == 'Go to /' && kept.every(node => node.isConnected) && one('#t1 .steps > .shown') && !one('.viewer figure').hidden`)

	d.ask(200, "POST /api/runs/"+run.ID+"/share", "")
	p.finds(`one('#link') && !one('#share')`)
	d.ask(204, "DELETE /api/runs/"+run.ID, "")
	p.finds(`one('main').innerText.includes('may have been deleted')`)
}

func TestAListStaysLiveAndSaysWhenItIsNot(t *testing.T) {
	d := serve(t)
	d.start("http://first.test", "Go to /")
	p := d.visit("/")
	check(p.runs(`(window.focused = one('.runs a')).focus()`))
	d.start("http://second.test", "Go to /")
	p.finds(`/second.test[^]*first.test/.test(one('.runs').innerText) && document.activeElement == focused && !one('#stale').checkVisibility()`)
	d.down.Store(true)
	p.finds(`one('#stale').innerText.includes('does not answer')`)
	d.down.Store(false)
	p.finds(`!one('#stale').checkVisibility()`)
	check(d.queue.Store.SetToken(t.Context(), "another-token-for-these-tests"))
	p.finds(`one('#stale').innerText.includes('signed out') && one('#stale a')`)
}

func TestTheEditorNoticesThatTheDashboardIsBack(t *testing.T) {
	d := serve(t)
	p := d.visit("/new")
	p.writes("Go to /")
	p.finds(`one('#summary').innerText.includes('understood')`)
	d.down.Store(true)
	check(p.runs(`one('[name=url]').value = 'http://app.test'; one('#text').form.querySelector('button.primary').click()`))
	p.finds(`one('#summary').innerText.includes('does not answer') && one('.problem').innerText.includes('does not answer')`)
	d.down.Store(false)
	p.finds(`one('#summary').innerText.includes('understood') && !one('main').innerText.includes('does not answer')`)
}

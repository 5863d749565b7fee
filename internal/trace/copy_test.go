package trace_test

import (
	"strings"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/browser/browsertest"
)

func TestACopyOfThePageLeavesOutWhatScriptsHold(t *testing.T) {
	url, _ := browsertest.Serve(t, `<h1>Shop</h1><script type="text/html"><p>A template</p></script><script-list>Kept</script-list><script>let data</script><p>&lt;script> too`)
	traced, err := shared.NewContext(t.Context(), browser.ContextOptions{Traced: true})
	if err != nil {
		t.Fatal(err)
	}
	defer traced.Close()
	tab := traced.Tabs()[0]
	if _, err := tab.Navigate(t.Context(), url, time.Minute); err != nil {
		t.Fatal(err)
	}
	page, err := tab.Look(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	const want = `<h1>Shop</h1><script></script><script-list>Kept</script-list><script></script><p>&lt;script&gt; too`
	if got := page.Frames()[0].Copy.HTML(); !strings.Contains(got, want) {
		t.Error(got)
	}
}

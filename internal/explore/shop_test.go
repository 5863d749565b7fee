package explore_test

import (
	"context"
	"html/template"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/explore"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/workspace"
)

// shop has one basket, and a checkout of two pages that wants a British postcode.
type shop struct {
	mu sync.Mutex
	// AsksForCard puts a card field on the last page.
	AsksForCard bool
	Basket      []string
	Name        string
	Refused     bool
	Orders      []string
	lose        string
}

var shopPages = template.Must(template.New("").Parse(`
{{define "top"}}<!doctype html><title>Shop</title><nav><a href="/">Products</a> <a href="/basket">Basket</a> <a href="/orders">Orders</a></nav><main>{{end}}
{{define "/"}}{{template "top"}}<h1>Products</h1><ul>
	<li><h3>Green teapot</h3><form method=post action="/add?p=Green teapot"><button>Add to basket</button></form>
	<li><h3>Linen towel</h3><form method=post action="/add?p=Linen towel"><button>Add to basket</button></form></ul>{{end}}
{{define "/basket"}}{{template "top"}}<h1>Basket</h1>{{if .Basket}}<ul>{{range .Basket}}<li><b>{{.}}</b><form method=post action="/remove?p={{.}}"><button>Remove</button></form>{{end}}</ul>
	<a href="/checkout">Proceed to checkout</a>{{else}}<p>Your basket is empty</p>{{end}}{{end}}
{{define "/checkout"}}{{template "top"}}<h1>Delivery</h1><form method=post><p><label>Name <input name=name required value="{{if .Refused}}{{.Name}}{{end}}"></label>
	<p><label>Postcode <input name=code required></label>{{if .Refused}}<span class=error>That is not valid here</span>{{end}}</p><button>Continue</button></form>{{end}}
{{define "/preview"}}{{template "top"}}<h1>Preview</h1><p>For {{.Name}}</p><form method=post>
	{{if .AsksForCard}}<label>Card number <input name=card></label>{{end}}<button>Place order</button></form>{{end}}
{{define "/orders"}}{{template "top"}}<h1>Orders</h1>{{if .Orders}}<table><tr><th>Number<th></tr>{{range $i, $_ := .Orders}}<tr><td>90{{$i}}<td><a href="/orders/{{$i}}">View</a>{{end}}</table>{{end}}{{end}}
{{define "order"}}{{template "top"}}<h1>Your order</h1><p>For {{.}}</p>{{end}}`))

func (s *shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	path, product := r.URL.Path, r.FormValue("p")
	if n, err := strconv.Atoi(strings.TrimPrefix(path, "/orders/")); err == nil && n < len(s.Orders) {
		_ = shopPages.ExecuteTemplate(w, "order", s.Orders[n])
		return
	} else if s.Refused = false; r.Method == http.MethodGet {
		_ = shopPages.ExecuteTemplate(w, path, s)
		return
	}
	next := map[string]string{"/add": "/", "/remove": "/basket", "/checkout": "/preview", "/preview": "/orders/" + strconv.Itoa(len(s.Orders))}[path]
	switch {
	case path == s.lose:
	case path == "/add" && !slices.Contains(s.Basket, product):
		s.Basket = append(s.Basket, product)
	case path == "/remove":
		s.Basket = slices.DeleteFunc(s.Basket, func(line string) bool { return line == product })
	case path == "/checkout":
		if s.Name, s.Refused = r.FormValue("name"), !strings.Contains(r.FormValue("code"), " "); s.Refused {
			_ = shopPages.ExecuteTemplate(w, path, s)
			return
		}
	case path == "/preview":
		s.Orders, s.Basket = append(s.Orders, s.Name), nil
	}
	http.Redirect(w, r, next, http.StatusSeeOther)
}

func exploreShop(t *testing.T, s *shop) (*explore.Explorer, *workspace.Tests) {
	t.Parallel()
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	e := explorer(t, explore.Setup{URL: server.URL, Write: true})
	out := must(e.All(t.Context(), "", explore.GenerateOptions{Strategy: "focused", Focus: "item past place"}))
	return e, out.Tests
}

func TestAShopIsFollowedFromTheBasketToAPastOrder(t *testing.T) {
	s := &shop{}
	e, tests := exploreShop(t, s)
	mustHave(t, tests, "Add an item to the basket", "Remove an item from the basket", "Place an order", "Open a past order")
	e.Runner.Timeout = 500 * time.Millisecond
	for lose, id := range map[string]string{"/add": "add-an-item-to-the-basket", "/remove": "remove-an-item-from-the-basket", "/preview": "place-an-order"} {
		s.mu.Lock()
		s.lose, s.Basket = lose, nil
		s.mu.Unlock()
		if must(e.Run(t.Context(), []string{"test-" + id}))[0].Result.Status != result.Failed {
			t.Errorf("%s passed with %s lost", id, lose)
		}
	}
	kept := must(e.Workspace.Keep(t.TempDir()))
	if basket := must(load(kept[0])); !basket[0].IsSerial() {
		t.Errorf("the tests of the one basket may run at the same time: %v", basket[0].Tags)
	}
}

func TestNoOrderIsPlacedThatAsksForACard(t *testing.T) {
	s := &shop{AsksForCard: true}
	_, tests := exploreShop(t, s)
	if reason := untested(tests, "Proceed to checkout"); len(s.Orders)+len(s.Basket) > 0 || !strings.Contains(reason, "payment") {
		t.Errorf("orders %q, basket %q, and the reason %q", s.Orders, s.Basket, reason)
	}
}

func TestWhatWasInTheBasketIsNeitherOrderedNorRemoved(t *testing.T) {
	s := &shop{Basket: []string{"Green teapot"}}
	_, tests := exploreShop(t, s)
	if mustHave(t, tests, "Remove an item from the basket"); len(s.Orders) > 0 || !slices.Equal(s.Basket, []string{"Green teapot"}) {
		t.Errorf("orders %q, and basket %q", s.Orders, s.Basket)
	}
}

func TestAnInterruptedSearchKeepsItsTestsAndAddsTheRest(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(&shop{AsksForCard: true})
	defer server.Close()
	e, options := explorer(t, explore.Setup{URL: server.URL, Write: true}), explore.GenerateOptions{Strategy: "focused", Focus: "item"}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var proved []string
	e.OnProgress = func(news explore.Progress) {
		if name, is := strings.CutPrefix(news.Message, "Proved "); is {
			proved = append(proved, name)
			interrupt()
		}
	}
	if _, err := e.All(ctx, "", options); err == nil || len(proved) != 1 {
		t.Fatalf("%v after %q", err, proved)
	}
	tests := must(e.All(t.Context(), "", options)).Tests
	if want := []string{"Remove an item from the basket", "Add an item to the basket"}; !slices.Equal(proved, want) || !slices.Equal(names(tests), want) {
		t.Errorf("proved %q, and kept %q", proved, names(tests))
	}
}

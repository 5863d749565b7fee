package demo

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
)

type product struct {
	ID, Name, About string
	Cents           int
}

type order struct {
	Number int
	Items  string
	Cents  int
}

// Products lists what the shop sells.
func (*visit) Products() []product {
	return []product{
		{"teal", "Teal PLA", "1 kg, 1.75 mm. Easy to print, with a matt finish.", 2200},
		{"amber", "Amber PETG", "1 kg, 1.75 mm. Tough and translucent.", 2650},
		{"graphite", "Graphite ABS", "750 g, 1.75 mm. Stands up to heat.", 1900},
	}
}

// Total is the price of the cart, in cents.
func (a *account) Total() int {
	total := 0
	for _, p := range a.Cart {
		total += p.Cents
	}
	return total
}

func euros(cents int) string { return fmt.Sprintf("€%d.%02d", cents/100, cents%100) }

func changeCart(v *visit) {
	named := func(field string) func(product) bool {
		return func(p product) bool { return p.ID == v.Field(field) }
	}
	if at := slices.IndexFunc(v.Account.Cart, named("remove")); at >= 0 {
		v.Account.Cart = slices.Delete(v.Account.Cart, at, at+1)
	}
	if at := slices.IndexFunc(v.Products(), named("add")); at >= 0 {
		v.Account.Cart = append(v.Account.Cart, v.Products()[at])
		v.redirect("/shop", v.Products()[at].Name+" is in your cart.")
		return
	}
	v.redirect("/checkout", "")
}

const (
	firstOrderNumber = 1041
	// paymentTime stands for the time that a payment provider takes.
	paymentTime = 250 * time.Millisecond
)

var cardNumber = regexp.MustCompile(`^(\d ?){16}$`)

// pay has a bug on purpose, of the kind that only an impatient user finds: the cart is emptied after the payment,
// and nothing stops a second click in the meantime, so that a double click orders twice.
func pay(v *visit) {
	buyer := v.Account
	switch {
	case len(buyer.Cart) == 0:
		v.answer(http.StatusConflict, "Your cart is empty.")
		return
	case v.Field("name") == "" || v.Field("address") == "":
		v.answer(http.StatusUnprocessableEntity, "Enter a name and an address.")
		return
	case !cardNumber.MatchString(v.Field("card")):
		v.answer(http.StatusUnprocessableEntity, "A card number has 16 digits.")
		return
	}
	var names []string
	for _, p := range buyer.Cart {
		names = append(names, p.Name)
	}
	placed := order{Items: strings.Join(names, ", "), Cents: buyer.Total()}
	v.mu.Unlock()
	time.Sleep(paymentTime)
	v.mu.Lock()
	placed.Number = firstOrderNumber + len(buyer.Orders)
	buyer.Orders, buyer.Cart = append(buyer.Orders, placed), nil
	v.pending = fmt.Sprintf("Thank you. Order %d is on its way.", placed.Number)
	v.answer(http.StatusCreated, "Paid")
}

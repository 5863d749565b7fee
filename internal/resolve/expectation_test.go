package resolve

import (
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/step"
)

func TestATranslationMustSayWhatItsExpectationSays(t *testing.T) {
	for _, c := range []struct{ sentence, right, wrong string }{
		{`The shipping form appears`, `Expect the page to show "Shipping address"`, `Expect the page not to show "Shipping address"`},
		{`The Save button has vanished`, `Expect the "Save" button to be gone`, `Expect the "Save" button to be visible`},
		{`The Save button ought to have disappeared by now`, `Expect the "Save" button to be hidden`, `Expect the "Save" button to be visible`},
		{`The Save button isn't there anymore`, `Expect the "Save" button not to be visible`, `Expect the "Save" button to be visible`},
		{`The Save button has not vanished`, ``, `Expect the "Save" button to be gone`},
		{`The Save button has evaporated`, ``, `Expect the "Save" button to be visible`},
		{`The Save button appears`, `Expect the "Save" button to be visible`, `Expect the "Save" button to be invisible`},
		{`The profile was stored`, `Expect the page to show "Profile stored"`, `Expect the page to show "Profile"`},
		{`The profile was stored`, ``, `Expect the page to show "Profile" / Expect the page to show "stored"`},
		{`Order 13 has been shipped`, `Expect the page to show "Order 13 was shipped"`, `Expect the page to show "Order 13 pending, Order 12 shipped"`},
		{`Bob was invited by Ana`, `Expect the page to show "Bob invited by Ana"`, `Expect the page to show "Ana was invited by Bob"`},
		{`Bob was invited by Ana`, ``, `Expect the page to show "Bob invited Ana"`},
		{`The invoice was paid`, `Expect the page to show "Your invoice is paid"`, `Expect the page to show "Invoice will be paid"`},
		{`The message was sent`, `Expect the page to show "Message sent"`, `Expect the page to show "Sent"`},
		{`The cart and the offer appear`, `Expect the page to show "Cart" / Expect the page to show "Offer"`, `Expect the page to show "Cart"`},
		{`The profile was stored`, `Expect the page to show "Your profile has been stored"`, `Expect the page to show "Profile not stored"`},
		{`The profile was stored`, ``, `Expect the page to show "Unable to store the profile"`},
		{`The profile banner appears`, `Expect the "Profile" banner to be visible`, `Expect the page to show "Profile"`},
		{`An error about the card appears`, ``, `Expect the page to show "Card"`},
		{`The user is logged in`, `Expect the page to show "Logged in as Ana"`, `Expect the page to show "Logged out"`},
		{`There are no results`, `Expect the page to show "No results"`, `Expect the page to show "Results"`},
		{`The item was removed`, `Expect the page to show "Item removed"`, `Expect the page to show "Item"`},
		{`The cart has 3 mugs`, `Expect the page to show "Cart: 3 mugs"`, `Expect the page to show "Cart: 4 mugs"`},
		{`The cart appears and the offer is gone`, ``, `Expect the page not to show "Cart" / Expect the page to show "Offer"`},
		{`The order was cancelled`, `Expect the page to show "Order cancelled"`, `Expect the page to show "Order Cancel"`},
		{`The account was deleted`, `Expect the page to show "Account deleted"`, `Expect the page to show "Account will be deleted"`},
		{`The profile was stored`, ``, `Expect the Name field to contain "Profile stored"`},
		{`The profile was stored`, ``, `Expect the page to show "Profile stored: false"`},
		{`It is there`, ``, `Expect the page to show "It"`},
	} {
		free := step.Step{Verb: step.FreeCheck, Value: c.sentence}
		if _, err := ParseTranslation(free, strings.Split(c.right, " / ")); err != nil && c.right != "" {
			t.Errorf("%s: %s was refused: %v", c.sentence, c.right, err)
		}
		if _, err := ParseTranslation(free, strings.Split(c.wrong, " / ")); err == nil || strings.Contains(err.Error(), "is not a") {
			t.Errorf("%s: %s gave %v", c.sentence, c.wrong, err)
		}
	}
}

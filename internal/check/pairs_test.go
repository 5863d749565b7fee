package check_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/check"
)

// In a pair's page, [[a||b]] is a on the sound page and b on the broken one.
var variant = regexp.MustCompile(`\[\[(.*?)\|\|(.*?)\]\]`)

func sound(html string) string  { return variant.ReplaceAllString(html, "$1") }
func broken(html string) string { return variant.ReplaceAllString(html, "$2") }

const (
	staff = `<table><caption>Staff</caption><tr><th>Name<th>Team<th>Desk`
	boxes = `<style>.line{display:flex}.line>*{width:120px}.card{border:1px solid;margin:4px}</style>`
)

var pairs = []struct{ step, page string }{
	{`Expect the page to show "Kettle"`, `<p [[||style="opacity:0"]]>Kettle`},
	{`Expect the page to show "5 left"`, `<p>[[5||15]] left`},
	{`Expect the page to show "Lovely"`, `[[<p>Lovely</p><textarea aria-label=Note></textarea>||<textarea aria-label=Note>Lovely</textarea>]]`},
	{`Expect the page not to show "Kettle"`, `<ul><li>Teapot[[||<li>Kettle]]</ul>`},
	{`Expect the page not to show "Kettle"`, `<p>[[No results||Loading…]]`},
	{`Expect the page not to show "Kettle"`, `<p>[[Teapot||Something went wrong]]`},
	{`I should see "Kettle" exactly twice`, `<p>Kettle<p>Kettle[[||<p>Kettle]]`},
	{`Expect the Export button to be visible`, `<button [[||hidden]]>Export</button><p>Ready`},
	{`Expect the consent banner to be gone`, `<p>Welcome[[||<div style="position:fixed;bottom:0;left:0;right:0;background:#eee">We ask for your consent to measure visits. <button>Fine</button></div>]]`},
	{`Expect the Remove button in the Guests section to be hidden`, `<section><h2>[[Guests||Hosts]]</h2><p>Ana</section>`},
	{`Expect there to be 2 Remove buttons`, `<p>Ana <button>Remove</button><p>Bo <button [[||hidden]]>Remove</button>`},

	{`Expect the shipping fee to be "$4"`, `<dl><dt>Shipping fee<dd>[[$4||$14]]<dt>Tax<dd>$4</dl>`},
	{`Expect the shipping fee not to be "$4"`, `<table><tr><th>Shipping fee<td>[[$0||$4]]</table>`},
	{`Expect the shipping fee not to be "$4"`, `<dl><dt>Shipping fee<dd>[[$0||]]</dl>`},
	{`Expect the state to contain "Done"`, `<p>State: [[Done||Open]] · Review: Done`},
	{`Expect the reference to match /^R-\d+$/`, `<p>Reference: <b>R-[[12||null]]</b>`},
	{`Expect the profit to contain "$9.00"`, `<p>Profit: <b>[[$9.00||($9.00)]]</b>`},
	{`Expect the profit to be greater than 0`, `<p>Profit: <b>[[$7||$-7]]</b>`},
	{`Expect the followers to be at least 2000`, `<div><div style="font-size:30px">[[2.1K||1.9K]]</div><div>Followers</div></div>`},
	{`Expect the price to be less than 20`, `<p>Price: <s>[[$25||$15]]</s> <b>[[$15||$25]]</b>`},
	{`Expect the Desk column of the "Bo" row to have text "7"`, staff + `<tr><th colspan=3>Upstairs<tr><td rowspan=2>Ana<td>Sales<td>7<tr><td>Care<td>1<tr><td>Bo<td>[[Care<td>7||7<td>Care]]</table>`},

	{`Expect the Staff table to have 2 rows`, staff + `<tr><td>Ana<td>Sales<td>1<tr>[[<td>Bo<td>Care<td>2||<td colspan=3>Load more]]</table>`},
	{`Expect the table to have no rows`, boxes + `<div class=table><div class="line head"><b>Name</b><b>Team</b></div>[[<div>No staff yet</div>||<div class=line><span>Ana</span><span>Sales</span></div><div class=line><span>Bo</span><span>Care</span></div>]]</div>`},
	{`Expect the Staff table to have a row containing "Bo"`, staff + `<tr><td>[[Bo||Bodil]]<td>Care<td>2</table>`},
	{`Expect the matches to have 2 items`, boxes + `<h2>Matches</h2><div><div class=card>Kettle</div><div class=card>Teapot</div>[[||<div class=card>Cup</div>]]</div>`},
	{`Expect the matches not to contain "Cup"`, `<h2>Matches</h2><ul><li>Kettle[[||<li>Cup]]</ul><h2>Also bought</h2><ul><li>Cup</ul>`},
	{`Expect the Pinned section to contain "Cup"`, `<main><h2>Pinned</h2><ul><li>[[Cup||Kettle]]</ul><h2>Everything</h2><ul><li>Cup</ul></main>`},
	{`Expect the basket to be empty`, `<a href=/b>Basket</a><section><h2>Basket</h2>[[<p>Your basket is empty||<ul><li>Kettle</ul>]]</section>`},
	{`Expect "Ana" to come before "Bo"`, `<ul style="display:flex;flex-direction:[[column||column-reverse]]"><li>Ana<li>Bo</ul>`},

	{`Expect Order to be enabled`, `<a href=/o class="btn[[|| disabled]]">Order</a>`},
	{`Expect Order to be disabled`, `<button [[aria-disabled=true||]]>Order</button>`},
	{`Expect Gift to be checked`, `<label><input type=checkbox [[checked||]]> Gift</label>`},
	{`Expect Gift to be unchecked`, `[[<label><input type=checkbox> Gift</label>||<p>Gift]]`},
	{`Expect "Quiet hours" to be on`, `<div style="display:flex"><div><div>Quiet hours</div><div>No sounds at night</div></div><button role=switch aria-checked=[[true||false]] style="width:40px"></button></div>`},
	{`Expect Alerts to be off`, `<button role=switch aria-checked=[[false||true]]>Alerts</button>`},
	{`Expect Returns to be open`, `<details [[open||]]><summary>Returns</summary>Within a month</details>`},
	{`Expect the dialog to be closed`, `<p>Ready</p><dialog [[||open]]>Really?</dialog>`},
	{`Expect the Reviews tab to be selected`, `<div role=tablist><button role=tab aria-selected=[[false||true]]>Facts</button><button role=tab aria-selected=[[true||false]]>Reviews</button></div>`},
	{`Expect City to be focused`, `<label>City <input id=a></label><label>Street <input id=b></label><script>[[a||b]].focus()</script>`},
	{`Expect City to be marked as required`, `<label>City <input [[required||]]></label>`},
	{`Expect City to be read-only`, `<label>City <input [[readonly||]]></label>`},
	{`Expect City to have value "Oslo"`, `<label>City <input [[value||placeholder]]=Oslo></label>`},
	{`Expect City to be empty`, `<label>City <input [[placeholder||value]]=Oslo></label>`},
	{`Expect "Large" to be selected in Size`, `<label>Size <select><option>Small<option [[selected||]]>Large</select></label>`},
	{`Expect the Help link to point to "/help"`, `<a href="/help[[||ers]]">Help</a>`},
	{`Expect the title to contain "Basket"`, `<p>Ready<script>document.title = "[[Basket||Baskets]] – Acme"</script>`},
	{`Expect the title to be "Basket"`, `<p>Ready<script>document.title = "Basket[[|| – Acme]]"</script>`},
	{`Expect the URL to contain "/orders"`, `<p>Ready<script>history.replaceState(0, "", "[[/orders/1||/login?next=/orders]]")</script>`},
	{`The URL should match "^/orders/\d+$"`, `<p>Ready<script>history.replaceState(0, "", "/orders/[[12||new]]")</script>`},
	{`"9" is shown as Total`, `<p>Total: <b>[[9||19]]</b><p>Tax: <b>9</b>`},
	{`The "Basket" page appears`, `<a href=/b>Basket</a><script>document.querySelector("h1").textContent = "[[Your basket (2)||Empty the basket]]"</script><h2>Basket</h2>`},
	{`The Shop page is shown`, `<script>document.title = "[[Shop | Acme||Help | Shop]]"</script>`},
	{`The Store page is shown`, `<header><a class=brand href=/>[[Acme||Store]]</a></header><script>document.title = "[[Acme | Store||Store | Help]]"</script>`},
	{`I should be on the sign in page`, `<h3>Sign in</h3><script>document.title = "[[Sign-in||Help]] | Acme"</script>`},
	{`"Required" is shown below "Name"`, `<div><label>Name <input></label><p>[[Required||]]</div><div><label>City <input></label><p>[[||Required]]</div>`},
	{`"Required" is shown below "Name"`, `<label for=a>Name</label><br><input id=a><div>[[Required||]]</div><input aria-label=City><div>Required</div>`},
	{`"Required" is shown below "Name"`, `<div style="display:flex"><div><label>Name <input></label><p>[[Required||]]</div><div><label>City <input></label><p>Required</div></div>`},
	{`"Required" is not shown below "Name"`, `<div><label>Name <input></label><p>[[||Required]]</div><div><label>City <input></label><p>Required</div>`},
	{`"Required" is shown above Name`, `<div>[[<p>Required</p>||]]<label>Name <input></label>[[||<p>Required]]</div>`},
	{`"New" is shown next to "Kettle"`, `<ul><li><span>Kettle</span> [[<b>New</b>||]]<li><span>Teapot</span> <b>New</b></ul>`},
	{`"Saved" is shown in a green box`, `<div style="background:[[#d1e7dd||#f8d7da]]"><span>Saved</span></div>`},
	{`"Saved" is shown in a green box`, `<p style="color:green;[[border:1px solid||]]">Saved`},
	{`"Failed" is shown in red`, `<p style="color:[[#c00||#333]]">Failed`},
	{`Expect City to have the validation message "Please fill out this field"`, `<form id=f><label>City <input required></label></form><script>[[f.reportValidity()||]]</script>`},
	{`Expect City to have the validation message "Please fill out this field"`, `<form id=f><label>Street <input [[||required]]></label><label>City <input required></label></form><script>f.reportValidity()</script>`},
	{`Expect City to have the validation message "Too short"`, `<label>Street <input></label><p>[[||Too short]]</p><label>City <input></label><p>[[Too short||]]`},
	{`Expect the URL to end with "/orders"`, `<p>Ready<script>history.replaceState(0, "", "/orders[[||/1]]")</script>`},
}

func TestEachCheckHoldsOnASoundPageAndNotOnABrokenOne(t *testing.T) {
	for _, pair := range pairs {
		t.Run(pair.step, func(t *testing.T) {
			if v := judge(t, pair.step, pageOf(t, sound(pair.page)), check.Status{}); v.Truth != check.Holds {
				t.Errorf("%s on %s: %s", v.Truth, sound(pair.page), reasonOf(v))
			}
			if v := judge(t, pair.step, pageOf(t, broken(pair.page)), check.Status{}); v.Truth == check.Holds || reasonOf(v) == "" {
				t.Errorf("%s on %s, with the reason %q", v.Truth, broken(pair.page), reasonOf(v))
			}
		})
	}
}

func TestWithoutEvidenceNeitherACheckNorItsNegationHolds(t *testing.T) {
	for _, c := range []struct{ step, page string }{
		{`Expect the discount [[||not ]]to be "$4"`, `<p>Thank you`},
		{`Expect Gift [[||not ]]to be checked`, `<p>Gift`},
		{`Expect Order [[||not ]]to be enabled`, `<p>Thank you`},
		{`Expect the presence [[||not ]]to be "Away"`, `<p>Presence: Away since noon`},
		{`Expect the page [[||not ]]to show "Order placed"`, `<p>order placed`},
		{`Expect the stock to be [[greater than||at most]] 3`, `<p>Stock: 2 of 5`},
		{`"Required" is [[||not ]]shown below Day`, `<label>Day <input></label><label>Month <input></label><div>Required</div>`},
		{`"Saved" is [[||not ]]shown in a green box`, `<p>Saved`},
		{`Expect the basket [[||not ]]to be empty`, `<a href=/b>Basket</a><p>Welcome`},
	} {
		for _, sentence := range []string{sound(c.step), broken(c.step)} {
			if v := judge(t, sentence, pageOf(t, c.page), check.Status{}); v.Truth != check.Unknown {
				t.Errorf("%s %s on %s: %s", sentence, v.Truth, c.page, reasonOf(v))
			}
		}
	}
}

func TestAnUnknownVerdictSuggestsAnotherWording(t *testing.T) {
	v := judge(t, `Expect the shipping fee not to be "$4"`, pageOf(t, `<dl><dt>Shipping fee<dd></dl>`), check.Status{})
	if v.Truth != check.Unknown || !strings.Contains(v.Reason.Suggestion, `Expect the page not to show "$4"`) {
		t.Errorf("%s: %+v", v.Truth, v.Reason)
	}
}

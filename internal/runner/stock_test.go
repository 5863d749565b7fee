package runner_test

import "testing"

func TestAStepKeepsWithinItsSelector(t *testing.T) {
	t.Parallel()
	const other = `<div id=wish><label>Qty <input></label><button onclick="say('Wished')">Save</button><i class=spin>Busy</i></div>`
	runPairs(t, map[string]pair{
		"typing": {`I fill in "Qty" with "2" within "#cart" / the "Qty" field within "#cart" should contain "2" / the "Qty" field within "#wish" should be empty`,
			other + `<div id=cart>Cart [[<label>Qty <input></label>||]]</div>`, "Qty"},
		"a click": {`I press "Save" within "#cart" / I should see "Bought"`, other + `<div id=[[cart||card]]><button onclick="say('Bought')">Save</button></div>`, "#cart"},
		"a text":  {`I should not see "Busy" within "#cart"`, other + `<div id=[[cart||card]]>Cart</div>`, "#cart"},
		"absence": {`I should not see a ".spin" within "#cart"`, other + `<div id=cart>Cart [[||<i class=spin>Wait</i>]]</div>`, "visible"},
		"no box":  {`I should not see a ".spin" within "#cart"`, other + `<div id=[[cart||card]]>Cart</div>`, "#cart"},
		"a radio": {`I choose "Yes" within "#b" / the "#y" element should be checked`,
			`<p><label><input type=radio name=a>Yes</label><p id=b><label><input type=radio name=b>No</label>[[<label><input id=y type=radio name=b>Yes</label>||]]`, "Yes"},
	})
}

func TestAnOptionIsPickedByItsPlace(t *testing.T) {
	t.Parallel()
	runPairs(t, map[string]pair{
		"after a prompt": {`Pick the second option in Size / Expect Size to have value "M"`,
			`<label>Size <select><option value="">Choose…<option>S[[<option>M<option>L||]]</select></label>`, "too few"},
		"the last radio": {`Select the last option in Size / Expect L to be checked`,
			`<fieldset><legend>Size</legend><label><input type=radio name=s>S</label><label><input type=radio name=s [[||disabled]]>L</label></fieldset>`, "disabled"},
	})
}

func TestStockChecksOfThePage(t *testing.T) {
	t.Parallel()
	runPairs(t, map[string]pair{
		"home":      {`Click Leave / I should be on the homepage`, `<button onclick="history.pushState(0, '', '[[/app||/away]]')">Leave</button>`, "/away"},
		"status":    {`Click Leave / the response status code should be 404`, `<a href="/wait?ms=0&status=[[404||403]]">Leave</a>`, "40"},
		"a pattern": {`I should see text matching "\d+ items"`, `<p>[[12||No]] items`, "No items"},
		"a bubble": {`Click Send / Expect Email to have the validation message "Please fill out this field"`,
			`<form [[||novalidate]] onsubmit="return false"><label>Email <input required></label><button>Send</button></form>`, "no validation message"},
	})
}

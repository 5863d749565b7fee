package runner_test

import "testing"

func TestPointer(t *testing.T) {
	t.Parallel()
	runSituations(t, map[string]situation{
		"a button under a fixed footer": {
			page:  `<div style="height:660px"></div><button onclick="did('send')">Send</button><div style="height:900px"></div><footer onclick="did('footer')" style="position:fixed;inset:auto 0 0;height:120px;background:#ccc"></footer>`,
			steps: `Click Send`, did: "send",
		},
		"a button behind a clear sheet": {
			page:  `<button onclick="did('send')">Send</button><div onclick="did('sheet')" style="position:fixed;inset:0"></div>`,
			steps: `Click Send`, fails: "is covered by",
		},
		"a button that is half covered": {
			page:  `<button onclick="did('send')" style="width:300px">Send</button><div onclick="did('chat')" style="position:fixed;left:100px;top:0;width:400px;height:60px;background:#ccc"></div>`,
			steps: `Click Send`, did: "send",
		},
		"a button that pulses in place": {
			page:  `<style>@keyframes p{50%{transform:scale(1.2)}}</style><button style="animation:p .5s infinite;margin:40px" onclick="did('go')">Go on</button>`,
			steps: `Click Go on`, did: "go",
		},
		"a button that bobs for ever": {
			page:  `<style>@keyframes b{50%{transform:translateY(4px)}}</style><button style="animation:b .2s infinite;padding:20px" onclick="did('go')">Go on</button>`,
			steps: `Click Go on`, did: "go",
		},
		"a list that a script slides in": {
			page: `<div id=l style="position:absolute;top:500px"><button style="display:block" onclick="did('one')">One</button><button style="display:block" onclick="did('two')">Two</button><button style="display:block" onclick="did('three')">Three</button></div>
				<script>let y=500;const t=setInterval(()=>{l.style.top=(y-=12)+'px';if(y<40)clearInterval(t)},16)</script>`,
			steps: `Click Two`, did: "two",
		},
		"a page that scrolls in the middle of a press": {
			page:  `<button onmousedown="this.onmousedown = null; scrollBy(0, 300)" onclick="did('send')">Send</button><div style="height:2000px" onclick="did('beside')"></div>`,
			steps: `Click Send`, did: "send",
		},
		"a scroll that brings a small neighbour under the pointer": {
			page:  `<form onsubmit="did('send'); return false" style="margin:100px 0 2000px"><input type=submit value=Send style="height:30px" onmousedown="this.onmousedown = null; scrollBy(0, 30)"><div style="height:40px">Files</div></form>`,
			steps: `Click Send`, did: "send",
		},
		"a button that is aria-disabled": {
			page:  `<div role=button aria-disabled=true onclick="did('pay')">Pay</div>`,
			steps: `Click Pay`, fails: "is disabled",
		},
		"a button in a disabled fieldset": {
			page:  `<fieldset disabled><button onclick="did('pay')">Pay</button></fieldset>`,
			steps: `Click Pay`, fails: "is disabled",
		},
		"a link that takes no pointer events": {
			page:  `<p onclick="did('paragraph')"><a href="#x" style="pointer-events:none">Next</a></p>`,
			steps: `Click Next`, fails: "is disabled",
		},
		"a row with a button in its middle": {
			page:  `<table width=600><tr onclick="did('row')"><td>Ana<td align=center><button style="width:400px" onclick="event.stopPropagation();did('delete')">Delete</button><td>Lyon</table>`,
			steps: `Click the row containing "Ana"`, did: "row",
		},
		"smooth scrolling": {
			page:  `<style>html{scroll-behavior:smooth}</style><div style="height:4000px"></div><button onclick="did('end')">Finish</button>`,
			steps: `Click Finish`, did: "end",
		},
		"double and right clicks": {
			page:  `<p ondblclick="did('double')" oncontextmenu="did('right');return false">Report</p>`,
			steps: `Double-click Report / Right-click Report`, did: "double, right",
		},
		"a scaled frame of another site, below the fold": {
			page:  `<div style="height:1500px"></div><iframe id=f style="transform:scale(.6);width:600px"></iframe><script>f.src=elsewhere('/other')</script>`,
			other: `<button style="margin-left:400px" onclick="did('inner');say('Done')">Accept</button>`,
			steps: `Click Accept / Expect the page to show "Done"`, did: "inner",
		},
		"a frame that a script wrote": {
			page:  `<iframe id=f></iframe><script>const d=f.contentDocument;d.open();d.write('<button onclick="parent.did(1)">Inside</button>');d.close()</script>`,
			steps: `Click Inside`, did: "1",
		},
		"a frame with srcdoc": {
			page:  `<iframe srcdoc="<button onclick='parent.did(1)'>Inside</button>"></iframe>`,
			steps: `Click Inside`, did: "1",
		},
		"a frame that never loads": {
			page:  `<iframe src="/other?ms=60000"></iframe><button onclick="did('go')">Go on</button>`,
			steps: `Click Go on`, did: "go",
		},
		"a closed shadow root that came with the HTML": {
			page:  `<div><template shadowrootmode=closed><p>Overdue</p></template></div>`,
			steps: `I should not see "Overdue"`, fails: "still shows",
		},
		"a pop-up of the same site that closes itself": {
			page:  `<button onclick="window.open('/other?ms=100','p','width=500,height=400')">Connect</button>`,
			other: `<button onclick="did('look')">Look</button><button onclick="opener.say('Connected');window.close()">Allow</button>`,
			steps: `Click Connect / Switch to the new tab / Click Look / Click Allow / Expect the page to show "Connected"`, did: "look",
		},
		"a link that opens no tab": {
			page:  `<a href="#terms">Terms</a>`,
			steps: `Click Terms / Switch to the new tab`, fails: "no new tab",
		},
		"a tab by its title": {
			page: `<a href="/other" target=_blank>Terms</a>`, other: `<title>Our terms</title>Be kind`,
			steps: `Click Terms / Switch to the tab titled "Our terms" / I should see "Be kind" / Close the tab / I should see "Terms"`,
		},
		"a name that holds a verb": {
			page:  `<button onclick="did('save')">Save</button><button onclick="did('both')">Save and go back</button>`,
			steps: `Click Save and go back`, did: "both",
		},
		"a button under the tooltip of the last one": {
			page:  `<style>i{display:none;position:absolute;left:0;top:20px;width:300px;height:80px;background:#ccc}div:hover>i{display:block}</style><div><button>Info</button><i>More about it</i></div><p><button onclick="did('next')">Next</button>`,
			steps: `Click Info / Click Next`, did: "next",
		},
		"the exact name, after a slow timer": {
			page:  `<button onclick="did('draft')">Publish later</button><script>setTimeout(()=>document.body.insertAdjacentHTML('beforeend','<button onclick=did(1)>Publish</button>'),1400)</script>`,
			steps: `Click Publish`, did: "1",
		},
		"an item that is drawn only when scrolled to": {
			page:  `<div style="height:3000px"></div><script>onscroll=()=>scrollY>1200&&say('Chapter nine')</script>`,
			steps: `Scroll to "Chapter nine"`,
		},
		"a drag that needs a long press": {
			page: `<p style="user-select:none" onpointerdown="t=setTimeout(()=>held=1,250)">Parcel</p><p style="padding:60px" onpointerup="held&&did('dropped')">Van</p>
				<script>var t,held;onpointermove=()=>clearTimeout(t)</script>`,
			steps: `Drag Parcel onto Van`, did: "dropped",
		},
		"a frame that may not run scripts": {
			page: `<iframe sandbox srcdoc="<p>Dear Ana</p><label><input type=checkbox>Seen</label>"></iframe><iframe sandbox=allow-same-origin src=/other></iframe>`, other: `<details><summary>More</summary>Regards</details>`,
			steps: `I should see "Dear Ana" / Check Seen / Click More / I should see "Regards" / I should not see "Unsubscribe"`,
		},
		"frames that are not HTML": {
			page:  `<iframe src="data:application/pdf,x"></iframe><iframe src="data:text/xml,<a>b</a>"></iframe><object data="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>"></object><iframe src="http://127.0.0.1:1/"></iframe><button onclick="did('go')">Go on</button>`,
			steps: `Click Go on / I should not see "Refused"`, did: "go",
		},
		"a dialog and a closed root in a frame of another site": {
			page:  `<iframe id=f></iframe><script>f.src=elsewhere('/other')</script>`,
			other: `<div id=h></div><script>h.attachShadow({mode:'closed'}).innerHTML='<button onclick="did(confirm(1))">Pay</button>'</script>`,
			steps: `Click Pay / Accept the dialog`, did: "true",
		},
		"a pop-up that is written, and one that gets its address later": {
			page: `<button onclick="const w=window.open();w.document.write('<p>Receipt</p>');w.document.close()">Print</button><button onclick="const w=window.open();wait(200).then(()=>w.location='/other')">Pay</button>`, other: `Bank`,
			steps: `Click Print / Switch to the new tab / I should see "Receipt" / Close the tab / Click Pay / Switch to the new tab / I should see "Bank"`,
		},
		"a form whose fields hide its own properties": {
			page:  `<form onsubmit="did('sent');return false"><label>Title <input name=title></label><input type=hidden name=style><input type=hidden name=matches><input type=hidden name=children><input type=hidden name=id><button name=submit>Send</button></form>`,
			steps: `Type "abc" into Title / Click Send`, did: "sent",
		},
		"selectors": {
			page:  `<button id=a onclick="did('a')"></button><button data-testid=b onclick="did('b')"></button><i onclick="did('c')">c</i>`,
			steps: `Click css=#a / Click testid=b / Click xpath=//i`, did: "a, b, c",
		},
		"a selector that fits two": {
			page:  `<button onclick="did('a')">A</button><button onclick="did('b')">B</button>`,
			steps: `Click css=button`, fails: "2 elements match",
		},
		"sections that are open already": {
			page:  `<details open ontoggle="window.n&&did(this.open);window.n=1"><summary>More</summary>Small print</details>`,
			steps: `Expand More / I should see "Small print" / Collapse More / I should not see "Small print"`, did: "false",
		},
		"dragging to a place below the fold": {
			page:  `<p draggable=true ondragstart="event.dataTransfer.setData('text','x')">Parcel</p><div style="height:1500px"></div><p ondragover="return false" ondrop="did('dropped')" style="padding:40px">Van</p>`,
			steps: `Drag Parcel onto Van`, did: "dropped",
		},
	})
}

func TestLongLists(t *testing.T) {
	t.Parallel()
	list := func(extra string) string {
		return `<table onclick="did(event.target.closest('tr').cells[0].textContent)"><tr><th>Part<th></tr><tbody id=b></table><script>
			for (let n = 1; n <= 400; n++) b.insertAdjacentHTML('beforeend', '<tr><td>Part ' + n + '<td><button>Restock</button> <button aria-label="Drop ' + n + '">x</button>');` + extra + `</script>`
	}
	runSituations(t, map[string]situation{
		"by its row":             {page: list(""), steps: `Click Restock in the row containing "Part 377"`, did: "Part 377"},
		"by a name of its own":   {page: list(""), steps: `Click the "Drop 37" button`, did: "Part 37"},
		"by its order":           {page: list(""), steps: `Click the last "Restock" button`, did: "Part 400"},
		"a name in every row":    {page: list(""), steps: `Click Restock`, fails: "400 elements match"},
		"a name in two far rows": {page: list(`b.rows[399].cells[0].textContent = 'Part 200'`), steps: `Click Restock in the row containing "Part 200"`, fails: "match"},
		"text that was in another row all along": {
			page:  list(`b.onclick = () => wait(300).then(() => b.rows[299].remove())`),
			steps: `Click the "Drop 37" button / I should see "Part 300"`, did: "Part 37", fails: "does not show",
		},
	})
}

func TestAFilledFormIsSentWithItsOwnButton(t *testing.T) {
	t.Parallel()
	const page = `<button onclick="did('bar')">Join</button><form onsubmit="did('news'); return false"><label>Email <input></label><button>Join</button></form>
		<form onsubmit="did('club'); return false"><label>Name <input></label><button>Join</button><button type=button>Help</button></form><button>Help</button><label>Note <input></label>`
	runSituations(t, map[string]situation{
		"the one last filled": {page: page, steps: `Type "a" into Email / Type "b" into Name / Click Join`, did: "club"},
		"none filled":         {page: page, steps: `Click Join`, fails: "3 elements match"},
		"a field of no form":  {page: page, steps: `Type "a" into Email / Type "b" into Note / Click Join`, fails: "3 elements match"},
		"sent already":        {page: page, steps: `Type "a" into Email / Click Join / Click Join`, did: "news", fails: "3 elements match"},
		"another button":      {page: page, steps: `Type "b" into Name / Click Help`, fails: "2 elements match"},
	})
}

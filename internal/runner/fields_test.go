package runner_test

import "testing"

func TestFields(t *testing.T) {
	t.Parallel()
	runSituations(t, map[string]situation{
		"a number field that refills itself with zero": {
			page:  `<label>Count <input type=number value=7 oninput="if(!this.value)this.value=0"></label>`,
			steps: `Set Count to 25 / Expect Count to have value "25"`,
		},
		"a mask that holds digits of its own": {
			page: `<label>Phone <input id=p value="1-2-3"></label><script>let d='123';p.onkeydown=e=>{if(e.ctrlKey)return;e.preventDefault();
				if(e.key=='Backspace')d=d.slice(0,-1);else if(/^\d$/.test(e.key))d+=e.key;p.value=[...d].join('-')}</script>`,
			steps: `Type "98" into Phone / Expect Phone to have value "9-8"`,
		},
		"key listeners on the document": {
			page:  `<label>Word <input></label><script>const keys=[];document.onkeyup=e=>{keys.push(e.key);say(keys.join('+'))}</script>`,
			steps: `Type "aB1" into Word / I should see "a+B+1"`,
		},
		"a field that takes nothing": {
			page:  `<label>Age <input type=number></label>`,
			steps: `Type "ab" into Age`, fails: "did not take the text",
		},
		"a field that is meant to take nothing": {
			page:  `<label>Age <input type=number></label>`,
			steps: `Type "ab" into Age / Expect Age to be empty`,
		},
		"appending, clearing and new lines": {
			page:  `<label>Note <textarea>one</textarea></label><button onclick="did(document.querySelector('textarea').value)">Save</button>`,
			steps: `Append "\ntwo" to Note / Click Save / Clear Note / Click Save`, did: "one\ntwo, ",
		},
		"code boxes that pass the focus on a frame later": {
			page: `<div id=b><input maxlength=1 aria-label=Code><input maxlength=1><input maxlength=1></div>
				<script>b.oninput=e=>requestAnimationFrame(()=>{e.target.nextElementSibling?.focus();say([...b.children].map(i=>i.value).join('/'))})</script>`,
			steps: `Type "123" into Code / I should see "1/2/3"`,
		},
		"a date in the wrong form": {
			page:  `<label>Due <input type=date onchange="did('changed')"></label>`,
			steps: `Type "next week" into Due`, fails: "2031-03-09",
		},
		"a slider out of range": {
			page:  `<label>Volume <input type=range max=10 oninput="did('moved')"></label>`,
			steps: `Set Volume to 11`, fails: "from 0 to 10",
		},
		"a slider that the page draws": {
			page:  `<div role=slider tabindex=0 aria-label=Volume aria-valuenow=2 style="height:20px;background:#ccc" onkeydown="this.ariaValueNow=+this.ariaValueNow+(event.key=='ArrowRight'?1:-1)"></div>`,
			steps: `Set Volume to 5 / Expect Volume to have value "5"`,
		},
		"a covered field": {
			page:  `<label>Name <input oninput="did('typed')"></label><div style="position:fixed;inset:0;background:#0008"></div>`,
			steps: `Type "Ana" into Name`, fails: "is covered by",
		},
		"an option that is only a part of another": {
			page:  `<label>Land <select onchange="did(this.value)"><option>Chad<option>Guinea-Bissau</select></label>`,
			steps: `Select "Guinea" from Land`, fails: `has no option "Guinea"`,
		},
		"a clear select that lies over its drawing": {
			page:  `<label for=s>Size</label><div style="position:relative;width:120px;border:1px solid"><span>S</span><select id=s onchange="did(this.value)" style="opacity:0;position:absolute;inset:0;width:100%"><option>S<option>M</select></div>`,
			steps: `Select "M" from Size`, did: "M",
		},
		"an editor in a frame": {
			page:  `<iframe id=f title=Letter></iframe><button onclick="did(f.contentDocument.body.innerText)">Send</button><script>f.contentDocument.body.innerHTML='old';f.contentDocument.designMode='on'</script>`,
			steps: `Type "new" into Letter / Click Send`, did: "new",
		},
		"a field that is redrawn on each key": {
			page:  `<div id=d></div><script>let v='';function draw(){d.innerHTML='<label>Name <input></label>';const i=d.querySelector('input');i.value=v;i.oninput=()=>{v=i.value;draw();d.querySelector('input').focus()}}draw()</script>`,
			steps: `Type "Ana" into Name / Expect Name to have value "Ana"`,
		},
		"a field that loses the focus halfway": {
			page:  `<label>Name <input oninput="this.value.length==2&&o.focus()"></label><label>Coupon <input id=o></label>`,
			steps: `Type "Anabel" into Name`, fails: "lost the focus",
		},
		"a disabled option": {
			page:  `<label>Size <select onchange="did(this.value)"><option>S<option disabled>M</select></label>`,
			steps: `Select "M" from Size`, fails: "is disabled",
		},
		"options with no control named": {
			page:  `<select onchange="did(this.value)"><option>Tea<option>Milk</select><label><input type=radio name=r onchange="did('large')">Large</label><label><input type=radio name=r>Small</label>`,
			steps: `Select "Milk" / Select "Large"`, did: "Milk, large",
		},
		"several options": {
			page:  `<label>Days <select multiple onchange="did([...this.selectedOptions].map(o=>o.text))"><option>Mon<option>Tue<option>Wed</select></label>`,
			steps: `Choose options "Mon, Wed" in select "Days"`, did: "Mon,Wed",
		},
		"a dropdown with no roles, and the same word outside it": {
			page: `<p onclick="did('wrong')">Oslo</p><div><label>City</label><div class=select style="cursor:pointer;border:1px solid" onclick="m.hidden=false">Pick one</div></div>
				<ul id=m hidden onclick="did(event.target.textContent);this.hidden=true"><li>Bern<li>Oslo</ul>`,
			steps: `Choose "Oslo" in the City dropdown`, did: "Oslo",
		},
		"a combobox that lists only what is typed": {
			page: `<label>City <input id=c role=combobox aria-expanded=false></label><ul id=m role=listbox onclick="did(event.target.textContent)"></ul>
				<script>c.oninput=()=>wait(100,'GET').then(()=>m.innerHTML=c.value=='Oslo'?'<li role=option>Oslo East<li role=option>Oslo':'')</script>`,
			steps: `Choose "Oslo" in City`, did: "Oslo",
		},
		"a field whose suggestions the browser draws": {
			page:  `<label>City <input list=l oninput="if (value == 'Oslo') did(value)"></label><datalist id=l><option>Bern<option>Oslo</datalist>`,
			steps: `Choose "Oslo" in City`, did: "Oslo",
		},
		"options with typographic marks": {
			page:  `<label>Country <select onchange="did(value)"><option>Chad<option value=ci>C&ocirc;te d&rsquo;Ivoire<option value=other>Other&hellip;</select></label>`,
			steps: `Choose "Côte d'Ivoire" in Country / Choose "Other…" in Country`, did: "ci, other",
		},
		"a filter that folds its list away frame by frame": {
			page: `<label>Filter <input id=f></label><p id=p>Ferns</p><script>f.oninput = () => {
				if (!f.value) return did(p.hidden ? 'cleared after' : 'cleared during');
				const end = Date.now() + 400, fold = () => Date.now() < end ? requestAnimationFrame(fold) : p.hidden = true;
				fold() }</script>`,
			steps: `Type "x" into Filter / Clear Filter`, did: "cleared after",
		},
		"a checkbox that the page sets back": {
			page:  `<label><input type=checkbox onclick="did('clicked');return false">Gift</label>`,
			steps: `Check Gift`, fails: "did not change", did: "clicked",
		},
		"a switch that waits for the server": {
			page:  `<button role=switch aria-checked=false onclick="did('flip');wait(300).then(()=>this.ariaChecked=true)">Alerts</button>`,
			steps: `Turn on Alerts / Turn on Alerts`, did: "flip",
		},
		"a hidden checkbox whose label holds a link": {
			page:  `<label><input type=checkbox hidden onchange="did('ticked')">I accept <a href="#t" onclick="did('link')">the general terms of sale</a> now</label>`,
			steps: `Check the "I accept" checkbox`, did: "ticked",
		},
		"keys and chords": {
			page:  `<label>Find <input onkeydown="if(event.ctrlKey&&event.key=='k'||event.key=='Escape')did(event.key)"></label>`,
			steps: `Press Escape in Find / Press Control+K`, did: "Escape, k",
		},
		"remembering": {
			page:  `<p aria-label="Order number" role=note>A-17</p><label>Reference <input></label>`,
			steps: `Remember the text of Order number as order / Type "${order}" into Reference / Expect Reference to have value "A-17"`,
		},
	})
}

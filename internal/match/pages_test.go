package match_test

// In these pages the rel attribute marks the elements that tests expect. The matcher does not read it.

const style = `<style>body{margin:0}header{height:50px}aside{float:left;width:200px;height:700px}main{margin-left:220px}
.card{display:inline-block;width:220px;vertical-align:top}svg{width:16px;height:16px;stroke:#000;fill:none}i{display:inline-block;width:16px;height:16px}label{display:block}</style>`

const adminPage = style + `<header><a rel="logo" class="brand" href="/">Acme</a> <input rel="search" type="search" placeholder="Find anything">
<button rel="bell"><i class="fa fa-bell"></i></button> <button rel="burger"><svg viewBox="0 0 24 24"><path d="M4 6h16M4 12h16M4 18h16"/></svg></button>
<a rel="logout" href="/out">Log out</a> <a rel="help" href="/help">Help</a></header>
<aside><ul><li><a rel="inbox" href="/inbox">Inbox <span class="badge">12</span></a><li><a rel="junk" href="/junk">Junk</a>
<li><a rel="settings" href="/settings">Settings</a><li><a href="/help">Help</a><li><a rel="order" href="/o/21">Order 21</a></ul></aside>
<main><h1>Team</h1><button rel="unsubscribe">Unsubscribe</button> <button>Delete account</button> <button>Do not track</button>
<button rel="another">Save and add another</button> <button hidden>Export</button> <span inert><button>Import</button></span>
<table rel="table"><thead><tr><th><input rel="all" type="checkbox"><th>Name<th rel="role">Role<th></thead>
<tr rel="ana"><td><input rel="tick-ana" type="checkbox"><td>Ana Reis<td rel="ana-role">Admin<td><button rel="edit-ana">Edit</button><button rel="trash-ana"><i class="bi bi-trash"></i></button>
<tr rel="bo"><td><input rel="tick-bo" type="checkbox"><td>Bo Reis<td>Viewer<td><button rel="edit-bo">Edit</button><button><i class="bi bi-trash"></i></button>
<tr rel="cy"><td><input type="checkbox"><td>Cy Lund<td>Viewer<td></table>
<div class="card"><h3>Blue mug</h3><p>$8</p><button rel="add-blue">Add to cart</button></div>
<div class="card"><h3>Red mug</h3><p>$9</p><button rel="add-red">Add to cart</button></div>
<div class="card"><h3>Teapot</h3><p>Sold out</p></div>
<div><h2>Billing</h2><p>Visa</p><button rel="change-billing">Change</button><h2>Address</h2><p>Oak Lane</p><button rel="change-address">Change</button><h2>Plan</h2><p>Free</p><h2>Name</h2><button>Change</button></div>
<button id="mark">Mark </button><script>mark.append("un", "read")</script>
<div><div><span>Docs</span> <button rel="stop-docs">Stop</button></div><div><span>Site</span></div><div><span>Mail</span> <button rel="stop-mail">Stop</button></div></div>
</main>`

const formPage = style + `<form><label>First name <input rel="first"></label><label>E-mail address <input rel="email" type="email"></label>
<label>Work phone <input rel="work"></label><label>Password <input rel="password" type="password"></label>
<label>Repeat password <input rel="repeat" type="password"></label><div><div>Nickname</div><input rel="nick" value="Ace"></div>
<details><summary>Extras</summary><label>Notes <textarea></textarea></label></details>
<label>Country <select rel="country"><option>Chad</select></label>
<div><label for="s">Author</label><select id="s" hidden></select><span rel="author" role="combobox" tabindex="0">Ines</span></div>
<fieldset rel="quality"><legend>Quality</legend><label><input type="radio" name="q" rel="low">Low</label><label><input type="radio" name="q">High</label></fieldset>
<input rel="print" id="p" type="checkbox" hidden><label for="p">In print</label><label>Volume <input rel="volume" type="range"></label>
<label>Arrival <input rel="arrival" type="date"></label><div><label for="f">Receipt</label><input rel="receipt" id="f" type="file" hidden></div>
<div><p>Body</p><div rel="body" contenteditable>Hello</div></div><img rel="chart" alt="Sales chart" width="90" height="90" src="data:,">
<button rel="save" disabled>Save changes</button><p rel="status" aria-label="Export status">Ready</p><div role="alert"></div><p id="outcome" style="padding:8px"></p>
<div rel="saved" class="alert alert-success">Draft stored</div></form>
<ul role="listbox"><li role="option">Guinea-Bissau<li role="option" rel="guinea">Guinea<li role="option">Papua New <b>Mali</b><li role="option" rel="togo">Togo (3)</ul>`

const dialogPage = style + `<button rel="outer">Delete</button><button rel="covered">Refresh</button><ul class="todo-list"><li>Milk<li rel="eggs">Eggs</ul>
<dialog rel="dialog"><h2>Remove project</h2><button rel="close">×</button><p rel="error" role="alert" style="color:#c00">Pick a reason</p><button rel="inner">Delete</button></dialog>
<script>document.querySelector("dialog").showModal()</script>`

// widgetPage has the markup of component libraries: labels that label nothing, chips, split tables and drawn icons.
const widgetPage = style + `<div><div><label>Newsletter</label><button rel="news" role="switch" aria-checked="false"></button></div><div><label>Plan</label><span>Free</span></div></div>
<div><h3>Email</h3><p>This address is shown to everybody who visits your page, so choose it with some care.</p><input rel="email"></div>
<span role="button" class="chip">Urgent<i rel="drop-urgent" class="icon-close" style="background:url(x.png)"></i></span><span role="button" class="chip">Late<i rel="drop-late" class="icon-close" style="background:url(x.png)"></i></span>
<div rel="grid"><div><table><thead><tr><th width="80">Name<th width="80">Age</table></div><div><table><tr><td width="80">Ana<td rel="age" width="80">32</table></div></div>
<button rel="find"><svg viewBox="0 0 24 24"><circle cx="11" cy="11" r="8"/><path d="m21 21-4.3-4.3"/></svg></button>
<button rel="more"><svg viewBox="0 0 16 16"><path d="M9.5 13a1.5 1.5 0 11-3 0 1.5 1.5 0 013 0zm0-5a1.5 1.5 0 11-3 0 1.5 1.5 0 013 0zm0-5a1.5 1.5 0 11-3 0 1.5 1.5 0 013 0z"/></svg></button>
<button><svg viewBox="0 0 24 24"><path d="M2 2h20L2 22h20"/></svg></button><button>Unwatch</button><a href="/watchers">3</a>
<div><label for="gone">Priority</label><div class="select"><div rel="priority" role="button">- Select -</div></div></div>
<button>Save draft</button><button>New record</button><dl><dt>Total<dd rel="total">$40</dl><ul id="issues"><li>Leak<li rel="crash">Crash</ul><a href="/i">Issues</a>`

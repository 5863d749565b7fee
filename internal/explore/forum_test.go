package explore_test

import (
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/explore"
)

// A topic's links stand in a row of their own, like its posts, and only their addresses say whose they are.
// Its Delete is in a toolbar, and fetches its question by a POST.
const forumPage = `<title>Forum</title><nav><a href="/">Topics</a></nav><main id=view></main><script>
const [, place, number, verb] = location.pathname.replace('/member', '').split('/');
const send = async (key, value) => { await fetch('/facts', {method: 'POST', body: JSON.stringify([key, value])}); location = number ? '/topic/' + number : '/'; };
const form = (title, fields, button, value) => '<h1>' + title + '</h1><form onsubmit="event.preventDefault(); ' + value + '">' + fields + '<button>' + button + '</button></form>';
const removal = '<div role=toolbar><button onclick="ask()">Delete this topic</button></div><dialog id=question><p>It will be lost</p><button onclick="send(\'gone\', number)">Delete</button></dialog>';
const ask = () => fetch('/topic/texts', {method: 'POST'}).then(() => question.showModal());
fetch('/facts').then(answer => answer.json()).then(facts => {
	const all = key => facts.filter(([k]) => k == key).map(([, value]) => value), topics = ['Blight', 'Garlic', ...all('topic')];
	const row = inner => '<li class=row><div>' + inner + '</div></li>', link = (address, name) => '<a href="' + address + '">' + name + '</a> ';
	view.innerHTML = all('gone').includes(number) ? '<h1>No such topic</h1>' : verb == 'reply' ? form('Reply', '<label>Subject <input id=t></label>', 'Send', "send('post ' + number, t.value)") :
		verb == 'files' ? form('Add a file', '<label>Title <input id=t></label><label>File <input type=file id=f></label>', 'Upload', "send('post ' + number, f.files[0] ? t.value : '')") :
		verb == 'subscribe' ? form('Do you want to subscribe?', '', 'Subscribe', "send('follows ' + number, 'yes')") :
		place ? '<h1>' + topics[number - 1] + '</h1><ul>' + row('Started by Ana') + all('post ' + number).map(row).join('') + row(link('/topic/' + number + '/reply', 'Post reply') + link('/topic/' + number + '/files', 'Add a file') +
			(all('follows ' + number).length ? 'You are subscribed' : link('/member/topic/' + number + '/subscribe', 'Subscribe'))) + '</ul>' + removal :
		form('Topics', '<label>Subject <input id=t></label>', 'Add topic', "send('topic', t.value)") + '<ul>' + topics.map((title, i) => all('gone').includes('' + (i + 1)) ? '' : row(link('/topic/' + (i + 1), title))).join('') + '</ul>';
});
</script>`

func TestALinkIsARecordsOwnByItsAddress(t *testing.T) {
	t.Parallel()
	url, mux := browsertest.Serve(t, forumPage)
	for _, pattern := range []string{"/topic/", "/member/"} {
		mux.Handle(pattern, browsertest.Page(forumPage))
	}
	written := keepFacts(mux)
	tests := must(explorer(t, explore.Setup{URL: url, Write: true}).All(t.Context(), "", explore.GenerateOptions{Categories: []string{"happy_path"}})).Tests
	mustHave(t, tests, "Create a topic", "Add a reply to a topic", "Add a file to a topic", "Subscribe to a topic", "Delete a topic")
	if strings.Contains(written(), `"follows 1"`) || strings.Contains(written(), `"follows 2"`) {
		t.Errorf("an older topic was subscribed to: %s", written())
	}
}

package generate

import (
	"context"
	"regexp"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/workspace"
)

// kind is a sort of test, and its first tag.
type kind string

const (
	createKind     kind = "create"
	collectKind    kind = "collect"
	editKind       kind = "edit"
	deleteKind     kind = "delete"
	commandKind    kind = "command"
	viewKind       kind = "view"
	previewKind         = kind(workspace.Preview)
	validationKind      = kind(workspace.Validation)
	searchKind          = kind(workspace.Search)
	downloadKind        = kind(workspace.Download)
)

// What is tried first. Each test that is made lowers the worth of those like it, and so does each record that must be
// made on the way.
const (
	focusBonus         = 100
	searchPriority     = 104
	createPriority     = 100
	editPriority       = 100
	childPriority      = 97
	commandPriority    = 92
	choicePriority     = 88
	filterPriority     = 88
	navigationPriority = 84
	ownSearchPriority  = 84
	downloadPriority   = 76
	// A comment is better left on a record of the test's own.
	namelessPriority   = 85
	viewPriority       = 72
	validationPriority = 70
	fieldPriority      = 72
	depthPenalty       = 4
	alonePenalty       = 15

	// deepestRecord is how many records a test makes within each other.
	deepestRecord = 3
)

// previewKey makes one test do for the previews of all forms.
const previewKey = "preview"

// task is one kind of action to make a test of.
type task struct {
	kind           kind
	name, category string
	// noun is what it is about.
	noun     string
	priority int
	// key is Alike for tasks that are ways to one end. Once one has led to a test, the others are left.
	key string
	// flow is the one that it is, or that opened it up. on is the record that it needs, or nil.
	flow *workspace.Flow
	on   *record
	// action is offered at the spot, whose address is page. step, if set, begins it.
	at     spot
	page   string
	action appmap.Action
	step   string
	// field is the wording of the field that it changes.
	field   string
	purpose match.Purpose
	// column is the one to which it drags its record.
	column string
	// attaches says that it is about the file which its form can take.
	attaches bool
	// button is the one that sends its form, if that is not the usual one.
	button string
	// last says that it waits until no other task may make a record, on which it had better be done.
	last bool
	// retried says that it has come to nothing beside other tasks, and now runs alone.
	retried bool
	draft   func(*draft, context.Context) error
}

// writes reports whether the task's test changes the app.
func (t *task) writes() bool {
	return t.on != nil || t.kind == createKind || t.kind == collectKind || t.kind == validationKind || t.kind == previewKind
}

// runsAlone reports whether other tasks would disturb it, or it them.
func (t *task) runsAlone() bool { return t.retried || t.on.unsettles() }

// shared reports whether it changes something that other tests use too.
func (t *task) shared() bool { return t.kind == collectKind || t.on.shared() }

// response matches what is always left on another record.
var response = regexp.MustCompile(`^(comment|reply|answer)$`)

// tasksOf returns the tasks that a flow begins with.
func (a *app) tasksOf(flow *workspace.Flow) []*task {
	t := task{
		kind: kind(flow.Kind), name: flow.Name, category: HappyPath, noun: flow.Subject, key: flow.ID, flow: flow,
		at: pageAt(flow.Route), page: appmap.Local(flow.EntryPoint, flow.EntryPoint), action: appmap.Action{Name: flow.Control, Key: flow.Key}, step: flow.Opener, button: flow.Button,
	}
	depth := 0
	if page := a.pages.ByID(flow.Page); page != nil {
		if depth = min(page.Depth, 4); page.Sensitive || appmap.Private.In(flow.Name) {
			depth += 15
		}
		t.at.base = min(len(a.pages.Beneath(page).Route), len(flow.Route))
	}
	switch flow.Kind {
	case workspace.Lifecycle:
		t.kind, t.priority, t.draft = createKind, createPriority, (*draft).create
		if t.name = strings.Replace(t.name, "Create, edit and delete", "Create", 1); flow.Key != "" {
			t.key = flow.Button + flow.Key
		}
		// The crawl has not seen what an opener leads to.
		if t.priority -= depth; flow.Opener != "" {
			t.priority -= 10
		}
		if flow.Nameless {
			t.priority = namelessPriority
		}
		t.last = flow.Nameless || depth > 1 && response.MatchString(flow.Subject) || a.pages.Name(flow.EntryPoint)
	case workspace.Collect:
		t.priority, t.draft = createPriority, (*draft).collect
	case workspace.Preview:
		t.key, t.priority, t.draft = previewKey, filterPriority, (*draft).preview
	case workspace.Validation:
		t.category, t.priority, t.draft = Negative, validationPriority, (*draft).validation
	case workspace.Search:
		inVain := t
		inVain.name, inVain.category, inVain.key, inVain.priority, inVain.draft = t.name+" for something that is not there", EdgeCase, t.key+" in vain", validationPriority-10, (*draft).searchInVain
		if t.priority, t.draft = searchPriority-4*depth, (*draft).search; flow.Key != "" {
			t.key = flow.Key
		}
		return []*task{&t, &inVain}
	case workspace.Filter:
		if t.priority, t.draft = filterPriority, (*draft).filter; flow.Opener != "" {
			t.draft = (*draft).rearrange
		}
	case workspace.Sort:
		t.priority, t.draft = filterPriority, (*draft).sort
	case workspace.Download:
		t.priority, t.draft = downloadPriority, (*draft).download
	case workspace.Disclosure:
		t.priority, t.draft = navigationPriority-20, (*draft).open
	default:
		t.priority, t.draft = navigationPriority, (*draft).open
	}
	t.priority -= 2 * depth
	return []*task{&t}
}

// purposes says what each kind of test shows.
var purposes = map[kind]string{
	createKind:   "What is saved is there after a reload.",
	editKind:     "The change is there after a reload.",
	deleteKind:   "It is gone after a reload.",
	commandKind:  "What it changes is still changed after a reload.",
	viewKind:     "The page shows the test's own record.",
	previewKind:  "The preview shows what was typed.",
	searchKind:   "A search keeps what fits it, and hides the rest.",
	downloadKind: "A file is downloaded.",
}

package generate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
)

// arrive makes the task's record if it has one, and goes to where its action is.
func (d *draft) arrive(ctx context.Context) (err error) {
	if d.on == nil {
		err = d.do(ctx, d.at.route...)
	} else if err = d.setUp(ctx); err == nil {
		_, err = d.reach(ctx, d.on, d.at)
	}
	d.beginAction(ctx)
	return err
}

// form returns the task's form, after the step that opens it.
func (d *draft) form(ctx context.Context) (*appmap.LiveForm, error) {
	if d.step != "" {
		if err := d.do(ctx, d.step); err != nil {
			return nil, err
		}
		if form := newForm(d.Page, d.fresh()); form != nil {
			return form, nil
		}
	}
	for _, a := range d.actions(appmap.Send, d.action.Key) {
		if d.step == "" && (d.action.Key != "" || a.Form.Kind == appmap.Create) {
			return a.Form, nil
		}
	}
	return nil, errors.New("its form was not there")
}

// create makes a record, by a form or by a control that leads through some.
func (d *draft) create(ctx context.Context) error {
	err := d.arrive(ctx)
	if err != nil {
		return err
	}
	origin := d.Page.URL
	if d.step != "" {
		d.pressed, err = d.action.Name, d.do(ctx, d.step)
	} else if form, missing := d.form(ctx); missing != nil {
		return missing
	} else {
		err = d.sendForm(ctx, *form, creating, d.noun)
	}
	if err == nil {
		err = d.carry(ctx, creating, d.noun)
	}
	if err != nil {
		return err
	} else if len(d.typed) == 0 {
		return errors.New("no form came up that a test could name its own record in")
	}
	r, name := &record{noun: d.noun, parent: d.on, frame: d.frame}, d.name
	if appmap.Onward.In(d.action.Name) {
		// A journey is known by how it ends.
		r.noun = cmp.Or(objectOf(d.pressed), r.noun)
		name = titleOf(d.pressed, r.noun)
	}
	write, typed := d.lastWrite(), d.typed
	if err := d.readBack(ctx, r, origin); err != nil {
		return err
	}
	// A page may repeat whatever name its address has.
	others := slices.DeleteFunc(slices.Clone(typed), func(text string) bool { return text == r.mark || !d.shows(d.expand(text)) })
	err = d.openUp(ctx, r, name, write)
	if len(others) > 0 {
		d.found[0].spares = slices.Insert(d.found[0].spares, 0, spare{check: d.shown(d.expand(others[0]))})
	}
	return err
}

// collect puts a thing into a basket or a list, where it is the test's own for as long as the test lasts.
func (d *draft) collect(ctx context.Context) error {
	if err := d.arrive(ctx); err != nil {
		return err
	}
	_, holder, _ := strings.Cut(strings.ToLower(d.action.Name), " to ")
	var holders []*dom.Snapshot
	var routes [][]string
	d.aside(func() {
		for _, page := range d.app.related(holder) {
			if d.load(ctx, page.Route) == nil {
				holders, routes = append(holders, d.Page), append(routes, page.Route)
			}
		}
		_ = d.load(ctx, d.at.route)
	})
	for _, a := range d.actions(appmap.Collect, d.action.Key) {
		label := appmap.Heading(d.Page)
		if listed := appmap.RecordOf(a.Node); listed != nil {
			label = listed.Label
		}
		thing := appmap.Own{Mark: label}
		if appmap.Steady(label) && len(holders) > 0 && !slices.ContainsFunc(holders, thing.Shows) {
			return d.collectThing(ctx, a, &record{noun: holder, mark: label, borrowed: true}, holders, routes)
		}
	}
	return errors.New("no page was found that would show what it adds, and does not yet")
}

func (d *draft) collectThing(ctx context.Context, a appmap.LiveAction, r *record, holders []*dom.Snapshot, routes [][]string) (err error) {
	if d.beginAction(ctx); a.Form != nil && a.Form.Submit == a.Node {
		err = d.sendForm(ctx, *a.Form, changing, r.noun)
	} else {
		err = d.click(ctx, a.Node)
	}
	if err != nil {
		return err
	}
	write := d.lastWrite()
	var ways []func() error
	for i, route := range routes {
		ways = append(ways, func() error {
			if err := d.load(ctx, route); err != nil || !(appmap.Own{Mark: r.mark}).Shows(d.Page) {
				return cmp.Or(err, errNotFound)
			}
			r.homes, r.alone = [][]string{route}, slices.ContainsFunc(holders[i].Text().Lines(), dom.SoundsEmpty)
			return d.do(ctx, d.shown(r.mark))
		})
	}
	if err := d.firstOf(ctx, ways...); err != nil {
		return err
	}
	return d.openUp(ctx, r, d.name, write)
}

// openUp makes a test of a new record, looks for what can be done with it, and deletes it, which is a test too.
func (d *draft) openUp(ctx context.Context, r *record, name string, write written) error {
	r.setup = slices.Clone(d.steps)
	d.adopt(r)
	made := d.finish(name)
	made.wrote(write, r.parent).made = r
	if len(r.homes) > 1 {
		made.spares = []spare{{r.homes[1], d.shown(d.own.Mark), r.homes[0]}}
	}
	ways := d.survey(ctx, r)
	r.footprint = d.footprint(ctx)
	for i, way := range ways {
		if i == mostRemovals || d.remove(ctx, r, way, made) == nil {
			break
		}
	}
	if r.removal != nil && r.footprint == unsettling && !d.ReturnToLanding(ctx) {
		r.footprint = unseen // It was another test's doing.
	}
	if r.removal == nil {
		d.steps = slices.Clone(r.setup)
		d.tidy(ctx, r.parent, "")
		made.tidying = d.steps[len(r.setup):]
	}
	d.tidied = true
	return ctx.Err()
}

// mostRemovals is how many controls that say "Delete" are tried on a new record.
const mostRemovals = 4

// remove deletes the record that the draft has just made.
func (d *draft) remove(ctx context.Context, r *record, way *task, made *finding) error {
	d.AllowWrites(true)
	if err := d.load(ctx, r.homes[0]); err != nil {
		return err
	}
	d.steps, d.used = slices.Clone(r.setup), nil
	if _, err := d.reach(ctx, r, way.at); err != nil {
		return err
	}
	began := len(d.steps)
	d.beginAction(ctx)
	d.pressed = way.action.Name
	if err := d.attempt(ctx, way.step); err != nil {
		return err
	} else if err := d.carry(ctx, deleting, r.noun); err != nil {
		return err
	}
	ended, write := len(d.steps), d.lastWrite()
	if err := d.expectGone(ctx, r); err != nil {
		return err
	}
	r.removal = &removal{way.at.route, slices.Clone(d.steps[began:ended])}
	gone := d.finish(way.name).wrote(write, r)
	gone.task, gone.used = way, append(slices.Clone(d.used), way.action.Key)
	checked := len(d.steps)
	d.lookInTrash(ctx, r)
	d.tidy(ctx, r.parent, "")
	gone.tidying = slices.Clone(d.steps[checked:])
	if made.tidying = gone.tidying; !r.goesWithParent() {
		made.tidying = slices.Concat(d.steps[len(r.setup):ended], gone.tidying)
	}
	return nil
}

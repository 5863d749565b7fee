package generate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/crawl"
)

// mostShelves bounds the pages on which a record is looked for after a command.
const mostShelves = 3

// shelvesFor returns the routes to the lists that are named after what a command does, as "Starred" is after "Star".
// The page is one that has the app's menu.
func (d *draft) shelvesFor(command string) (routes [][]string) {
	words := strings.Fields(strings.ToLower(command))
	words = slices.DeleteFunc(words, func(word string) bool {
		return d.own.IsNamedBy(word) || slices.Contains([]string{"mark", "move", "add", "make", "set"}, word)
	})
	if appmap.Deleting.In(command) {
		words = []string{"trash", "bin", "deleted"}
	}
	name := strings.Join(words, " ")
	for _, a := range appmap.Actions(d.Page) {
		if (a.Kind == appmap.Link || a.Kind == appmap.Filter) && a.Node.Href() != "" && d.Allows(a.Node.Href()) && appmap.Lasting(a.Node.Href()) && crawl.Fits(name, a.Name) {
			routes = append(routes, []string{d.GoTo(a.Node.Href())})
		}
	}
	for _, page := range d.app.related(name) {
		if !slices.ContainsFunc(routes, func(route []string) bool { return slices.Equal(route, page.Route) }) {
			routes = append(routes, page.Route)
		}
	}
	return routes[:min(len(routes), mostShelves)]
}

// findOnShelf checks that the record is listed where a command has put it, and returns the route there.
func (d *draft) findOnShelf(ctx context.Context, command string) (found []string, err error) {
	var ways []func() error
	for _, route := range d.shelvesFor(command) {
		ways = append(ways, func() error {
			if err := d.load(ctx, route); err != nil || len(d.own.Units(d.Page)) == 0 {
				return cmp.Or(err, errNotFound)
			}
			found = route
			return d.guess(ctx, d.shown(d.own.Mark))
		})
	}
	return found, d.firstOf(ctx, ways...)
}

// shelved returns the record as it is once a command has taken it from its lists to another.
func (r *record) shelved(shelf []string) *record {
	return &record{noun: r.noun, mark: r.mark, homes: [][]string{shelf}, parent: r.parent, frame: r.frame, formerly: r}
}

// lookInTrash plans what can be done with a record that the app keeps after it was deleted.
func (d *draft) lookInTrash(ctx context.Context, r *record) {
	if r.formerly != nil || r.borrowed {
		return
	}
	d.aside(func() {
		shelf, err := d.findOnShelf(ctx, "Delete")
		if err != nil {
			return
		}
		binned := r.shelved(shelf)
		binned.setup, d.own.Page = slices.Clone(d.steps), ""
		for _, way := range d.survey(ctx, binned) {
			way.kind, way.name, way.key, way.priority, way.draft = commandKind, way.name+" for good", way.key+" for good", commandPriority, (*draft).purge
			d.next = append(d.next, way)
		}
	})
}

// purge deletes a record from the trash.
func (d *draft) purge(ctx context.Context) error {
	if err := d.arrive(ctx); err != nil {
		return err
	}
	d.pressed = d.action.Name
	if err := d.attempt(ctx, d.step); err != nil {
		return err
	} else if err := d.carry(ctx, deleting, d.noun); err != nil {
		return err
	}
	write := d.lastWrite()
	if err := d.expectGone(ctx, d.on); err != nil {
		return err
	}
	gone, checked := d.finish(d.name).wrote(write, d.on), len(d.steps)
	d.tidy(ctx, d.on.parent, "")
	gone.tidying, d.tidied = slices.Clone(d.steps[checked:]), true
	return nil
}

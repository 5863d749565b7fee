package generate

import "context"

// footprint is what a record does to the page on which the login file's last checks are made.
type footprint int

const (
	unseen footprint = iota
	// listed records show there, so that many of them may crowd out what is checked.
	listed
	// An unsettling record makes the checks fail for as long as it exists.
	unsettling
)

// footprint looks at the page that signing in leads to, while the draft's own record exists.
func (d *draft) footprint(ctx context.Context) footprint {
	if len(d.app.welcome) == 0 {
		return unseen
	}
	defer func(own string) { d.own.Page = own }(d.own.Page)
	switch welcomed := d.ReturnToLanding(ctx); {
	case !welcomed && d.Welcomed:
		return unsettling
	case d.own.Shows(d.Page):
		return listed
	}
	return unseen
}

// unsettles reports whether no other test can sign in while the record exists.
func (r *record) unsettles() bool {
	return r != nil && (r.footprint == unsettling || r.parent.unsettles())
}

// stays returns the greatest footprint among the record and its parents that cannot be deleted.
func (r *record) stays() footprint {
	switch {
	case r == nil:
		return unseen
	case r.removal != nil || r.parent != nil && r.parent.removal != nil:
		return r.parent.stays()
	}
	return max(r.footprint, r.parent.stays())
}

package testfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v4"

	"github.com/plainstep/plainstep/internal/step"
)

// userSession is a line of the front matter's "users".
type userSession struct {
	user  string
	steps reference
}

func readUsers(src Source, mapping *yaml.Node) (users []userSession, err error) {
	if mapping.Kind != yaml.MappingNode {
		return nil, errors.New(`users needs an indented "NAME: reusable steps" on each line below it`)
	}
	for pair := range slices.Chunk(mapping.Content, 2) {
		name := pair[0].Value
		steps, _ := Field{Value: pair[1]}.Text()
		if steps == "" || slices.ContainsFunc(users, func(u userSession) bool { return strings.EqualFold(u.user, name) }) {
			return nil, fmt.Errorf("the user %s needs the name of exactly one list of reusable steps", name)
		}
		users = append(users, userSession{user: name, steps: reference{name: steps, place: src.place(pair[0].Line)}})
	}
	return users, nil
}

func (l *loader) userSessions(doc *document) (sessions []*Session) {
	for _, u := range doc.users {
		if session := l.session(u.steps); session != nil {
			session.User, sessions = u.user, append(sessions, session)
		}
	}
	return sessions
}

// checkUserNames catches a name that is spelled in two ways, whose user would not be signed in.
func (l *loader) checkUserNames(doc *document, tests []*Test) {
	reported := map[string]bool{"": true}
	for _, t := range tests {
		for _, s := range slices.Concat(t.Steps, t.After) {
			name := strings.ToLower(s.User)
			if s.Verb == step.SwitchUser {
				name = strings.ToLower(s.Value)
			}
			nearest := func(slips int) int {
				return slices.IndexFunc(doc.users, func(u userSession) bool { return levenshtein.ComputeDistance(name, strings.ToLower(u.user)) == slips })
			}
			if at := nearest(1); at >= 0 && nearest(0) < 0 && !reported[name] {
				reported[name] = true
				l.at(s.Place, "this user has no session, and nearly the name of "+doc.users[at].user, "Correct it, or choose a name that differs more.")
			}
		}
	}
}

// Sessions returns the session that the test starts from, if it has one, and those of its users.
func (t *Test) Sessions() []*Session {
	if t.Session == nil {
		return t.Users
	}
	return append([]*Session{t.Session}, t.Users...)
}

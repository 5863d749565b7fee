package testfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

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

// checkUsersAct catches a name that is spelled in two ways, whose user would not be signed in.
func (l *loader) checkUsersAct(doc *document, tests []*Test) {
	for _, u := range doc.users {
		mayBe := func(s step.Step) bool {
			name := s.User
			if s.Verb == step.SwitchUser {
				name = s.Value
			}
			return strings.EqualFold(name, u.user) || len(step.Variables(name)) > 0
		}
		if len(tests) > 0 && !slices.ContainsFunc(tests, func(t *Test) bool { return slices.ContainsFunc(slices.Concat(t.Steps, t.After), mayBe) }) {
			l.at(u.steps.place, "no step of this file is done as "+u.user, fmt.Sprintf(`Begin one with "As %s,", or take this line out.`, u.user))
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

package runner

import (
	"crypto/rand"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/step"
)

// A shorter value would be recognised where it is mere chance.
const minGeneralized = 4

func (l *Live) lookup(name string) (string, bool) {
	options := l.runner.options
	for _, values := range []map[string]string{l.session.Remembered, l.test.Vars, options.Vars} {
		if value, found := values[name]; found {
			return value, true
		}
	}
	if name == "unique" {
		return l.unique, true
	}
	if options.LookupEnv != nil {
		if value, found := options.LookupEnv(name); found {
			return value, true
		}
	}
	now := time.Now()
	if l.session.ClockIsSet {
		now = l.session.Context.Now()
	}
	return step.Day(name, now.In(l.session.Zone))
}

func (l *Live) expand(text string) (string, error) {
	expanded, err := step.Expand(text, func(name string) (string, bool) {
		value, found := l.lookup(name)
		if step.IsSecretName(name) {
			l.secrets.Add(value)
		}
		return value, found
	})
	if err != nil {
		return text, failure.BadStep("%v", err)
	}
	return expanded, nil
}

// expandQuietly is for text whose variables have been checked, or whose mistakes are reported elsewhere.
func (l *Live) expandQuietly(text string) string {
	expanded, _ := l.expand(text)
	return expanded
}

// generalize makes a page's text fit for the lock: no secrets, and ${NAME} for the values that differ between runs.
func (l *Live) generalize(text string) string {
	text = l.Mask(text)
	for _, name := range slices.Sorted(maps.Keys(l.session.Remembered)) {
		if value := l.session.Remembered[name]; len(value) >= minGeneralized {
			text = strings.ReplaceAll(text, value, "${"+name+"}")
		}
	}
	return strings.NewReplacer(l.unique, "${unique}", strings.ToUpper(l.unique), "${unique}").Replace(text)
}

// uniqueWord is all letters, so that it suits any field and reads as one word. No real word has so few vowels.
func uniqueWord() string {
	const letters = "bcdfghjkmnpqrstvwxz"
	word := make([]byte, 7)
	_, _ = rand.Read(word)
	for i, b := range word {
		word[i] = letters[int(b)%len(letters)]
	}
	return string(word)
}

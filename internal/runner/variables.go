package runner

import (
	"cmp"
	"encoding/base64"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/step"
)

// secretField recognises a description of a field for secrets, so that the value is masked even if the step never
// finds its field, or never runs.
var secretField = regexp.MustCompile(`(?i)pass(word|code|phrase)|\b(pin|cvv|cvc|otp|secret)\b|(security|verification|one.time) code|card number`)

// secretInText finds the secrets in a body that Send sends, and in an address.
var secretInText = regexp.MustCompile(`(?i)(?:pass(?:word|code|wd)|secret|token|api.?key)["']?\s*[:=]\s*(?:"([^"]+)"|([^\s"'&,}]+))`)

// A shorter value would be recognised where it is mere chance.
const minGeneralized = 4

func (l *Live) lookup(name string) (string, bool) {
	options := l.runner.options
	for _, values := range []map[string]string{l.remembered, l.test.Vars, options.Vars} {
		if value, found := values[name]; found {
			return value, true
		}
	}
	if name == "unique" {
		return l.unique, true
	}
	if options.LookupEnv != nil {
		return options.LookupEnv(name)
	}
	return "", false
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
		return text, badStep("%v", err)
	}
	return expanded, nil
}

// expandQuietly is for text whose variables have been checked, or whose mistakes are reported elsewhere.
func (l *Live) expandQuietly(text string) string {
	expanded, _ := l.expand(text)
	return expanded
}

func typesSecret(s step.Step) bool {
	return (s.Verb == step.Fill || s.Verb == step.Set || s.Verb == step.Append) && secretField.MatchString(s.Target)
}

// foreseeSecrets learns what it can before any step is told of.
func (l *Live) foreseeSecrets(steps []step.Step) {
	l.secrets.Add(l.runner.options.Secrets...)
	l.noteCredentials(l.settings.URL)
	for _, s := range steps {
		for _, name := range s.Variables() {
			l.expandQuietly("${" + name + "}")
		}
		if s.Verb == step.FreeForm || s.Verb == step.FreeCheck {
			l.secrets.Add(spelledSecrets(s.Text)...)
		}
		value, err := l.expand(s.Value)
		if err == nil && typesSecret(s) {
			l.secrets.Add(value)
		}
		if s.Verb == step.Navigate || s.Verb == step.Send {
			l.noteCredentials(value)
			for _, found := range secretInText.FindAllStringSubmatch(value+" "+l.expandQuietly(s.Extra), -1) {
				l.secrets.Add(cmp.Or(found[1], found[2]))
			}
		}
	}
}

func (l *Live) noteCredentials(address string) {
	if parsed, err := url.Parse(address); err == nil {
		if password, has := parsed.User.Password(); has {
			l.secrets.Add(password, base64.StdEncoding.EncodeToString([]byte(parsed.User.Username()+":"+password)))
		}
	}
}

// generalize makes a page's text fit for the lock: no secrets, and ${NAME} for the values that differ between runs.
func (l *Live) generalize(text string) string {
	text = l.Mask(text)
	for _, name := range slices.Sorted(maps.Keys(l.remembered)) {
		if value := l.remembered[name]; len(value) >= minGeneralized {
			text = strings.ReplaceAll(text, value, "${"+name+"}")
		}
	}
	return strings.NewReplacer(l.unique, "${unique}", strings.ToUpper(l.unique), "${unique}").Replace(text)
}

// secretInSentence finds what a free-form sentence gives as a password, as in: Log in with password "hunter2".
var secretInSentence = regexp.MustCompile(`(?i)(?:pass(?:word|code|phrase)|\bpin|\bcvv|\bcvc|\botp|secret|token|card(?: number)?)(?:\s+(?:is|of|to|as))?[\s:=]+(?:["'“‘]([^"'”’]+)["'”’]|(\S*\d[^\s,.]*))|["'“‘]([^"'”’]+)["'”’]\s+(?:as|for|in|into)\s+(?:the\s+|my\s+)?password`)

func spelledSecrets(sentence string) (values []string) {
	for _, found := range secretInSentence.FindAllStringSubmatch(sentence, -1) {
		if value := cmp.Or(found[1], found[2], found[3]); !strings.Contains(value, "${") {
			values = append(values, value)
		}
	}
	return values
}

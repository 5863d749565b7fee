package runner

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"regexp"
	"strings"

	"github.com/plainstep/plainstep/internal/act"
	"github.com/plainstep/plainstep/internal/step"
)

// secretInText finds the secrets in a body that Send sends, and in an address.
var secretInText = regexp.MustCompile(`(?i)(?:pass(?:word|code|wd)|secret|token|api.?key)["']?\s*[:=]\s*(?:"([^"]+)"|([^\s"'&,}]+))`)

func typesSecret(s step.Step) bool {
	return act.TraitsOf(s).Private && step.AsksForSecret(s.Target)
}

// foreseeSecrets learns what it can before any step is told of.
func (l *Live) foreseeSecrets(steps []step.Step) {
	l.secrets.Add(l.runner.options.Secrets...)
	l.noteCredentials(l.settings.URL)
	for _, s := range steps {
		for _, name := range s.Variables() {
			l.expandQuietly("${" + name + "}")
		}
		if s.Verb.IsFreeForm() {
			l.secrets.Add(spelledSecrets(s.Text)...)
		}
		value, err := l.expand(s.Value)
		if err == nil && typesSecret(s) {
			l.secrets.Add(value)
		}
		if act.TraitsOf(s).Addressed {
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

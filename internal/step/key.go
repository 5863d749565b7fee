package step

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// keyNames maps what people call a key to its name in the DOM. Only the space bar differs: it is "Space".
var keyNames = map[string]string{
	"enter": "Enter", "return": "Enter", "tab": "Tab", "escape": "Escape", "esc": "Escape",
	"space": "Space", "spacebar": "Space", "backspace": "Backspace", "delete": "Delete", "del": "Delete", "insert": "Insert",
	"home": "Home", "end": "End", "pageup": "PageUp", "pgup": "PageUp", "pagedown": "PageDown", "pgdn": "PageDown",
	"arrowup": "ArrowUp", "uparrow": "ArrowUp", "up": "ArrowUp",
	"arrowdown": "ArrowDown", "downarrow": "ArrowDown", "down": "ArrowDown",
	"arrowleft": "ArrowLeft", "leftarrow": "ArrowLeft", "left": "ArrowLeft",
	"arrowright": "ArrowRight", "rightarrow": "ArrowRight", "right": "ArrowRight",
	"control": "Control", "ctrl": "Control", "shift": "Shift", "alt": "Alt", "option": "Alt",
	"meta": "Meta", "cmd": "Meta", "command": "Meta",
}

var (
	functionKey = regexp.MustCompile(`^f([1-9]|1[0-2])$`)
	// chordStart is a modifier and the sign that joins it to the rest.
	chordStart = regexp.MustCompile(`(?i)^(control|ctrl|shift|alt|option|meta|cmd|command) ?[+-] ?(.+)$`)
)

// maxKeyWords is enough for "Control + Shift + Page Down".
const maxKeyWords = 6

func key(r reading, tokens []token, then next) bool {
	for n := 1; n <= min(len(tokens), maxKeyWords); n++ {
		written := make([]string, n)
		for i, t := range tokens[:n] {
			written[i] = t.text
		}
		var ok bool
		if r.Value, ok = chord(strings.Join(written, " ")); ok && then(r, tokens[n:]) {
			return true
		}
	}
	return false
}

// chord returns the DOM's names of a key and its modifiers, joined by "+".
func chord(text string) (string, bool) {
	var names []string
	for found := chordStart.FindStringSubmatch(text); found != nil; found = chordStart.FindStringSubmatch(text) {
		if name := keyNames[strings.ToLower(found[1])]; !slices.Contains(names, name) {
			names = append(names, name)
		}
		text = found[2]
	}
	plain := strings.ReplaceAll(strings.ToLower(text), " ", "")
	switch {
	case text == " ":
		text = "Space"
	case keyNames[plain] != "":
		text = keyNames[plain]
	case functionKey.MatchString(plain):
		text = strings.ToUpper(plain)
	case utf8.RuneCountInString(text) != 1:
		return "", false
	case len(names) > 0:
		text = strings.ToUpper(text)
	}
	return strings.Join(append(names, text), "+"), true
}

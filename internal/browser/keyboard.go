package browser

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"
)

// The protocol's bits for the modifier keys.
const (
	altBit int64 = 1 << iota
	controlBit
	metaBit
	shiftBit
)

func modifier(name string) (kb.Key, int64) {
	switch name {
	case "Alt":
		return kb.Key{Key: name, Code: "AltLeft", Windows: 18}, altBit
	case "Control":
		return kb.Key{Key: name, Code: "ControlLeft", Windows: 17}, controlBit
	case "Meta":
		return kb.Key{Key: name, Code: "MetaLeft", Windows: 91}, metaBit
	case "Shift":
		return kb.Key{Key: name, Code: "ShiftLeft", Windows: 16}, shiftBit
	}
	return kb.Key{}, 0
}

// namedKey returns the key with a DOM name such as "ArrowDown", or the key that types a character.
func namedKey(name string) (kb.Key, bool) {
	if name == "Space" {
		name = " "
	}
	if char, size := utf8.DecodeRuneInString(name); size == len(name) {
		return charKey(char), true
	}
	if key, bit := modifier(name); bit != 0 {
		return key, true
	}
	for _, key := range kb.Keys {
		if key.Key == name {
			return *key, true
		}
	}
	return kb.Key{}, false
}

func charKey(char rune) kb.Key {
	if char == '\n' {
		char = '\r'
	}
	// Beyond ASCII, the table uses characters to stand for keys such as the arrows.
	if key := kb.Keys[char]; key != nil && char < unicode.MaxASCII {
		return *key
	}
	return kb.Key{Key: string(char), Text: string(char), Print: true}
}

// Press presses a key or a chord, such as "Enter" or "Control+A", where the focus is.
func (t *Tab) Press(ctx context.Context, chord string) error {
	cut := strings.LastIndex(strings.TrimSuffix(chord, "+"), "+")
	name, held := chord[cut+1:], strings.FieldsFunc(chord[:cut+1], func(r rune) bool { return r == '+' })
	if len(held) > 0 && len(name) == 1 {
		// In a chord, a capital only names the key.
		if name = strings.ToLower(name); strings.Contains(chord, "Shift") {
			name = strings.ToUpper(name)
		}
	}
	key, known := namedKey(name)
	if !known {
		return fmt.Errorf("there is no key named %q", name)
	}
	if len(held) > 0 && usesClipboard(name) {
		if err := t.offerClipboard(ctx); err != nil {
			return err
		}
	}
	t.markGesture()
	var bits int64
	for _, name := range held {
		down, bit := modifier(name)
		bits |= bit
		t.keyEvent("rawKeyDown", down, bits)
	}
	t.stroke(key, bits)
	for i := len(held) - 1; i >= 0; i-- {
		up, bit := modifier(held[i])
		bits &^= bit
		t.keyEvent("keyUp", up, bits)
	}
	return delivered(t.awaitInput(ctx))
}

func (t *Tab) stroke(key kb.Key, bits int64) {
	if key.Shift {
		bits |= shiftBit
	}
	if key.Print && bits&^shiftBit == 0 {
		t.keyEvent("keyDown", key, bits)
	} else {
		t.keyEvent("rawKeyDown", key, bits)
	}
	t.keyEvent("keyUp", key, bits)
}

func (t *Tab) keyEvent(kind input.DispatchKeyEventType, key kb.Key, bits int64) {
	params := input.DispatchKeyEventParams{Type: kind, Modifiers: bits, Key: key.Key, Code: key.Code, WindowsVirtualKeyCode: key.Windows}
	if kind == "keyDown" {
		params.Text, params.UnmodifiedText = key.Text, key.Text
	}
	if command := editingCommand(runtime.GOOS, key.Key, bits); kind == "rawKeyDown" && command != "" {
		params.Commands = []string{command}
	}
	sendInput(t, input.DispatchKeyEvent, params)
}

// Keys sends a key press for each character, without waiting between them.
func (t *Tab) Keys(ctx context.Context, text string) error {
	t.markGesture()
	for _, char := range text {
		if char == '\t' { // The key would move the focus instead.
			t.insertText("\t")
		} else {
			t.stroke(charKey(char), 0)
		}
	}
	return delivered(t.awaitInput(ctx))
}

func (t *Tab) insertText(text string) {
	sendInput(t, input.InsertText, input.InsertTextParams{Text: text})
}

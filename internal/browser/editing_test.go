package browser

import "testing"

// No browser here can show this, since on Linux it has keys of its own for Control.
func TestOnAMacControlEditsAsElsewhere(t *testing.T) {
	for _, c := range []struct {
		key  string
		bits int64
		want string
	}{
		{"a", controlBit, "selectAll"},
		{"End", controlBit, "moveToEndOfDocument"},
		{"Home", controlBit | shiftBit, "moveToBeginningOfDocumentAndModifySelection"},
		{"ArrowLeft", controlBit | shiftBit, "moveWordLeftAndModifySelection"},
		{"Backspace", controlBit, "deleteWordBackward"},
		{"a", altBit, ""},
		{"a", controlBit | altBit, ""},
	} {
		if onMac, onLinux := editingCommand("darwin", c.key, c.bits), editingCommand("linux", c.key, c.bits); onMac != c.want || onLinux != "" {
			t.Errorf("%+v: got %q on a Mac, and %q on Linux", c, onMac, onLinux)
		}
	}
}

package browser

import "cmp"

// editingCommand returns what a chord must do in a field, where the browser would not do it unasked. On macOS, editing
// shortcuts belong to the system, which protocol input goes around. Elsewhere Cmd has none. So that a test means the same
// everywhere, Cmd does what it does on a Mac, and Control what it does on Linux and Windows.
func editingCommand(system, key string, bits int64) string {
	var moves, edits map[string]string
	switch held := bits &^ shiftBit; {
	case held == metaBit:
		moves = map[string]string{
			"ArrowLeft": "moveToLeftEndOfLine", "ArrowRight": "moveToRightEndOfLine",
			"ArrowUp": "moveToBeginningOfDocument", "ArrowDown": "moveToEndOfDocument",
		}
		edits = map[string]string{"Backspace": "deleteToBeginningOfLine"}
	case held == controlBit && system == "darwin":
		moves = map[string]string{"ArrowLeft": "moveWordLeft", "ArrowRight": "moveWordRight"}
		edits = map[string]string{"Backspace": "deleteWordBackward", "Delete": "deleteWordForward", "y": "redo"}
	default:
		return ""
	}
	moves["Home"], moves["End"] = "moveToBeginningOfDocument", "moveToEndOfDocument"
	if move := moves[key]; move != "" && bits&shiftBit != 0 {
		return move + "AndModifySelection"
	}
	// A letter is a capital when Shift is held.
	letters := map[string]string{"a": "selectAll", "c": "copy", "x": "cut", "v": "paste", "z": "undo", "Z": "redo"}
	return cmp.Or(moves[key], edits[key], letters[key])
}

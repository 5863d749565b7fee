package browser

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/cdproto/runtime"

	"github.com/plainstep/plainstep/internal/devtools"
	"github.com/plainstep/plainstep/internal/dom"
)

// Past this length, all but the end of a text is put in at once, as a paste would be.
const maxTypedCharacters = 200

// field is what the page script says of the element that has the focus.
type field struct {
	Reason string
	// Kind is "text" for an input or a text area, "rich" for an editor, "picker" for an input that takes no keys (such
	// as a date), and empty for anything else.
	Kind  string
	Value string
	// OneCharacter marks a box of a code, which passes the focus on.
	OneCharacter bool
	// Monospaced marks an editor for code.
	Monospaced bool
	// Focused says that the focus is on, or inside, the element that was asked about.
	Focused bool
	// Unfilled is the value of that element, if it is an input with room for more.
	Unfilled *string
}

// Typed is what a field held before and after typing.
type Typed struct {
	Before, After string
	// Left says that the focus moved on, or that the field went away, so that After tells nothing.
	Left bool
	// Spread says that the field is the first box of a code, which passes the focus on.
	Spread bool
	// Code says that the field is an editor for code.
	Code bool
	// Strayed says that the focus went to another field with the text not all in this one, which is no box of a code.
	Strayed bool
}

// Typing says how to type.
type Typing struct {
	// Append keeps what the field holds.
	Append bool
	// HiddenText says that the field only takes the keys for an editor, which keeps the text itself.
	HiddenText bool
	// At is where on the handle to click, if not in its middle.
	At *dom.Spot
}

// Type puts text into a field with real keys. handle is what a person would click to get there, which for most fields
// is the field itself.
func (t *Tab) Type(ctx context.Context, ref, handle dom.Ref, text string, how Typing) (Typed, error) {
	f, err := t.enter(ctx, ref, handle, how.At)
	if err != nil {
		return Typed{}, err
	}
	if f.Kind == "picker" {
		t.markGesture()
		var refusal string
		if err := t.callOn(ctx, ref, &refusal, "setValue", text); err != nil || refusal == "" {
			return Typed{Before: f.Value, Left: true}, delivered(err)
		}
		return Typed{}, errors.New(refusal)
	}
	// Backspace in an empty input would take away the chip before it.
	isCode, before := f.Monospaced || how.HiddenText, f.Value
	if how.Append {
		err = t.Press(ctx, "Control+End")
	} else if f.Value != "" || how.HiddenText || f.Kind == "rich" {
		f, err = t.empty(ctx, ref, f)
		before = f.Value
	}
	if err == nil && isCode {
		err = t.typeCode(ctx, ref, text)
	} else if err == nil {
		err = t.typeInto(ctx, ref, f, text)
	}
	if err != nil {
		return Typed{}, sent(err)
	}
	after := field{}
	err = t.callOn(ctx, ref, &after, "fieldState")
	strayed := err == nil && !after.Focused && handle == ref && f.Kind == "text" && after.Unfilled != nil && len(*after.Unfilled) < len(strings.TrimSpace(text))
	return Typed{Before: before, After: after.Value, Spread: f.OneCharacter, Code: isCode, Left: !after.Focused || handle != ref, Strayed: strayed && !strings.Contains(text, "\n")}, delivered(err)
}

// enter gives a field the focus. A plain field needs no click, which saves a frame.
func (t *Tab) enter(ctx context.Context, ref, handle dom.Ref, at *dom.Spot) (f field, err error) {
	if _, err := t.aim(ctx, handle); err != nil {
		return f, err
	}
	t.markInput()
	if handle == ref {
		if err := t.callOn(ctx, ref, &f, "focusField"); err != nil {
			return f, err
		}
		if f.Reason != "" {
			return f, &NotReady{f.Reason}
		}
		if f.Focused && (f.Kind == "text" || f.Kind == "picker") {
			return f, nil
		}
	}
	// A second click would close the list that the first has opened.
	if handle != ref && t.callOn(ctx, ref, &f, "fieldState") == nil && f.Focused && f.Kind == "text" {
		return f, nil
	}
	if err := t.ClickAt(ctx, handle, at, SingleClick()); err != nil {
		return f, err
	}
	if err := t.callOn(ctx, ref, &f, "fieldAfterClick"); err != nil {
		return f, sent(err)
	}
	if f.Kind == "" {
		return f, errors.New("clicking it gave no field the focus")
	}
	return f, nil
}

// empty deletes what a field holds. What the page puts back, such as a mask or a zero, is left selected.
func (t *Tab) empty(ctx context.Context, ref dom.Ref, f field) (field, error) {
	if err := t.Press(ctx, "Control+A"); err != nil {
		return f, err
	}
	if f.Kind == "rich" {
		// Editors learn of the selection from an event that comes a moment later.
		if err := t.callOn(ctx, ref, nil, "nextFrame"); err != nil {
			return f, err
		}
	}
	// A mask that keeps its own state gives up one character for each press.
	for range utf8.RuneCountInString(f.Value) + 1 {
		held := f.Value
		if err := t.Press(ctx, "Backspace"); err != nil {
			return f, err
		}
		if err := t.callOn(ctx, ref, &f, "fieldState"); err != nil || f.Value == "" {
			return f, err
		}
		if f.Value == held {
			break
		}
	}
	return f, t.Press(ctx, "Control+A")
}

func (t *Tab) typeInto(ctx context.Context, ref dom.Ref, f field, text string) error {
	if f.OneCharacter {
		for _, char := range text {
			if err := t.Keys(ctx, string(char)); err != nil {
				return err
			}
			if err := t.callOn(ctx, ref, nil, "nextFrame"); err != nil {
				return delivered(err)
			}
		}
		return nil
	}
	chars := []rune(text)
	if len(chars) > maxTypedCharacters || len(chars) > 2 && !strings.Contains(text, "\n") && t.typingIsUnheard(ctx) {
		t.markGesture()
		t.insertText(string(chars[:len(chars)-1]))
		if err := t.awaitInput(ctx); err != nil {
			return err
		}
		text = string(chars[len(chars)-1:])
	}
	return t.Keys(ctx, text)
}

// typeCode pastes, since an editor answers keys by closing brackets, indenting and completing words. A last letter is
// typed all the same, so that it may offer its completions.
func (t *Tab) typeCode(ctx context.Context, ref dom.Ref, text string) error {
	last, size := utf8.DecodeLastRuneInString(text)
	if !unicode.IsLetter(last) {
		size = 0
	}
	if pasted := text[:len(text)-size]; pasted != "" {
		t.markGesture()
		if err := cmp.Or(t.callOn(ctx, ref, nil, "pasteText", pasted), t.callOn(ctx, ref, nil, "nextFrame")); err != nil {
			return err
		}
	}
	return t.Keys(ctx, text[len(text)-size:])
}

// Blur takes the focus from the element that has it, as a click on nothing would.
func (t *Tab) Blur(ctx context.Context, near dom.Ref) error {
	t.markGesture()
	return delivered(t.callOn(ctx, near, nil, "blur"))
}

// typingIsUnheard reports whether no script listens to the focused field's keys or input. Then the page cannot tell
// a key for each character from one insertion, which takes a tenth of the time.
func (t *Tab) typingIsUnheard(ctx context.Context) bool {
	asked, err := await(ctx, t, devtools.Send(t.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: "(() => {" + listenersScript + "; return listeners.unheard() })()", IncludeCommandLineAPI: new(true), Silent: new(true),
	}), t.main.suspended)
	return err == nil && asked.Result != nil && string(asked.Result.Value) == "true"
}

// Focus gives an element the focus, once a person could reach it.
func (t *Tab) Focus(ctx context.Context, ref, handle dom.Ref) error {
	if _, err := t.aim(ctx, handle); err != nil {
		return err
	}
	t.markInput()
	return t.attempt(ctx, ref, "focus")
}

// SelectOptions chooses options of a native select by their positions. The browser draws its list outside the page,
// where no input can be sent, so the page gets the events that a choice would cause.
func (t *Tab) SelectOptions(ctx context.Context, ref, handle dom.Ref, positions []int, labels []string) error {
	if _, err := t.aim(ctx, handle); err != nil {
		return err
	}
	t.markGesture()
	w, err := t.worldFor(ref)
	if err != nil {
		return err
	}
	var tried aiming
	if err := t.invoke(w, "selectOptions", ref.ID, positions, labels).into(ctx, &tried.Reason); err != nil {
		return delivered(err)
	}
	return tried.err()
}

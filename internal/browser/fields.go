package browser

import (
	"context"
	"errors"
	"strings"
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
	// Strayed says that the focus went to another field with the text not all in this one, which is no box of a code.
	Strayed bool
}

// Type puts text into a field with real keys, replacing what it held unless keep is set. handle is what a person would
// click to get there, which for most fields is the field itself.
func (t *Tab) Type(ctx context.Context, ref, handle dom.Ref, text string, keep bool) (Typed, error) {
	f, err := t.enter(ctx, ref, handle)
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
	if keep {
		err = t.Press(ctx, "Control+End")
	} else if f.Value != "" || handle != ref || f.Kind == "rich" {
		f, err = t.empty(ctx, ref, f)
	}
	if err == nil {
		err = t.typeInto(ctx, ref, f, text)
	}
	if err != nil {
		return Typed{}, sent(err)
	}
	after := field{}
	err = t.callOn(ctx, ref, &after, "fieldState")
	strayed := err == nil && !after.Focused && handle == ref && f.Kind == "text" && after.Unfilled != nil && len(*after.Unfilled) < len(strings.TrimSpace(text))
	return Typed{Before: f.Value, After: after.Value, Spread: f.OneCharacter, Left: !after.Focused || handle != ref, Strayed: strayed && !strings.Contains(text, "\n")}, delivered(err)
}

// enter gives a field the focus. A plain field needs no click, which saves a frame.
func (t *Tab) enter(ctx context.Context, ref, handle dom.Ref) (f field, err error) {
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
	if err := t.Click(ctx, handle, SingleClick()); err != nil {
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
			if err := t.typeText(ctx, string(char)); err != nil {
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
	return t.typeText(ctx, text)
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

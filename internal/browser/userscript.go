package browser

import (
	"context"
	"errors"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"github.com/plainstep/plainstep/internal/devtools"
)

// ErrUnsettled says that a script was still waiting when its time was up, in a page that is otherwise well.
var ErrUnsettled = errors.New("the script did not finish: a promise that it returns or awaits never settled")

// RunScript runs a user's script in the page's own world, and waits for what it awaits or returns.
func (t *Tab) RunScript(ctx context.Context, source string) error {
	t.markInput()
	evaluated, err := await(ctx, t, devtools.Send(t.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: source, AwaitPromise: new(true), ReplMode: new(true), UserGesture: new(true),
	}), nil)
	thrown := evaluated.ExceptionDetails
	// REPL mode, which lets a script await and declare a name again, does not await the script's value.
	if value := evaluated.Result; err == nil && thrown == nil && value != nil && value.Type == "object" && value.ObjectID != "" {
		var settled runtime.CallFunctionOnResult
		settled, err = await(ctx, t, devtools.Send(t.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			ObjectID: value.ObjectID, FunctionDeclaration: "async function() { await this }", AwaitPromise: new(true),
		}), nil)
		thrown = settled.ExceptionDetails
	}
	switch {
	case devtools.Refused(err) && strings.Contains(err.Error(), "collected"):
		return ErrUnsettled // Nothing was left that could settle it.
	case lostDocument(err):
		return nil // The script itself navigated.
	case errors.Is(err, ErrUnresponsive) && t.callTop(ctx, nil, "ticking") == nil:
		return ErrUnsettled
	case err == nil && thrown != nil:
		return &ScriptError{describeException(thrown)}
	}
	return delivered(err)
}

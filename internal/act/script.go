package act

import (
	"context"
	"errors"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/failure"
)

func script(ctx context.Context, a *Action) error {
	err := a.Tab.RunScript(ctx, a.Value)
	if thrown, ok := errors.AsType[*browser.ScriptError](err); ok {
		return failure.BadStep("the script threw %s", thrown.Message)
	}
	return err
}

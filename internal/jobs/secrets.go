package jobs

import (
	"context"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/editor"
	"github.com/plainstep/plainstep/internal/redact"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/store"
)

// Secrets lists the secrets that steps may use.
func (q *Queue) Secrets(ctx context.Context) ([]store.Secret, error) {
	all, err := q.Vault.List(ctx)
	return slices.DeleteFunc(all, func(s store.Secret) bool { return s.Name == webhookSecret }), err
}

// SecretsOf returns the values of the secrets that steps name, and all that is to be masked in their run.
func (q *Queue) SecretsOf(ctx context.Context, steps string) (named map[string]string, masked *secret.Set, err error) {
	all, err := q.Secrets(ctx)
	named, masked = map[string]string{}, &secret.Set{}
	for _, s := range all {
		value, err := q.Vault.Get(ctx, s.Name)
		switch {
		case unlessGone(err) != nil:
			return named, masked, err
		case err == nil && strings.Contains(steps, s.Name):
			named[s.Name] = value
			masked.Add(value)
		case secret.IsTelling(value):
			masked.Add(value)
		}
	}
	// One page shows all the tests of a run.
	for _, value := range redact.Secrets(editor.Outline("", steps)...).Values() {
		if secret.IsTelling(value) {
			masked.Add(value)
		}
	}
	return named, masked, err
}

// MaskName takes the secrets out of a plan's name, which lists, public pages and the webhook show.
func (q *Queue) MaskName(ctx context.Context, plan *store.Plan) error {
	_, masked, err := q.SecretsOf(ctx, plan.Steps)
	plan.Name = redact.TitleBy(masked, plan.Name)
	return err
}

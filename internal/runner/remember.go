package runner

import (
	"context"

	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

func (c *current) remember(ctx context.Context) error {
	return c.wait(ctx, waiting{rest: true}, func(now moment) error {
		node, err := c.locate(ctx, now)
		if err != nil {
			return err
		}
		value := node.Text().Source()
		if c.Verb == step.RememberValue && node.Editable {
			value = node.Value
		}
		if value == "" && !node.FormControl() {
			return notYet(result.Mismatch, "%s has no text to remember", c.label(node))
		}
		c.keep(value)
		return nil
	})
}

// rememberPage keeps the page's address or title.
func (c *current) rememberPage(ctx context.Context) error {
	return c.wait(ctx, waiting{rest: true}, func(now moment) error {
		value := now.page.URL
		if c.Verb == step.RememberTitle {
			value = now.page.Title
		}
		if value == "" {
			return notYet(result.Mismatch, "the page has no title to remember")
		}
		c.keep(value)
		return nil
	})
}

func (c *current) keep(value string) {
	if step.IsSecretName(c.Extra) {
		c.secrets.Add(value)
	}
	c.remembered[c.Extra] = value
	c.note("%s is %s", c.Extra, c.quote(value))
}

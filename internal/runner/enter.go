package runner

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/step"
)

// maxSliderPresses bounds the arrow keys that move a custom slider.
const maxSliderPresses = 500

// enter gives a control a value, in the way that suits the control.
func (c *current) enter(ctx context.Context) error {
	if c.Value == secret.Mask {
		return badStep("%s stands for a secret; write ${NAME} instead", secret.Mask)
	}
	if c.Target == "" {
		return c.onPage(ctx, waiting{}, func(now moment) error { return c.typeAtFocus(ctx, now.page) })
	}
	return c.inTwoMoves(ctx, func(node *dom.Node) (sequel, error) {
		switch {
		case c.Verb == step.Set && node.Checked != dom.NotApplicable && len(node.Radios()) == 0:
			on, known := truth(c.Value)
			if !known {
				return nil, badStep("%s can only be set to on or off", c.label(node))
			}
			c.Verb, c.Value = map[bool]step.Verb{true: step.Check, false: step.Uncheck}[on], ""
			return c.flip(ctx, node, on)
		case node.Role == "slider" && node.Tag != "input":
			return c.slide(ctx, node)
		case node.Tag == "select" || c.Verb == step.Set && !node.Editable && node.Tag != "input" && node.Tag != "textarea":
			c.Verb = step.Choose
			return c.chooseIn(ctx, node)
		}
		return nil, c.typeInto(ctx, node)
	})
}

func truth(word string) (on, known bool) {
	word = strings.ToLower(word)
	on = slices.Contains([]string{"on", "true", "yes", "checked", "enabled"}, word)
	return on, on || slices.Contains([]string{"off", "false", "no", "unchecked", "disabled"}, word)
}

func (c *current) typeAtFocus(ctx context.Context, page *dom.Snapshot) error {
	i := slices.IndexFunc(page.Nodes, func(n *dom.Node) bool { return n.Focused && n.Editable })
	if i < 0 {
		f := notYet(result.NotFound, "no field has the focus")
		f.suggestion = "say which field to type into"
		return f
	}
	c.node, c.page = page.Nodes[i], page
	c.touch(c.node)
	return c.about(c.node, c.typeInto(ctx, c.node))
}

func (c *current) typeInto(ctx context.Context, node *dom.Node) error {
	if c.hidden = c.hidden || node.Secret; c.hidden {
		c.secrets.Add(c.Value)
		c.hiddenFields[node.Ref] = true
	}
	if disabled(node) {
		return &browser.NotReady{Reason: "is disabled"}
	}
	if c.Verb == step.Set && node.Role != "slider" {
		c.Verb = step.Fill
	}
	typed, err := c.tab.Type(ctx, node.Ref, handle(node), c.Value, c.Verb == step.Append)
	if typed.Strayed {
		return &failure{trouble: result.Mismatch, message: c.label(node) + " lost the focus before all of the text was in it"}
	}
	if err != nil || typed.Left {
		return err
	}
	if c.hidden {
		c.secrets.Add(typed.After)
	}
	// A comma or Enter may turn the text into a tag, and a test that goes on to check the field may want it refused.
	consumed := strings.ContainsAny(c.Value, "\n,;") || strings.HasSuffix(c.Value, " ")
	checked := len(c.next) > 0 && slices.Contains([]step.Verb{step.AssertValue, step.AssertEmpty}, c.next[0].Verb)
	if c.Value != "" && typed.After == typed.Before && typed.After != c.Value && !consumed && !checked && !sameCharacters(typed.After, c.Value) {
		return &failure{
			trouble: result.Mismatch, message: c.label(node) + " did not take the text", actual: typed.After,
			notes: []string{"it holds " + c.quote(typed.After)},
		}
	}
	if c.Verb != step.Append && dom.Normalize(typed.After) != dom.Normalize(c.Value) && !consumed {
		c.note("the field now holds %s", c.quote(typed.After))
	}
	return nil
}

// sameCharacters reports whether two values differ only by the punctuation that a mask adds.
func sameCharacters(a, b string) bool {
	bare := func(s string) string { return strings.Join(slices.Collect(dom.IdentifierWords(s)), "") }
	return bare(a) == bare(b)
}

// slide moves a slider that the page draws itself, with the arrow keys.
func (c *current) slide(ctx context.Context, node *dom.Node) (sequel, error) {
	want, err := strconv.ParseFloat(c.Value, 64)
	if err != nil {
		return nil, badStep("%s takes a number", c.label(node))
	}
	c.Verb = step.Set
	return func(ctx context.Context) error {
		distance := math.Inf(1)
		for range maxSliderPresses {
			var at float64
			err := c.wait(ctx, waiting{rest: true, blind: true}, func(moment) error {
				text, _, err := c.tab.Attribute(ctx, node.Ref, "aria-valuenow")
				at, _ = strconv.ParseFloat(text, 64)
				return err
			})
			if err != nil || at == want {
				return err
			}
			if math.Abs(want-at) >= distance {
				break
			}
			distance = math.Abs(want - at)
			if err := c.tab.Press(ctx, map[bool]string{true: "ArrowRight", false: "ArrowLeft"}[at < want]); err != nil {
				return err
			}
		}
		return &failure{trouble: result.Mismatch, message: c.label(node) + " cannot be moved to " + c.Value}
	}, c.tab.Focus(ctx, node.Ref, handle(node))
}

package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// bareHost recognises an address that was written without its scheme.
var bareHost = regexp.MustCompile(`(?i)^(localhost|\d+(\.\d+){3}|www\.[\w.-]+|[\w.-]+:\d+|[\w.-]+\.(com|org|net|io|dev|app|test|local))(:\d+)?([/?#]|$)`)

// address makes a step's address absolute.
func (l *Live) address(written string) (*url.URL, error) {
	if parts := bareHost.FindStringSubmatch(written); parts != nil {
		local := strings.Contains(parts[0], ":") || !strings.Contains(parts[1], ".") || strings.Trim(parts[1], "0123456789.") == ""
		written = map[bool]string{true: "http://", false: "https://"}[local] + written
	}
	// A lone percent sign is one that the author meant literally.
	reference, err := url.Parse(written)
	if err != nil {
		reference, err = url.Parse(strings.ReplaceAll(written, "%", "%25"))
	}
	if err != nil {
		return nil, badStep("%q is not an address", written)
	}
	if !reference.IsAbs() {
		base, err := url.Parse(cmp.Or(l.settings.URL, l.tab.URL()))
		if err != nil || base.Host == "" && base.Scheme != "file" {
			f := badStep("there is no base URL to start from")
			f.suggestion = "pass --url, or set url: in the file's front matter or in plainstep.yaml"
			return nil, f
		}
		if written == "" {
			reference = base
		} else {
			reference = base.ResolveReference(reference)
		}
	}
	if check := l.runner.options.Confine.CheckPage; check != nil {
		if err := check(reference); err != nil {
			return nil, badStep("%v", err)
		}
	}
	return reference, nil
}

// startAtBase opens the base URL for a test whose first step is not a navigation.
func (c *current) startAtBase(ctx context.Context) error {
	base, err := c.address("")
	if err != nil {
		return err
	}
	c.started = true
	arrival, err := c.tab.Navigate(ctx, base.String(), c.navigationLimit())
	return c.arrived(base.String(), arrival, err)
}

func (c *current) navigate(ctx context.Context) error {
	if c.Target != "" {
		return c.click(ctx)
	}
	address, err := c.address(c.Value)
	if err != nil {
		return err
	}
	return c.leave(ctx, address.String(), func() (browser.Arrival, error) {
		return c.tab.Navigate(ctx, address.String(), c.navigationLimit())
	})
}

func (c *current) reload(ctx context.Context) error {
	return c.leave(ctx, "", func() (browser.Arrival, error) { return c.tab.Reload(ctx, c.navigationLimit()) })
}

func (c *current) travel(ctx context.Context) error {
	by := map[step.Verb]int{step.Back: -1, step.Forward: 1}[c.Verb]
	return c.leave(ctx, "", func() (browser.Arrival, error) { return c.tab.Travel(ctx, by, c.navigationLimit()) })
}

func (c *current) leave(ctx context.Context, address string, move func() (browser.Arrival, error)) error {
	return c.onPage(ctx, waiting{errorPage: true}, func(moment) error {
		c.started = true
		arrival, err := move()
		if errors.Is(err, browser.ErrDialog) {
			return nil // The next step decides whether to leave.
		}
		return c.arrived(cmp.Or(address, c.tab.URL()), arrival, err)
	})
}

func (c *current) arrived(address string, arrival browser.Arrival, err error) error {
	f := &failure{trouble: result.Unreachable}
	switch {
	case errors.Is(err, browser.ErrNoAnswer):
		f.trouble, f.message = result.Unanswered, fmt.Sprintf("%s did not answer within %s", address, c.navigationLimit())
	case errors.Is(err, browser.ErrNoHistory):
		return badStep("%v", err)
	case passing(err):
		return errors.New(err.Error()) // A navigation is never tried twice.
	case err != nil:
		return err
	case arrival.Failure != "" && arrival.Status == 0:
		f.message = fmt.Sprintf("could not open %s: %s", address, arrival.Failure)
		if strings.Contains(arrival.Failure, "REFUSED") || strings.Contains(arrival.Failure, "NAME_NOT_RESOLVED") {
			f.suggestion = "start the app, or check the address"
		}
	case arrival.Status >= http.StatusInternalServerError:
		f.message = fmt.Sprintf("%s answered %d %s", address, arrival.Status, http.StatusText(arrival.Status))
	case arrival.Status >= http.StatusBadRequest:
		c.note("the server answered %d %s", arrival.Status, http.StatusText(arrival.Status))
		return nil
	default:
		return nil
	}
	return f
}

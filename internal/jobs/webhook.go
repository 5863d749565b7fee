package jobs

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/egress"
)

const (
	// webhookSecret is where the vault keeps the webhook's address, which often is a secret. No step can name it.
	webhookSecret   = "{webhook}"
	deliverySetting = "last-delivery"
	webhookLimit    = 10 * time.Second
)

// Delivery is how the latest call of the webhook went.
type Delivery struct {
	At time.Time `json:"at"`
	// Problem is empty if it arrived.
	Problem string `json:"problem,omitempty"`
}

// SetWebhook sets the webhook's address. An empty one removes it.
func (q *Queue) SetWebhook(ctx context.Context, address string) error {
	if err := q.Store.Set(ctx, deliverySetting, nil); err != nil {
		return err
	} else if address == "" {
		return unlessGone(q.Vault.Delete(ctx, webhookSecret))
	}
	return q.Vault.Put(ctx, webhookSecret, address)
}

// Webhook returns the host of the webhook, if there is one, and its latest delivery, if there has been one.
func (q *Queue) Webhook(ctx context.Context) (host string, latest *Delivery, err error) {
	address, err := q.webhook(ctx)
	if err != nil {
		return "", nil, unlessGone(err)
	}
	err = q.Store.Setting(ctx, deliverySetting, &latest)
	return address.Host, latest, err
}

func (q *Queue) webhook(ctx context.Context) (*url.URL, error) {
	address, err := q.Vault.Get(ctx, webhookSecret)
	if err != nil {
		return nil, err
	}
	return url.Parse(address)
}

// Send calls the webhook once, under the same rules as steps. With no webhook, it returns store.ErrNotFound.
func (q *Queue) Send(ctx context.Context, event Event) (Delivery, error) {
	address, err := q.webhook(ctx)
	if err != nil {
		return Delivery{}, err
	}
	site, err := q.site(ctx)
	if err != nil {
		return Delivery{}, err
	}
	// A chat would take a page's words in angle brackets, or after an @, for a mention or a link.
	event.Text = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@\u200b").Replace(event.Text)
	if event.RunID != "" {
		event.Link = site.URL + "/runs/" + event.RunID
		event.Text += " " + event.Link
	}
	delivery := Delivery{At: time.Now().UTC(), Problem: post(ctx, site.Guard, address, event)}
	return delivery, q.Store.Set(ctx, deliverySetting, delivery)
}

// errorCode is how a chat gives its reason, as in channel_is_archived.
var errorCode = regexp.MustCompile(`^[a-z]{2,20}(_[a-z]{2,20}){1,6}$`)

// post says what went wrong, without the secret part of the address. It follows no redirect.
func post(ctx context.Context, guard egress.Guard, address *url.URL, event Event) (problem string) {
	body, _ := json.Marshal(event) // It is plain data.
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), bytes.NewReader(body))
	if err != nil {
		return "The webhook's address is not valid."
	}
	request.Header.Set("Content-Type", "application/json")
	client := http.Client{
		Timeout: webhookLimit, Transport: &http.Transport{DialContext: guard.Dial, DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		return egress.Describe(egress.HostPort(address), err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode < http.StatusMultipleChoices {
		return ""
	}
	reason := http.StatusText(response.StatusCode)
	if said, _ := io.ReadAll(io.LimitReader(response.Body, maxSummary)); errorCode.Match(said) {
		reason += ": " + string(said)
	}
	return fmt.Sprintf("%s answered %d %s.", address.Host, response.StatusCode, reason)
}

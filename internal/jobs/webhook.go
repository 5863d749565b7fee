package jobs

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/riverqueue/river"

	"github.com/plainstep/plainstep/internal/egress"
	"github.com/plainstep/plainstep/internal/store"
)

const (
	// webhookSecret is where the vault keeps the webhook's address, which often is a secret. No step can name it.
	webhookSecret   = "{webhook}"
	deliverySetting = "last-delivery"
	// The queue waits longer after each try, which spreads these over about an hour and a quarter.
	webhookTries = 8
	webhookLimit = 10 * time.Second
)

// Event is what a webhook is sent.
type Event struct {
	// Event is "test.failed", "test.recovered" or "ping".
	Event string `json:"event"`
	// Text is a line for a chat.
	Text    string `json:"text"`
	TestID  string `json:"test,omitempty"`
	Name    string `json:"name,omitempty"`
	RunID   string `json:"run,omitempty"`
	Link    string `json:"link,omitempty"`
	Message string `json:"message,omitempty"`
}

// Kind names the job.
func (Event) Kind() string { return "webhook" }

// Delivery is how the latest call of the webhook went.
type Delivery struct {
	At time.Time `json:"at"`
	// Problem is empty if it arrived.
	Problem string `json:"problem,omitempty"`
}

// Secrets lists the secrets that steps may use.
func (q *Queue) Secrets(ctx context.Context) ([]store.Secret, error) {
	all, err := q.Vault.List(ctx)
	return slices.DeleteFunc(all, func(s store.Secret) bool { return s.Name == webhookSecret }), err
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

// judge gives a test its run's verdict, and queues a webhook if that turns it red or green. A first pass is no news.
func (q *Queue) judge(ctx context.Context, tx store.Tx, run store.Run) error {
	before, err := tx.Judge(ctx, run)
	if err != nil || (before == store.Failed) == (run.State == store.Failed) {
		return err
	}
	event := Event{Event: "test.recovered", Text: run.Name + " passes again.", TestID: run.TestID, Name: run.Name, RunID: run.ID, Message: run.Message}
	if run.State == store.Failed {
		event.Event, event.Text = "test.failed", run.Name+" failed. "+run.Message
	}
	_, err = q.inserter.InsertTx(ctx, tx.SQL, event, &river.InsertOpts{Queue: webhookQueue, MaxAttempts: webhookTries})
	return err
}

func (q *Queue) deliver(ctx context.Context, job *river.Job[Event]) error {
	delivery, err := q.Send(ctx, job.Args)
	if delivery.Problem != "" {
		return errors.New(delivery.Problem)
	}
	return unlessGone(err)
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
	_ = response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Sprintf("%s answered %d %s.", address.Host, response.StatusCode, http.StatusText(response.StatusCode))
	}
	return ""
}

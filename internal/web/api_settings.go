package web

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/jobs"
	"github.com/plainstep/plainstep/internal/store"
)

const (
	maxSecrets     = 200
	maxSecretBytes = 8 << 10
	maxKeepDays    = 3650
)

var secretName = regexp.MustCompile(`^[A-Za-z_]\w{0,63}$`)

func (s *server) listSecrets(w http.ResponseWriter, r *http.Request) error {
	secrets, err := s.Queue.Secrets(r.Context())
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, map[string]any{"secrets": secrets})
}

func (s *server) putSecret(w http.ResponseWriter, r *http.Request) error {
	var sent struct {
		Value string `json:"value"`
	}
	if err := decode(r, &sent); err != nil {
		return err
	}
	return done(w, s.storeSecret(r.Context(), r.PathValue("name"), sent.Value, true))
}

// addSecret replaces a secret only when it is told to, since the old value can't be had back.
func (s *server) addSecret(w http.ResponseWriter, r *http.Request) error {
	var sent struct {
		Name    string `json:"name"`
		Value   string `json:"value"`
		Replace bool   `json:"replace"`
	}
	if err := decode(r, &sent); err != nil {
		return err
	}
	return done(w, s.storeSecret(r.Context(), strings.TrimSpace(sent.Name), sent.Value, sent.Replace))
}

func (s *server) storeSecret(ctx context.Context, name, value string, replace bool) error {
	secrets, err := s.Queue.Secrets(ctx)
	switch taken := slices.ContainsFunc(secrets, func(old store.Secret) bool { return old.Name == name }); {
	case err != nil:
		return err
	case strings.TrimSpace(name) == "":
		return wrong("name", "give the secret a name, such as SHOP_PASSWORD")
	case name == "unique":
		return wrong("name", "${unique} has a value of its own in each run, so give the secret another name")
	case !secretName.MatchString(name):
		return wrong("name", "a secret's name has up to 64 letters, digits and underscores and starts with no digit, as in SHOP_PASSWORD")
	case strings.TrimSpace(value) == "" || len(value) > maxSecretBytes:
		return wrong("value", "a secret has a value, of at most %d KiB", maxSecretBytes>>10)
	case taken && !replace:
		return &refusal{
			status: http.StatusConflict, Field: "name", Message: "There is a secret " + name + " already.",
			Question: "There is a secret " + name + " already. Replace its value for every test that uses it?",
		}
	case !taken && len(secrets) >= maxSecrets:
		return refuse(http.StatusConflict, "A dashboard holds at most %d secrets.", maxSecrets)
	}
	return s.Queue.Vault.Put(ctx, name, value)
}

func (s *server) deleteSecret(w http.ResponseWriter, r *http.Request) error {
	if !secretName.MatchString(r.PathValue("name")) {
		return store.ErrNotFound
	}
	return done(w, s.Queue.Vault.Delete(r.Context(), r.PathValue("name")))
}

type settings struct {
	KeepDays     int            `json:"keepDays"`
	WebhookHost  string         `json:"webhookHost,omitempty"`
	LastDelivery *jobs.Delivery `json:"lastDelivery,omitempty"`
	Workers      []store.Worker `json:"workers"`
}

func (s *server) settings(ctx context.Context) (now settings, err error) {
	var errs [3]error
	now.KeepDays, errs[0] = s.Queue.KeepDays(ctx)
	now.WebhookHost, now.LastDelivery, errs[1] = s.Queue.Webhook(ctx)
	now.Workers, errs[2] = s.workers(ctx)
	return now, errors.Join(errs[:]...)
}

// workers lists those that can take a run.
func (s *server) workers(ctx context.Context) ([]store.Worker, error) {
	workers, err := s.store.Workers(ctx)
	return slices.DeleteFunc(workers, func(w store.Worker) bool { return w.Slots == 0 }), err
}

func (s *server) getSettings(w http.ResponseWriter, r *http.Request) error {
	now, err := s.settings(r.Context())
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, now)
}

// putSettings changes the settings that the request names.
func (s *server) putSettings(w http.ResponseWriter, r *http.Request) (err error) {
	var sent struct {
		KeepDays *int    `json:"keepDays"`
		Webhook  *string `json:"webhook"`
	}
	if err := decode(r, &sent); err != nil {
		return err
	}
	if sent.KeepDays != nil && (*sent.KeepDays < 0 || *sent.KeepDays > maxKeepDays) {
		return wrong("keepDays", "runs are kept for 1 to %d days, or with 0 for ever", maxKeepDays)
	}
	if sent.Webhook != nil {
		if *sent.Webhook != "" {
			*sent.Webhook, err = s.target("webhook", *sent.Webhook)
		}
		if err == nil {
			err = s.Queue.SetWebhook(r.Context(), *sent.Webhook)
		}
	}
	if err == nil && sent.KeepDays != nil {
		err = s.Queue.SetKeepDays(r.Context(), *sent.KeepDays)
	}
	if err != nil {
		return err
	}
	return s.getSettings(w, r)
}

func (s *server) ping(w http.ResponseWriter, r *http.Request) error {
	delivery, err := s.Queue.Send(r.Context(), jobs.Event{Event: "ping", Text: "This is a test message from plainstep."})
	if errors.Is(err, store.ErrNotFound) {
		return refuse(http.StatusConflict, "There is no webhook.")
	} else if err != nil {
		return err
	}
	return reply(w, http.StatusOK, delivery)
}

package mail

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"
)

const (
	pageLength   = 100
	mailpitLimit = 10 * time.Second
)

// mailpit reads the messages of a Mailpit server, and deletes none.
type mailpit struct{ address *url.URL }

type mailbox struct{ Address string }

type summary struct {
	ID, Subject string
	To, Cc, Bcc []mailbox
	Created     time.Time
}

func (m *mailpit) Close() {}

// Now is the time of the latest message, since the server's clock need not agree with ours.
func (m *mailpit) Now(ctx context.Context) (Mark, error) {
	latest, err := m.list(ctx, 0, 1)
	if err != nil || len(latest) == 0 {
		return Mark{}, err
	}
	return Mark(latest[0].Created), nil
}

func (m *mailpit) Since(ctx context.Context, mark Mark) (envelopes []Envelope, err error) {
	for start := 0; ; start += pageLength {
		page, err := m.list(ctx, start, pageLength)
		if err != nil {
			return nil, err
		}
		fresh := slices.DeleteFunc(page, func(s summary) bool { return !s.Created.After(time.Time(mark)) })
		for _, s := range fresh {
			envelope := Envelope{ID: s.ID, Subject: s.Subject, Came: s.Created}
			for _, to := range slices.Concat(s.To, s.Cc, s.Bcc) {
				envelope.To = append(envelope.To, to.Address)
			}
			envelopes = append(envelopes, envelope)
		}
		if len(fresh) < pageLength {
			slices.Reverse(envelopes)
			return envelopes, nil
		}
	}
}

func (m *mailpit) Read(ctx context.Context, id string) ([]byte, error) {
	return m.get(ctx, m.address.JoinPath("api/v1/message", url.PathEscape(id), "raw"))
}

// list returns some of the messages, the newest first.
func (m *mailpit) list(ctx context.Context, start, limit int) ([]summary, error) {
	address := m.address.JoinPath("api/v1/messages")
	address.RawQuery = url.Values{"start": {strconv.Itoa(start)}, "limit": {strconv.Itoa(limit)}}.Encode()
	body, err := m.get(ctx, address)
	if err != nil {
		return nil, err
	}
	var answer struct{ Messages *[]summary }
	if json.Unmarshal(body, &answer) != nil || answer.Messages == nil {
		return nil, fmt.Errorf("what answers at %s is not a Mailpit", m.address.Host)
	}
	return *answer.Messages, nil
}

func (m *mailpit) get(ctx context.Context, address *url.URL) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, mailpitLimit)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, fmt.Errorf("the Mailpit at %s can't be reached: %w", m.address.Host, err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the Mailpit at %s answered %s", m.address.Host, response.Status)
	}
	return io.ReadAll(io.LimitReader(response.Body, maxMessageBytes))
}

package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"time"
)

// Setting reads a setting into value, which stays as it is if there is none.
func (q Queries) Setting(ctx context.Context, name string, value any) error {
	text, err := one(ctx, q, itself[string], `SELECT value FROM settings WHERE name = $1`, name)
	if errors.Is(err, ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	return json.Unmarshal([]byte(text), value)
}

// Set stores a setting.
func (q Queries) Set(ctx context.Context, name string, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return q.change(ctx, `INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value`, name, string(text))
}

// The token and the sessions are stored as digests, so that a copy of the database lets nobody in.
func digest(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

const tokenSetting = "token"

// HasToken says whether a token has been set.
func (q Queries) HasToken(ctx context.Context) (bool, error) {
	var stored string
	err := q.Setting(ctx, tokenSetting, &stored)
	return stored != "", err
}

// IsToken says whether text is the token.
func (q Queries) IsToken(ctx context.Context, text string) (bool, error) {
	var stored string
	err := q.Setting(ctx, tokenSetting, &stored)
	return stored == digest(text), err
}

// SetToken sets the token. If that changes it, everyone is signed out.
func (s *Store) SetToken(ctx context.Context, token string) error {
	return s.Atomically(ctx, func(tx Tx) error {
		if same, err := tx.IsToken(ctx, token); same || err != nil {
			return err
		}
		if _, err := tx.exec(ctx, `DELETE FROM sessions`); err != nil {
			return err
		}
		return tx.Set(ctx, tokenSetting, digest(token))
	})
}

// StartSession returns the secret of a new session, and forgets those that have run out.
func (q Queries) StartSession(ctx context.Context, lifetime time.Duration) (string, error) {
	if _, err := q.exec(ctx, `DELETE FROM sessions WHERE expires_at <= {now}`); err != nil {
		return "", err
	}
	session := rand.Text()
	return session, q.change(ctx, `INSERT INTO sessions (digest, expires_at) VALUES ($1, {now} + $2)`, digest(session), lifetime.Milliseconds())
}

// IsSession says whether text is the secret of a session that still lasts.
func (q Queries) IsSession(ctx context.Context, text string) (bool, error) {
	found, err := one(ctx, q, itself[int], `SELECT count(*) FROM sessions WHERE digest = $1 AND expires_at > {now}`, digest(text))
	return found > 0, err
}

// EndSession signs a session out.
func (q Queries) EndSession(ctx context.Context, session string) error {
	_, err := q.exec(ctx, `DELETE FROM sessions WHERE digest = $1`, digest(session))
	return err
}

package store

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
)

const (
	keyBytes   = 32
	keySetting = "key"
)

// ErrWrongKey says that the database's secrets were encrypted with another key.
var ErrWrongKey = errors.New("the key is not the one that this database's secrets are encrypted with")

// Vault keeps secrets in a Store, encrypted with a key that the database never sees.
type Vault struct {
	store  *Store
	sealer cipher.AEAD
}

// Secret is what anyone may know of a secret.
type Secret struct {
	Name      string `json:"name"`
	UpdatedAt Time   `json:"updatedAt"`
}

// NewKey returns a random key.
func NewKey() string {
	key := make([]byte, keyBytes)
	_, _ = rand.Read(key)
	return hex.EncodeToString(key)
}

// Vault opens the secrets and the saved tests. The first key that a database is given becomes its key.
func (s *Store) Vault(ctx context.Context, key string) (*Vault, error) {
	raw, err := hex.DecodeString(strings.TrimSpace(key))
	if err != nil || len(raw) != keyBytes {
		return nil, fmt.Errorf("the key is not %d hexadecimal digits", 2*keyBytes)
	}
	// Neither call can fail with a key of this size.
	block, _ := aes.NewCipher(raw)
	sealer, _ := cipher.NewGCMWithRandomNonce(block)
	own, stored := digest(string(raw)), ""
	if _, err := s.exec(ctx, `INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING`, keySetting, `"`+own+`"`); err != nil {
		return nil, err
	}
	if err := s.Setting(ctx, keySetting, &stored); err != nil {
		return nil, err
	} else if stored != own {
		return nil, ErrWrongKey
	}
	vault := &Vault{s, sealer}
	if err := vault.sealOldSteps(ctx); err != nil {
		return nil, fmt.Errorf("can't encrypt the saved tests: %w", err)
	}
	s.vault.Store(vault)
	return vault, nil
}

// ForgetKey deletes every secret, and lets the database take a new key. Steps stay sealed with the old one.
func (s *Store) ForgetKey(ctx context.Context) error {
	return s.Atomically(ctx, func(tx Tx) error {
		_, err := tx.exec(ctx, `DELETE FROM secrets`)
		if err == nil {
			_, err = tx.exec(ctx, `DELETE FROM settings WHERE name = $1`, keySetting)
		}
		return err
	})
}

// Put stores a secret.
func (v *Vault) Put(ctx context.Context, name, value string) error {
	return v.store.change(ctx, `INSERT INTO secrets (name, sealed, updated_at) VALUES ($1, $2, {now})
		ON CONFLICT (name) DO UPDATE SET sealed = excluded.sealed, updated_at = excluded.updated_at`, name, v.seal(name, value))
}

// Get returns a secret's value.
func (v *Vault) Get(ctx context.Context, name string) (string, error) {
	sealed, err := one(ctx, v.store.Queries, itself[[]byte], `SELECT sealed FROM secrets WHERE name = $1`, name)
	if err != nil {
		return "", err
	}
	return v.open(name, sealed)
}

// Steps returns the steps of a run. Those of a run from before a lost key are lost with it.
func (v *Vault) Steps(ctx context.Context, id string) (string, error) {
	sealed, err := one(ctx, v.store.Queries, itself[[]byte], `SELECT sealed_steps FROM run_contents WHERE run_id = $1`, id)
	if err != nil || sealed == nil {
		return "", err
	}
	return v.open(id, sealed)
}

// seal binds a value to its name, so that it cannot be moved to another.
func (v *Vault) seal(name, value string) []byte {
	return v.sealer.Seal(nil, nil, []byte(value), []byte(name))
}

func (v *Vault) open(name string, sealed []byte) (string, error) {
	value, err := v.sealer.Open(nil, nil, sealed, []byte(name))
	if err != nil {
		return "", ErrWrongKey
	}
	return string(value), nil
}

// Delete removes a secret.
func (v *Vault) Delete(ctx context.Context, name string) error {
	return v.store.change(ctx, `DELETE FROM secrets WHERE name = $1`, name)
}

// List returns the secrets without their values.
func (v *Vault) List(ctx context.Context) ([]Secret, error) {
	return list(ctx, v.store.Queries, func(s *Secret) []any { return []any{&s.Name, &s.UpdatedAt} }, `SELECT name, updated_at FROM secrets ORDER BY name`)
}

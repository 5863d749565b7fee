package store

import (
	"context"
	"errors"
)

// plainCopiesSetting is set until no file of the database holds steps in the clear. It outlasts a crash half-way.
const plainCopiesSetting = "plain-copies"

// sealOldSteps encrypts the steps that earlier versions stored in the clear.
func (v *Vault) sealOldSteps(ctx context.Context) error {
	s, pending := v.store, false
	if err := s.Setting(ctx, plainCopiesSetting, &pending); err != nil || !pending {
		return err
	}
	err := s.Atomically(ctx, func(tx Tx) error {
		if !s.Alone() {
			// Processes that start together take turns.
			if _, err := tx.exec(ctx, `LOCK TABLE tests, run_contents`); err != nil {
				return err
			}
		}
		if err := v.sealTable(ctx, tx, "tests", "id"); err != nil {
			return err
		}
		return v.sealTable(ctx, tx, "run_contents", "run_id")
	})
	if err == nil {
		err = s.wipeOldRows(ctx)
	}
	if err == nil {
		_, err = s.exec(ctx, `DELETE FROM settings WHERE name = $1`, plainCopiesSetting)
	}
	return err
}

func (v *Vault) sealTable(ctx context.Context, tx Tx, table, key string) error {
	ids, err := list(ctx, tx.Queries, itself[string], `SELECT `+key+` FROM `+table+` WHERE steps <> ''`)
	for i := 0; i < len(ids) && err == nil; i++ {
		var steps string
		if steps, err = one(ctx, tx.Queries, itself[string], `SELECT steps FROM `+table+` WHERE `+key+` = $1`, ids[i]); err == nil {
			err = tx.change(ctx, `UPDATE `+table+` SET steps = '', sealed_steps = $2 WHERE `+key+` = $1`, ids[i], v.seal(ids[i], steps))
		}
	}
	return err
}

// wipeOldRows rewrites the files, since both databases leave changed and deleted rows where they were.
func (s *Store) wipeOldRows(ctx context.Context) error {
	if !s.Alone() {
		// VACUUM FULL would keep the rows that any open transaction might still see.
		_, err := s.exec(ctx, `ALTER TABLE tests ALTER steps TYPE TEXT USING steps || ''; ALTER TABLE run_contents ALTER steps TYPE TEXT USING steps || ''`)
		return err
	}
	if _, err := s.exec(ctx, `VACUUM`); err != nil {
		return err
	}
	var busy, logged, moved int
	if err := s.writer.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &logged, &moved); err != nil || busy == 0 {
		return err
	}
	return errors.New("another program is reading the database, so its old copies of steps cannot be wiped")
}

-- +goose Up
-- Only the vault has the key, so it moves the steps here, and then wipes the old copies that this setting tells it of.
ALTER TABLE tests ADD COLUMN sealed_steps BYTEA;
INSERT INTO settings (name, value) VALUES ('plain-copies', 'true');

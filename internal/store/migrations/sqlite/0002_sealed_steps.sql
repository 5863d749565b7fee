-- +goose Up
-- Steps may spell a password out. Where this is set, the steps column is empty.
ALTER TABLE run_contents ADD COLUMN sealed_steps BLOB;

-- +goose Up
-- Times are milliseconds since 1970, by the database's clock, and 0 for "not yet".
CREATE TABLE tests (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  url TEXT NOT NULL,
  steps TEXT NOT NULL,
  chaos BOOLEAN NOT NULL,
  a11y BOOLEAN NOT NULL,
  schedule TEXT NOT NULL,
  due_at BIGINT NOT NULL,
  version BIGINT NOT NULL DEFAULT 1,
  verdict TEXT NOT NULL DEFAULT '',
  verdict_number BIGINT NOT NULL DEFAULT 0,
  memory BYTEA
);
CREATE INDEX tests_due ON tests (due_at) WHERE due_at > 0;

CREATE TABLE runs (
  number BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  test_id TEXT REFERENCES tests (id) ON DELETE SET NULL,
  test_version BIGINT NOT NULL DEFAULT 0,
  name TEXT NOT NULL,
  url TEXT NOT NULL,
  chaos BOOLEAN NOT NULL,
  a11y BOOLEAN NOT NULL,
  exploration TEXT NOT NULL DEFAULT '',
  scheduled BOOLEAN NOT NULL DEFAULT FALSE,
  state TEXT NOT NULL,
  message TEXT NOT NULL DEFAULT '',
  findings BIGINT NOT NULL DEFAULT 0,
  revision BIGINT NOT NULL DEFAULT 0,
  job_id BIGINT NOT NULL DEFAULT 0,
  worker TEXT NOT NULL DEFAULT '',
  claim TEXT NOT NULL DEFAULT '',
  cancelling BOOLEAN NOT NULL DEFAULT FALSE,
  share TEXT UNIQUE,
  created_at BIGINT NOT NULL,
  started_at BIGINT NOT NULL DEFAULT 0,
  heard_at BIGINT NOT NULL DEFAULT 0,
  finished_at BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX runs_by_state ON runs (state, number);
CREATE INDEX runs_by_test ON runs (test_id, number);
CREATE INDEX runs_by_end ON runs (finished_at);

-- What is large stays out of the rows that lists read.
CREATE TABLE run_contents (
  run_id TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
  steps TEXT NOT NULL,
  record BYTEA
);

CREATE TABLE evidence (
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  name TEXT NOT NULL,
  data BYTEA NOT NULL,
  PRIMARY KEY (run_id, name)
);

CREATE TABLE secrets (name TEXT PRIMARY KEY, sealed BYTEA NOT NULL, updated_at BIGINT NOT NULL);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE sessions (digest TEXT PRIMARY KEY, expires_at BIGINT NOT NULL);
CREATE TABLE workers (name TEXT PRIMARY KEY, slots BIGINT NOT NULL, heard_at BIGINT NOT NULL);

-- +goose Up
-- A test's version now grows with any change, and a verdict holds only for the steps that earned it.
ALTER TABLE tests ADD COLUMN steps_version BIGINT NOT NULL DEFAULT 1;
ALTER TABLE tests ADD COLUMN reported TEXT NOT NULL DEFAULT '';
UPDATE tests SET steps_version = version, reported = verdict;
UPDATE tests SET verdict = '' WHERE EXISTS (SELECT 1 FROM runs WHERE number = tests.verdict_number AND test_version <> tests.version);
ALTER TABLE runs DROP COLUMN revision;

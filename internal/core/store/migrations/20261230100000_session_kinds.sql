-- +goose Up

-- A session's kind. It only repeats the log's first event.
ALTER TABLE sessions ADD COLUMN kind TEXT NOT NULL DEFAULT 'lab';
UPDATE sessions SET kind = 'coding' WHERE id IN (SELECT session_id FROM workspaces);

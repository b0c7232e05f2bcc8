-- +goose Up

-- A session of any kind may be linked to another. It only repeats the log's first event.
ALTER TABLE sessions ADD COLUMN parent TEXT NOT NULL DEFAULT '';
UPDATE sessions SET parent = coalesce((SELECT parent_id FROM workspaces WHERE session_id = sessions.id), '');
ALTER TABLE workspaces DROP COLUMN parent_id;

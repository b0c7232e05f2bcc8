-- +goose Up

-- The folder of each coding session, and a sub-agent's parent. It only repeats the log's first event.
CREATE TABLE workspaces (
    session_id TEXT PRIMARY KEY REFERENCES sessions (id) ON DELETE CASCADE,
    dir        TEXT NOT NULL,
    parent_id  TEXT NOT NULL
);

-- +goose Up

-- A teacher's comments on a learner's steps. They are no part of the log, so
-- that one can be deleted and no export holds them, and they go with their session.
CREATE TABLE step_comments (
    session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    id         TEXT NOT NULL,
    start_seq  BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    -- As in records.
    padding    BLOB NOT NULL DEFAULT (zeroblob(4096)),
    byline     TEXT NOT NULL,
    words      TEXT NOT NULL,
    PRIMARY KEY (session_id, id)
);

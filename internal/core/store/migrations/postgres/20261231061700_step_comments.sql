-- +goose Up

-- As in SQLite, without the padding.
CREATE TABLE step_comments (
    session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    id         TEXT NOT NULL,
    start_seq  BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    byline     TEXT NOT NULL,
    words      TEXT NOT NULL,
    PRIMARY KEY (session_id, id)
);

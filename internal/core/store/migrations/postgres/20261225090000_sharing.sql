-- +goose Up

-- Unlogged, since a stream is stored for good with its finished step.
CREATE UNLOGGED TABLE chunks (
    session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    take       BIGINT NOT NULL,
    since      BIGINT NOT NULL,
    upto       BIGINT NOT NULL,
    at         BIGINT NOT NULL,
    data       BYTEA NOT NULL,
    PRIMARY KEY (session_id, take, upto)
);

-- +goose Up

-- A running take's stream on its way to other processes, in batches. A row holds
-- the frames from since up to upto as a gzipped JSON array, and is soon removed.
CREATE TABLE chunks (
    session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    take       BIGINT NOT NULL,
    since      BIGINT NOT NULL,
    upto       BIGINT NOT NULL,
    at         BIGINT NOT NULL,
    data       BLOB NOT NULL,
    PRIMARY KEY (session_id, take, upto)
);

-- +goose Up

-- One row a session. Apart from seq, which writers compare and swap, it only
-- repeats what the log says, so that a list needs no replay.
CREATE TABLE sessions (
    id         TEXT PRIMARY KEY,
    owner      TEXT NOT NULL,
    seq        BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    title      TEXT NOT NULL,
    steps      BIGINT NOT NULL,
    model      TEXT NOT NULL
);
CREATE INDEX sessions_by_owner ON sessions (owner, created_at);

CREATE TABLE events (
    session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    seq        BIGINT NOT NULL,
    at         BIGINT NOT NULL,
    type       TEXT NOT NULL,
    data       TEXT NOT NULL,
    -- What a search looks at, in folded case.
    words      TEXT NOT NULL,
    PRIMARY KEY (session_id, seq)
);

-- +goose StatementBegin
CREATE TRIGGER events_never_change BEFORE UPDATE ON events
BEGIN
    SELECT RAISE(ABORT, 'the log is append-only');
END;
-- +goose StatementEnd

-- The ids of commands that took effect, so that a repeat is not applied twice.
CREATE TABLE receipts (
    session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    id         TEXT NOT NULL,
    digest     TEXT NOT NULL,
    seq        BIGINT NOT NULL,
    PRIMARY KEY (id, session_id)
);
CREATE INDEX receipts_by_session ON receipts (session_id);

-- Who is running a session's step.
CREATE TABLE leases (
    session_id TEXT PRIMARY KEY REFERENCES sessions (id) ON DELETE CASCADE,
    holder     TEXT NOT NULL,
    machine    TEXT NOT NULL,
    pid        BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);

-- A take's provider stream as a gzipped JSON array, by the seq that started the take.
CREATE TABLE raw_events (
    session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    seq        BIGINT NOT NULL,
    data       BLOB NOT NULL,
    PRIMARY KEY (session_id, seq)
);

-- Records of higher packages, which the store does not read.
CREATE TABLE documents (
    kind TEXT NOT NULL,
    id   TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (kind, id)
);

-- +goose Up

-- Who is running a session's step, where work is empty, or other work on it, such as an experiment.
-- No lease outlasts an upgrade, since every server is stopped for one.
DROP TABLE leases;
CREATE TABLE leases (
    session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    work       TEXT NOT NULL,
    holder     TEXT NOT NULL,
    machine    TEXT NOT NULL,
    pid        BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (session_id, work)
);
DELETE FROM documents WHERE kind = 'experiment.pulse';

-- +goose Up

-- As in SQLite, without the padding, and with ids that sort by their bytes in any locale.
CREATE TABLE records (
    id       TEXT COLLATE "C" PRIMARY KEY,
    stamp    TEXT NOT NULL,
    owner    TEXT NOT NULL,
    class    TEXT NOT NULL,
    saved_at BIGINT NOT NULL,
    state    TEXT NOT NULL,
    ready    BIGINT NOT NULL,
    words    TEXT NOT NULL,
    summary  TEXT NOT NULL,
    data     TEXT NOT NULL
);
CREATE INDEX records_by_time ON records (saved_at, id);
CREATE INDEX records_by_owner ON records (owner);
CREATE INDEX records_by_class ON records (class, saved_at, id);

CREATE TABLE record_guests (
    record_id TEXT NOT NULL REFERENCES records (id) ON DELETE CASCADE,
    name      TEXT NOT NULL,
    PRIMARY KEY (record_id, name)
);
CREATE INDEX record_guests_by_name ON record_guests (name);

CREATE TABLE record_requests (
    record_id TEXT NOT NULL REFERENCES records (id) ON DELETE CASCADE,
    number    BIGINT NOT NULL,
    data      TEXT NOT NULL,
    PRIMARY KEY (record_id, number)
);

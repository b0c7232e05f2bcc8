-- +goose Up

-- Research records, which are no part of any log and so can be deleted alone.
-- The store does not read data or summary; the other columns serve lists.
CREATE TABLE records (
    id       TEXT PRIMARY KEY,
    -- Random, and new at every write. Writers compare and swap it.
    stamp    TEXT NOT NULL,
    owner    TEXT NOT NULL,
    class    TEXT NOT NULL,
    saved_at BIGINT NOT NULL,
    state    TEXT NOT NULL,
    ready    BIGINT NOT NULL,
    -- SQLite leaves stale copies when it moves rows between pages, even with
    -- secure_delete. It never moves overflow pages, and wipes those it frees. One
    -- page of padding puts the columns after it there, so a delete leaves no text.
    padding  BLOB NOT NULL DEFAULT (zeroblob(4096)),
    words    TEXT NOT NULL,
    summary  TEXT NOT NULL,
    data     TEXT NOT NULL
);
CREATE INDEX records_by_time ON records (saved_at, id);
CREATE INDEX records_by_owner ON records (owner);
CREATE INDEX records_by_class ON records (class, saved_at, id);

-- Who else may open a record.
CREATE TABLE record_guests (
    record_id TEXT NOT NULL REFERENCES records (id) ON DELETE CASCADE,
    name      TEXT NOT NULL,
    PRIMARY KEY (record_id, name)
);
CREATE INDEX record_guests_by_name ON record_guests (name);

-- The model calls that were made for a record.
CREATE TABLE record_requests (
    record_id TEXT NOT NULL REFERENCES records (id) ON DELETE CASCADE,
    number    BIGINT NOT NULL,
    -- As in records.
    padding   BLOB NOT NULL DEFAULT (zeroblob(4096)),
    data      TEXT NOT NULL,
    PRIMARY KEY (record_id, number)
);

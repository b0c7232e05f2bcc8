-- +goose Up

-- The class in which a learner began a session, whose teachers may read it.
-- Earlier sessions were promised to be private, so they get none.
ALTER TABLE sessions ADD COLUMN class TEXT NOT NULL DEFAULT '';

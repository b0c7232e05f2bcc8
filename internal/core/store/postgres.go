package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/store/pg"

	"github.com/pressly/goose/v3"
)

var postgresDialect = dialect{
	now:     `(extract(epoch FROM clock_timestamp()) * 1000)::bigint`,
	started: `(extract(epoch FROM pg_postmaster_start_time()) * 1000)::bigint`,
	listed:  `SELECT unnest(ARRAY(SELECT json_array_elements_text($1::json)))`,
	locking: `SELECT pg_advisory_xact_lock(hashtextextended($1, 0))`,
}

// OpenPostgres connects to the database at url and migrates it. Once open, it
// reconnects by itself. Its errors are for people, and never hold the password.
func OpenPostgres(ctx context.Context, url string) (*Store, error) {
	address, err := pg.Parse(url)
	if err != nil {
		return nil, err
	}
	untimed := address.OpenWithoutTimeout()
	defer untimed.Close()
	if err := migratePostgres(ctx, untimed); err != nil {
		return nil, diagnosePostgres(address, err)
	}
	db := address.Open()
	s := &Store{writer: db, reader: db, dialect: postgresDialect, holder: rand.Text(), machine: machineID(), bell: address.Listen(db)}
	if bootID() == "" {
		s.machine = s.holder // two machines may share a name, so no process id can be trusted
	}
	return s, nil
}

// migratePostgres holds a lock, so that servers which start together migrate once. Closing db frees it.
func migratePostgres(ctx context.Context, db *sql.DB) error {
	holder, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer holder.Close()
	if err := checkEncoding(ctx, holder); err != nil {
		return err
	}
	if _, err := holder.ExecContext(ctx, `SELECT pg_advisory_lock(hashtextextended('glassbox migrates', 0))`); err != nil {
		return err
	}
	return migrate(ctx, db, goose.DialectPostgres, newest())
}

var errEncoding = errors.New("the encoding cannot hold all text")

func checkEncoding(ctx context.Context, db querier) error {
	var encoding string
	err := db.QueryRowContext(ctx, `SHOW server_encoding`).Scan(&encoding)
	if err == nil && encoding != "UTF8" && encoding != "SQL_ASCII" {
		return errEncoding
	}
	return err
}

// CheckPostgres is Check for the database at url, and also names it without its password.
func CheckPostgres(ctx context.Context, url string) (name string, err error) {
	address, err := pg.Parse(url)
	if err != nil {
		return "", err
	}
	db := address.Open()
	defer db.Close()
	if err = checkEncoding(ctx, db); err == nil {
		_, err = schemaVersion(ctx, db, goose.DialectPostgres)
	}
	if err == nil {
		err = checkWritable(ctx, db)
	}
	return address.String(), diagnosePostgres(address, err)
}

func diagnosePostgres(address *pg.Address, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, errNewer):
		return tooNew(address.String())
	case errors.Is(err, errEncoding):
		return fault.New(fault.BadRequest, "%s cannot hold text in every language. Make one that can: createdb --encoding UTF8 --template template0 NAME", address)
	case errors.Is(err, ErrAway):
		return fault.New(fault.NotSaved, "%s cannot be reached (%v). Check that it is running, and that GLASSBOX_DATABASE_URL has the right address, database, user and password.", address, pg.Reason(err)).Because(err)
	}
	return fault.New(fault.NotSaved, "%s cannot be used (%v). Glassbox needs a database of its own that its user owns, on a server that can be written to.", address, pg.Reason(err)).Because(err)
}

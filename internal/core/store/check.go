package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"glassbox/internal/base/fault"

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// Check examines the database at the absolute path without creating, migrating
// or changing it, and may run beside a process that uses it. It returns
// ErrNotFound if there is none, and otherwise only errors for people.
func Check(ctx context.Context, path string) error {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return ErrNotFound
	}
	db, err := connect(path, 1)
	if err != nil {
		return diagnose(path, err)
	}
	defer db.Close()
	for _, check := range []func(context.Context, *sql.DB) error{checkIntegrity, checkVersion, checkWritable} {
		if err := check(ctx, db); err != nil {
			return diagnose(path, err)
		}
	}
	return nil
}

var errDamaged = errors.New("the integrity check failed")

func checkIntegrity(ctx context.Context, db *sql.DB) error {
	var verdict string
	if err := db.QueryRowContext(ctx, `PRAGMA integrity_check(1)`).Scan(&verdict); err != nil || verdict == "ok" {
		return err
	}
	return fmt.Errorf("%w: %.120q", errDamaged, verdict)
}

func checkVersion(ctx context.Context, db *sql.DB) error {
	_, err := schemaVersion(ctx, db, goose.DialectSQLite3)
	return err
}

func checkWritable(ctx context.Context, db *sql.DB) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // closing the database also undoes the trial
	_, err = tx.ExecContext(ctx, `CREATE TABLE write_trial (x BIGINT)`)
	return err
}

func diagnose(path string, err error) error {
	code := 0
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		code = e.Code() & 0xff // without the extended part
	}
	switch {
	case errors.Is(err, errNewer):
		return tooNew(path)
	case errors.Is(err, errDamaged), code == codes.SQLITE_CORRUPT, code == codes.SQLITE_NOTADB:
		return fault.New(fault.UnreadableFile, "%s is damaged (%v). Stop Glassbox and move the file away, with its -wal and -shm files. Then put a backup in its place, or let Glassbox start a new one. The sqlite3 program's .recover command may save sessions from the old file.", path, err).Because(err)
	case code == codes.SQLITE_BUSY:
		return fault.New(fault.Busy, "Another program keeps %s locked. Close it and try again.", path).Because(err)
	}
	return fault.New(fault.NotSaved, "%s cannot be opened and written (%v). Check that the file and its folder are yours and writable, and that the disk is not full.", path, err).Because(err)
}

package store

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"

	"github.com/pressly/goose/v3"

	"glassbox/internal/base/atomicfile"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/store/pg"
)

// Location is where a database is: in PostgreSQL if URL is set, and else in the SQLite file at Path.
type Location struct{ Path, URL string }

// Open opens the database, creating and migrating its tables as needed.
func (l Location) Open(ctx context.Context) (*Store, error) {
	if l.URL != "" {
		return OpenPostgres(ctx, l.URL)
	}
	return Open(ctx, l.Path)
}

// Contents counts what a backup or a restore copied.
type Contents struct{ Sessions, Events, Records int }

// Backup writes the database as it is at one moment into a new SQLite file,
// which appears whole or not at all. The database may be in use, and is neither
// changed nor migrated. Errors are for people.
func (l Location) Backup(ctx context.Context, file string) (c Contents, err error) {
	if file, err = filepath.Abs(file); err != nil {
		return c, err
	}
	if _, err := os.Lstat(file); err == nil {
		return c, fault.New(fault.Conflict, "%s already exists, and a backup never replaces a file. Give another name.", file)
	}
	notWritten := func(err error) error {
		return fault.New(fault.NotSaved, "%s could not be written (%v). Check that its folder exists and is writable, and that the disk is not full.", file, fault.Reason(err)).Because(err)
	}
	dir, err := os.MkdirTemp(filepath.Dir(file), ".glassbox-backup-")
	if err != nil {
		return c, notWritten(err)
	}
	defer os.RemoveAll(dir)
	draft := filepath.Join(dir, "backup.db")
	if c, err = l.snapshot(ctx, draft); err == nil {
		err = atomicfile.Durably(os.Rename)(draft, file)
	}
	if _, explained := errors.AsType[*fault.Error](err); err != nil && !explained {
		err = notWritten(err)
	}
	return c, err
}

// snapshot copies the database into a new SQLite file of the same version.
func (l Location) snapshot(ctx context.Context, file string) (c Contents, err error) {
	from, err := l.source()
	if err != nil {
		return c, err
	}
	defer from.db.Close()
	reading, err := from.db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true, Isolation: from.isolation})
	if err != nil {
		return c, from.diagnose(err)
	}
	defer reading.Rollback() //nolint:errcheck // nothing was written
	version, err := schemaVersion(ctx, reading, from.dialect)
	if err != nil {
		return c, from.diagnose(err)
	} else if version == 0 {
		return c, fault.New(fault.NotFound, "%s holds no Glassbox data, so there is nothing to copy.", from.name)
	}

	if err := createPrivate(file); err != nil {
		return c, err
	}
	to, err := connect(file, 1, "foreign_keys(ON)", "synchronous(OFF)")
	if err != nil {
		return c, err
	}
	defer func() { err = errors.Join(err, to.Close()) }()
	if err := migrate(ctx, to, goose.DialectSQLite3, version); err != nil {
		return c, err
	}
	tables, err := lastingTables(ctx, to)
	if err != nil {
		return c, err
	}
	c, err = copyTables(ctx, tables, reading, to, func(*sql.Tx) error { return nil })
	if unread, ok := errors.AsType[readError](err); ok {
		err = from.diagnose(unread.error)
	}
	return c, err
}

// database is a connection for copying, which has no limit on time.
type database struct {
	db        *sql.DB
	name      string
	dialect   goose.Dialect
	isolation sql.IsolationLevel
	diagnose  func(error) error
}

func (l Location) source() (database, error) {
	if l.URL != "" {
		address, err := pg.Parse(l.URL)
		if err != nil {
			return database{}, err
		}
		return database{address.OpenWithoutTimeout(), address.String(), goose.DialectPostgres, sql.LevelRepeatableRead, func(err error) error { return diagnosePostgres(address, err) }}, nil
	}
	path, err := filepath.Abs(l.Path)
	if err != nil {
		return database{}, err
	}
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return database{}, fault.New(fault.NotFound, "There is no database file at %s, so there is nothing to copy.", path).Because(err)
	}
	db, err := connect(path, 1, "foreign_keys(ON)", "synchronous(FULL)")
	return database{db, path, goose.DialectSQLite3, sql.LevelDefault, func(err error) error { return diagnose(path, err) }}, err
}

// Restore copies a SQLite file, which may be a backup or a database in use, into
// this database in one transaction. It refuses a database that holds work already.
// The file may be of an earlier version, and is not changed. A copy of it is
// kept beside Path meanwhile. Errors are for people.
func (l Location) Restore(ctx context.Context, file string) (c Contents, err error) {
	dir, err := os.MkdirTemp(filepath.Dir(l.Path), ".glassbox-restore-")
	if err != nil {
		return c, diagnose(l.Path, err)
	}
	defer os.RemoveAll(dir)
	draft := filepath.Join(dir, "restore.db")
	if _, err := (Location{Path: file}).Backup(ctx, draft); err != nil {
		if fault.Is(err, fault.UnreadableFile) {
			err = fault.New(fault.UnreadableFile, "%s is damaged, or is no Glassbox backup. Nothing was changed. Try another backup.", file).Because(err)
		}
		return c, err
	}
	from, err := Open(ctx, draft)
	if err != nil {
		return c, err
	}
	defer from.Close()
	tables, err := lastingTables(ctx, from.reader)
	if err != nil {
		return c, err
	}

	migrated, err := l.Open(ctx)
	if err != nil {
		return c, err
	}
	defer migrated.Close()
	to, err := l.source()
	if err != nil {
		return c, err
	}
	defer to.db.Close()
	c, err = copyTables(ctx, tables, from.reader, to.db, func(tx *sql.Tx) error { return checkUnused(ctx, tx, tables) })
	if errors.Is(err, ErrConflict) {
		return c, fault.New(fault.Conflict, "%s holds sessions or records already, and nothing was changed. Copy into a new database, or stop Glassbox and move this one away first.", to.name)
	} else if err != nil {
		return c, to.diagnose(err)
	}
	return c, nil
}

// checkUnused gives ErrConflict unless the tables are empty. Documents do not count, since signing in makes one.
func checkUnused(ctx context.Context, tx *sql.Tx, tables []sqlTable) error {
	for _, t := range tables {
		var used bool
		if err := tx.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM `+t.name+`)`).Scan(&used); err != nil {
			return err
		} else if used && t.name != "documents" {
			return ErrConflict
		}
	}
	return nil
}

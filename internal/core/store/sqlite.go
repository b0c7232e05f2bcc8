package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // the driver
)

var sqliteDialect = dialect{
	now:     `CAST(unixepoch('subsec') * 1000 AS INTEGER)`,
	started: `0`,
	listed:  `SELECT value FROM json_each($1)`,
}

// writerCache is in pages. An append touches only the last few of each table, and the system caches the rest.
const writerCache = "cache_size(48)"

// Open opens or creates the SQLite database at path and migrates it.
func Open(ctx context.Context, path string) (*Store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// Neither switching to WAL nor goose waits for another process that is doing the same.
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	defer lock.Close()
	if err := createPrivate(path); err != nil {
		return nil, err
	}

	s := &Store{dialect: sqliteDialect, holder: rand.Text(), machine: machineID(), reserve: path + ".reserve"}
	s.lingers.Store(true) // an earlier process may have left some
	if s.writer, err = connect(path, 1, "journal_mode(WAL)", "synchronous(FULL)", "fullfsync(ON)", "foreign_keys(ON)", "secure_delete(ON)", writerCache); err != nil {
		return nil, err
	}
	if s.reader, err = connect(path, max(4, runtime.NumCPU()), "query_only(ON)"); err != nil {
		return nil, errors.Join(err, s.writer.Close())
	}
	if err := migrate(ctx, s.writer, goose.DialectSQLite3, newest()); err != nil {
		return nil, errors.Join(diagnose(path, err), s.Close())
	}
	if _, err := s.writer.ExecContext(ctx, `PRAGMA busy_timeout = `+busyTry); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// createPrivate makes a missing database with mode 0600, which SQLite copies to
// its side files. An existing one is not opened, since closing it again would
// drop the locks of this process's other connections.
func createPrivate(path string) error {
	f, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return f.Close()
}

func connect(path string, connections int, pragmas ...string) (*sql.DB, error) {
	query := url.Values{"_txlock": {"immediate"}, "_pragma": append([]string{"busy_timeout(10000)"}, pragmas...)}
	dsn := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: query.Encode()}
	db, err := sql.Open("sqlite", dsn.String())
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
}

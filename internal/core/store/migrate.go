package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"io/fs"
	"strconv"
	"strings"

	"glassbox/internal/base/fault"

	"github.com/pressly/goose/v3"
)

// A migration serves both databases, unless postgres/ has a file of the same name.
//
//go:embed migrations
var migrations embed.FS

// migrationFiles is the folder as one database sees it.
type migrationFiles goose.Dialect

func (d migrationFiles) Open(name string) (fs.File, error) {
	if name == "." {
		return migrations.Open("migrations")
	}
	if own, err := migrations.Open("migrations/" + string(d) + "/" + name); err == nil {
		return own, nil
	}
	return migrations.Open("migrations/" + name)
}

// newest is the version of the last migration.
func newest() int64 {
	names, _ := fs.Glob(migrationFiles(goose.DialectSQLite3), "*.sql") // the pattern is valid
	number, _, _ := strings.Cut(names[len(names)-1], "_")
	version, _ := strconv.ParseInt(number, 10, 64) // goose refuses any other name
	return version
}

var errNewer = errors.New("a migration is unknown")

func tooNew(database string) error {
	return fault.New(fault.Conflict, "%s was written by a newer Glassbox. Upgrade Glassbox to open it.", database)
}

// schemaVersion is 0 for an empty database, and gives errNewer for one that this
// program cannot know. It reads goose's table itself, since goose would create a missing one.
func schemaVersion(ctx context.Context, db querier, d goose.Dialect) (version int64, err error) {
	query := `SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = 'goose_db_version')`
	if d == goose.DialectPostgres {
		query = `SELECT to_regclass('goose_db_version') IS NOT NULL`
	}
	var exists bool
	if err := db.QueryRowContext(ctx, query).Scan(&exists); err != nil || !exists {
		return 0, err
	}
	err = db.QueryRowContext(ctx, `SELECT coalesce(max(version_id), 0) FROM goose_db_version`).Scan(&version)
	if version > newest() {
		err = errNewer
	}
	return version, err
}

// migrate brings a database up to a version. The caller keeps other processes from doing the same.
func migrate(ctx context.Context, db *sql.DB, d goose.Dialect, to int64) error {
	if current, err := schemaVersion(ctx, db, d); err != nil || current >= to {
		return err
	}
	provider, err := goose.NewProvider(d, db, migrationFiles(d))
	if err == nil {
		_, err = provider.UpTo(ctx, to)
	}
	return err
}

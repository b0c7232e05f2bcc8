package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
)

// An INSERT takes rows until it has this many values, or this many bytes.
const (
	valuesAtOnce = 500
	bytesAtOnce  = 4 << 20
)

// SecretTable names the Table that no backup holds.
const SecretTable = "secret"

// sqlTable is read from SQLite's own schema, so that a new table is copied without a word here.
type sqlTable struct {
	name    string
	columns []string
	isText  []bool
}

// lastingTables lists the tables that are worth copying, each after those that it refers to.
func lastingTables(ctx context.Context, db querier) ([]sqlTable, error) {
	var tables []sqlTable
	_, err := collect(ctx, db, func(rows *sql.Rows) (name string, err error) {
		var column, kind string
		if err := rows.Scan(&name, &column, &kind); err != nil {
			return name, err
		}
		if len(tables) == 0 || tables[len(tables)-1].name != name {
			tables = append(tables, sqlTable{name: name})
		}
		t := &tables[len(tables)-1]
		t.columns, t.isText = append(t.columns, column), append(t.isText, kind == "TEXT")
		return name, nil
	}, `SELECT t.name, c.name, c.type FROM sqlite_schema t, pragma_table_info(t.name) c
		WHERE t.type = 'table' AND t.name NOT IN ('goose_db_version', 'leases', 'chunks') AND t.name NOT LIKE 'sqlite_%' AND c.name <> 'padding'
		ORDER BY t.rowid, c.cid`)
	return tables, err
}

// readError is a failure of the database that is copied from.
type readError struct{ error }

// copyTables writes in one transaction, which check may refuse.
func copyTables(ctx context.Context, tables []sqlTable, from querier, to *sql.DB, check func(*sql.Tx) error) (Contents, error) {
	tx, err := to.BeginTx(ctx, nil)
	if err != nil {
		return Contents{}, err
	}
	defer tx.Rollback() //nolint:errcheck // it does nothing after the commit
	if err := check(tx); err != nil {
		return Contents{}, err
	}
	counts := map[string]int{}
	for _, t := range tables {
		if counts[t.name], err = t.copy(ctx, from, tx); err != nil {
			return Contents{}, err
		}
	}
	return Contents{Sessions: counts["sessions"], Events: counts["events"], Records: counts["records"]}, tx.Commit()
}

func (t sqlTable) copy(ctx context.Context, from querier, to *sql.Tx) (count int, err error) {
	query := `SELECT ` + strings.Join(t.columns, ", ") + ` FROM ` + t.name
	switch t.name {
	case "sessions":
		query += ` ORDER BY rowid` // which orders those of the same millisecond in a list
	case "documents":
		query += ` WHERE kind <> '` + SecretTable + `'`
	}
	rows, err := from.QueryContext(ctx, query)
	if err != nil {
		return 0, readError{err}
	}
	defer rows.Close()
	var values []any
	size := 0
	for ; rows.Next(); count++ {
		row, n, err := t.scan(rows)
		if err != nil {
			return 0, readError{err}
		}
		if values, size = append(values, row...), size+n; len(values) >= valuesAtOnce || size >= bytesAtOnce {
			if err := t.insert(ctx, to, values); err != nil {
				return 0, err
			}
			values, size = nil, 0
		}
	}
	if err := rows.Err(); err != nil {
		return 0, readError{err}
	}
	return count, t.insert(ctx, to, values)
}

func (t sqlTable) scan(rows *sql.Rows) (row []any, size int, err error) {
	row = make([]any, len(t.columns))
	into := make([]any, len(row))
	for i := range row {
		into[i] = &row[i]
	}
	err = rows.Scan(into...)
	for i, value := range row {
		switch value := value.(type) {
		case string:
			size += len(value)
		case []byte:
			if size += len(value); t.isText[i] {
				row[i] = string(value) // SQLite lets a TEXT column hold a blob
			}
		}
	}
	return row, size, err
}

func (t sqlTable) insert(ctx context.Context, tx *sql.Tx, values []any) error {
	if len(values) == 0 {
		return nil
	}
	var statement strings.Builder
	fmt.Fprintf(&statement, `INSERT INTO %s (%s) VALUES ($1`, t.name, strings.Join(t.columns, ", "))
	for i := 1; i < len(values); i++ {
		if i%len(t.columns) == 0 {
			fmt.Fprintf(&statement, "), ($%d", i+1)
		} else {
			fmt.Fprintf(&statement, ", $%d", i+1)
		}
	}
	statement.WriteString(")")
	if t.name == "documents" {
		statement.WriteString(` ON CONFLICT (kind, id) DO UPDATE SET data = excluded.data`)
	}
	_, err := tx.ExecContext(ctx, statement.String(), values...)
	return err
}

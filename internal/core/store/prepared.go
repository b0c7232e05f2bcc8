package store

import (
	"context"
	"database/sql"
	"sync"
)

// statements keeps those that every step runs, which SQLite would take longer to parse than to run.
// The PostgreSQL driver keeps its own.
type statements struct {
	// ready holds a *sql.Stmt for each query, and wanted the queries that have none yet.
	ready, wanted sync.Map
	// reads is ready for the reader.
	reads sync.Map
}

// exec is tx.ExecContext for a query that is run again and again.
func (s *Store) exec(ctx context.Context, tx *sql.Tx, query string, args ...any) (sql.Result, error) {
	kept, _ := s.statements.ready.Load(query)
	if stmt, ok := kept.(*sql.Stmt); ok {
		return tx.StmtContext(ctx, stmt).ExecContext(ctx, args...) //nolint:sqlclosecheck // the transaction closes its copy
	}
	if !s.Remote() {
		s.statements.wanted.Store(query, query)
	}
	return tx.ExecContext(ctx, query, args...)
}

// prepareWanted runs between transactions, since it needs the writer's one connection. Closing that frees them.
func (s *Store) prepareWanted(ctx context.Context) {
	for key := range s.statements.wanted.Range {
		wanted, _ := s.statements.wanted.LoadAndDelete(key)
		if query, ok := wanted.(string); ok {
			if stmt, err := s.writer.PrepareContext(ctx, query); err == nil {
				s.statements.ready.Store(query, stmt)
			}
		}
	}
}

// query is reader.QueryContext for a quick query that is run again and again. Watching ctx would take longer than it does.
func (s *Store) query(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	if s.Remote() {
		return s.reader.QueryContext(ctx, query, args...)
	}
	kept, _ := s.statements.reads.Load(query)
	stmt, ok := kept.(*sql.Stmt)
	if !ok {
		var err error
		if stmt, err = s.reader.PrepareContext(ctx, query); err != nil { // closing the reader frees it
			return nil, err
		}
		s.statements.reads.Store(query, stmt)
	}
	return stmt.QueryContext(context.WithoutCancel(ctx), args...)
}

package store

import (
	"strings"
	"testing"
	"time"

	"glassbox/internal/core/session"
	"glassbox/internal/testkit/pgtest"
)

func TestBothDatabasesHaveTheSameColumns(t *testing.T) {
	t.Parallel()
	want, err := collect(t.Context(), open(t, Location{Path: newPath(t)}).reader, scanOne[string], `SELECT t.name || '.' || c.name || ' ' || replace(lower(c.type), 'blob', 'bytea')
		FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND t.name NOT IN ('goose_db_version', 'sqlite_sequence') AND c.name <> 'padding' ORDER BY t.name, c.cid`)
	must(t, err)
	is(t, want)(collect(t.Context(), open(t, Location{URL: pgtest.Database(t)}).reader, scanOne[string], `SELECT table_name || '.' || column_name || ' ' || data_type
		FROM information_schema.columns WHERE table_schema = 'public' AND table_name <> 'goose_db_version' AND column_name <> 'rowid' ORDER BY table_name, ordinal_position`))
}

func hear(t *testing.T, s *Store, enough func(News) bool) {
	t.Helper()
	for {
		select {
		case <-s.Bell():
		case <-time.After(time.Minute):
			t.Fatal("the bell did not ring")
		}
		if news, _ := s.News(t.Context()); enough(news) {
			return
		}
	}
}

func TestAnOutageIsAnErrorAndCostsNoLease(t *testing.T) {
	t.Parallel()
	cluster, ctx := pgtest.New(t), t.Context()
	at := Location{URL: cluster.Database(t)}
	pgtest.Exec(t, at.URL, `ALTER ROLE glassbox SET synchronous_commit = off`)
	a, b := open(t, at), open(t, at)
	is(t, []string{"on"})(collect(ctx, a.writer, scanOne[string], `SHOW synchronous_commit`))
	hear(t, b, func(n News) bool { return n.Anywhere })
	started := &session.StepStarted{Kind: session.ModelStep}
	must(t, a.Append(ctx, batch(t, nil)))
	must(t, a.Append(ctx, batch(t, nil, started)))
	hear(t, b, func(n News) bool { return n.Sessions["s"] })
	pgtest.Exec(t, at.URL, `UPDATE leases SET expires_at = 0`)

	cluster.Crash()
	end := batch(t, []session.Body{started}, &session.StepFinished{})
	wantError(t, a.Append(ctx, end), ErrAway)
	wantError(t, a.Ping(ctx), ErrAway)
	_, err := at.Open(ctx)
	says(t, err, "cannot be reached")

	// b still has its connections from before.
	cluster.Start(t)
	hear(t, b, func(n News) bool { return n.Back && n.Anywhere })
	b.started = "0" // as if only the network had been away
	is(t, true)(b.LeasedElsewhere(ctx, Lease{SessionID: "s"}))
	must(t, a.Append(ctx, end))
	is(t, map[string]int64{"s": 3})(b.Heads(ctx, []string{"s"}))
}

func TestWhatCannotBeOpenedSaysWhyAndKeepsThePassword(t *testing.T) {
	t.Parallel()
	url := pgtest.Database(t)
	pgtest.Exec(t, url, `CREATE ROLE stranger LOGIN`)
	pgtest.Exec(t, url, `REVOKE CREATE ON SCHEMA public FROM PUBLIC`)
	pgtest.Exec(t, url, `CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0`)
	url = strings.Replace(url, "glassbox@", "glassbox:hunter2@", 1)
	for want, bad := range map[string]string{
		`database "missing" does not exist`: url + "&dbname=missing",
		"--encoding UTF8":                   url + "&dbname=latin",
		"permission denied":                 strings.Replace(url, "glassbox:", "stranger:", 1),
		"pool_max_conns":                    url + "&pool_max_conns=0",
		"cannot be read":                    url + "&port=hunter2",
	} {
		_, opening := OpenPostgres(t.Context(), bad)
		_, checking := CheckPostgres(t.Context(), bad)
		for _, err := range []error{opening, checking} {
			says(t, err, want)
			is(t, false)(strings.Contains(err.Error(), "hunter2"), nil)
		}
	}
	_, err := CheckPostgres(t.Context(), url+"&pool_max_conns=1")
	must(t, err)
}

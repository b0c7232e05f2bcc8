// Package pg is the store's way to PostgreSQL: connections that hold any bytes
// as text and do not wait for ever, and a bell that wakes the other servers.
package pg

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"glassbox/internal/base/fault"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

const (
	defaultConnections = 10
	connectTime        = 5 * time.Second
	// answerTime is how long the database may stay silent before it counts as away.
	answerTime = 10 * time.Second
)

// ErrAway is in the chain of every error that comes from not reaching the database.
var ErrAway = fault.New(fault.NotSaved, "The database cannot be reached. Glassbox reconnects by itself, so try again in a moment.")

// Address is a database and how to reach it.
type Address struct {
	config      *pgx.ConnConfig
	connections int
}

// Parse reads a libpq URL, in which pool_max_conns may also say how many connections to keep.
func Parse(url string) (*Address, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		// pgx's own message quotes the URL, and cannot find the password in a malformed one.
		return nil, fault.New(fault.BadRequest, "GLASSBOX_DATABASE_URL cannot be read. Write it like postgres://USER:PASSWORD@HOST:5432/NAME, "+
			"with signs such as @, / and %% in the password percent-encoded, and check its options and any certificate files that it names.")
	}
	a := &Address{config: config}
	a.connections, err = strconv.Atoi(cmp.Or(config.RuntimeParams["pool_max_conns"], strconv.Itoa(defaultConnections)))
	if err != nil || a.connections < 1 {
		return nil, fault.New(fault.BadRequest, "In GLASSBOX_DATABASE_URL, pool_max_conns must be a whole number of at least 1.")
	}
	delete(config.RuntimeParams, "pool_max_conns")
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTime)
	config.RuntimeParams["client_encoding"] = "UTF8"
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "glassbox")
	return a, nil
}

func (a *Address) String() string {
	c := a.config
	return fmt.Sprintf("The PostgreSQL database %s at %s", cmp.Or(c.Database, c.User), net.JoinHostPort(c.Host, strconv.Itoa(int(c.Port))))
}

// Open gives a pool for serving people, whose statements fail if the database is silent for long.
func (a *Address) Open() *sql.DB {
	db := a.open(answerTime)
	db.SetMaxOpenConns(a.connections)
	db.SetMaxIdleConns(a.connections)
	return db
}

// OpenWithoutTimeout gives a pool for migrations and copies, which take as long as they take.
func (a *Address) OpenWithoutTimeout() *sql.DB { return a.open(0) }

func (a *Address) open(timeout time.Duration) *sql.DB {
	// Whatever the server's defaults, a commit is synced and a statement sees the commits before it.
	// A server that freezes in mid-transaction loses its locks before the others give up on them.
	setup := fmt.Sprintf(`SET default_transaction_isolation = 'read committed'; SET idle_in_transaction_session_timeout = %d;
		SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`, (timeout * 4 / 5).Milliseconds())
	plain := stdlib.GetConnector(*a.config, stdlib.OptionAfterConnect(func(ctx context.Context, c *pgx.Conn) error {
		_, err := c.Exec(ctx, setup)
		return err
	}))
	return sql.OpenDB(&connector{Connector: plain, timeout: timeout})
}

// Reason is what PostgreSQL or the network said, on one line.
func Reason(err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Message
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return failure.Err.Error()
	}
	if away, ok := errors.AsType[awayError](err); ok {
		err = away.cause
	}
	return strings.Join(strings.Fields(err.Error()), " ")
}

// awayError shows people ErrAway, and logs the cause too.
type awayError struct{ cause error }

func (e awayError) Error() string   { return "the database is away: " + e.cause.Error() }
func (e awayError) Unwrap() []error { return []error{ErrAway, e.cause} }

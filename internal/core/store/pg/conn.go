package pg

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

// restTime is how long calls fail at once after one has timed out, so that a queue does not wait in turn.
const restTime = time.Second

var errSilent = errors.New("it did not answer in time")

// connector wraps pgx's connections for database/sql.
type connector struct {
	driver.Connector
	// timeout is 0 for no limit.
	timeout time.Duration
	// silentAt is when a call last timed out.
	silentAt atomic.Pointer[time.Time]
}

func (p *connector) resting() bool {
	at := p.silentAt.Load()
	return at != nil && time.Since(*at) < restTime
}

func (p *connector) Connect(ctx context.Context) (driver.Conn, error) {
	if p.resting() {
		return nil, awayError{errSilent}
	}
	w := p.watch(ctx, 0)
	defer w.end()
	opened, err := p.Connector.Connect(w.ctx)
	if err != nil {
		if ctx.Err() != nil {
			return nil, err
		} else if pgconn.Timeout(err) || errors.Is(err, context.DeadlineExceeded) || w.ctx.Err() != nil {
			p.silentAt.Store(new(time.Now()))
		}
		return nil, awayError{err}
	}
	plain, _ := opened.(*stdlib.Conn)
	return &conn{Conn: plain, pool: p}, nil
}

// watch cancels ctx when the database has been silent for too long.
type watch struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
	timer  *time.Timer
	limit  time.Duration
}

// watch allows a further second for each megabyte that is sent.
func (p *connector) watch(ctx context.Context, size int) *watch {
	w := &watch{limit: p.timeout + time.Duration(size)*time.Microsecond}
	w.ctx, w.cancel = context.WithCancelCause(ctx)
	if p.timeout > 0 {
		w.timer = time.AfterFunc(w.limit, func() {
			p.silentAt.Store(new(time.Now()))
			w.cancel(errSilent)
		})
	}
	return w
}

func (w *watch) pause() {
	if w.timer != nil {
		w.timer.Stop()
	}
}

func (w *watch) restart() {
	if w.timer != nil {
		w.timer.Reset(w.limit)
	}
}

func (w *watch) end() {
	w.pause()
	w.cancel(nil)
}

// conn escapes text on its way in and out, limits waiting, and tells a lost connection from a refusal.
type conn struct {
	*stdlib.Conn
	pool *connector
}

// explain marks the errors of a lost connection. If the call can safely be made
// again, database/sql is told to try another, as after a restart of the database.
func (c *conn) explain(w *watch, err error, repeatable bool) error {
	switch cause := context.Cause(w.ctx); {
	case err == nil:
		return nil
	case errors.Is(cause, errSilent):
		return awayError{errSilent}
	case cause != nil || !c.Conn.Conn().IsClosed() && !errors.Is(err, driver.ErrBadConn):
		return err
	case repeatable:
		return awayError{errors.Join(driver.ErrBadConn, err)}
	}
	return awayError{err}
}

func (c *conn) ResetSession(ctx context.Context) error {
	if c.pool.resting() {
		return driver.ErrBadConn
	}
	w := c.pool.watch(ctx, 0)
	defer w.end()
	return c.Conn.ResetSession(w.ctx)
}

func (c *conn) CheckNamedValue(arg *driver.NamedValue) (err error) {
	arg.Value, err = driver.DefaultParameterConverter.ConvertValue(arg.Value)
	if text, ok := arg.Value.(string); ok {
		arg.Value = escape(text)
	}
	return err
}

func (c *conn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	size := 0
	for _, arg := range args {
		text, _ := arg.Value.(string)
		data, _ := arg.Value.([]byte)
		size += len(text) + len(data)
	}
	w := c.pool.watch(ctx, size)
	defer w.end()
	result, err := c.Conn.ExecContext(w.ctx, query, args)
	return result, c.explain(w, err, false)
}

// QueryContext takes a query outside a transaction to be a read.
func (c *conn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	w := c.pool.watch(ctx, 0)
	plain, err := c.Conn.QueryContext(w.ctx, query, args)
	if err != nil {
		defer w.end()
		return nil, c.explain(w, err, true)
	}
	return &rows{Rows: plain, conn: c, watch: w}, nil
}

func (c *conn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	w := c.pool.watch(ctx, 0)
	plain, err := c.Conn.BeginTx(w.ctx, options)
	if err != nil {
		defer w.end()
		return nil, c.explain(w, err, true)
	}
	w.pause()
	return &tx{Tx: plain, conn: c, watch: w}, nil
}

type rows struct {
	driver.Rows
	conn  *conn
	watch *watch
}

func (r *rows) Next(values []driver.Value) error {
	r.watch.restart()
	if err := r.Rows.Next(values); errors.Is(err, io.EOF) && !r.conn.Conn.Conn().IsClosed() {
		return err
	} else if err != nil {
		return r.conn.explain(r.watch, err, false)
	}
	for i, value := range values {
		if text, ok := value.(string); ok {
			values[i] = unescape(text)
		}
	}
	return nil
}

func (r *rows) Close() error {
	defer r.watch.end()
	return r.conn.explain(r.watch, r.Rows.Close(), false)
}

// tx keeps the watch of its beginning, whose context pgx uses again to end it.
type tx struct {
	driver.Tx
	conn  *conn
	watch *watch
}

func (t *tx) Commit() error   { return t.finish(t.Tx.Commit) }
func (t *tx) Rollback() error { return t.finish(t.Tx.Rollback) }

func (t *tx) finish(how func() error) error {
	t.watch.restart()
	defer t.watch.end()
	return t.conn.explain(t.watch, how(), false)
}

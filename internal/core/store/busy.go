package store

import (
	"context"
	"database/sql"
	"errors"
	"sync"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

const (
	// busyTry is how long SQLite itself waits for another process, in milliseconds. Meanwhile this one's writes queue.
	busyTry = "20"
	// lockWait is how long another process may hold the write lock before writes are refused.
	lockWait = 10 * time.Second
)

// ErrLocked means that another process has kept SQLite's write lock.
var ErrLocked = errors.New("another program has locked the database")

// foreignLock times another process's lock for all writes together, so that they do not each wait it out in turn.
type foreignLock struct {
	mu          sync.Mutex
	first, last time.Time
}

// outlasts notes whether a try met the lock, and reports whether that has now been held too long.
func (l *foreignLock) outlasts(met bool) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !met {
		l.last = time.Time{}
		return false
	}
	now := time.Now()
	if now.Sub(l.last) > lockWait/2 {
		l.first = now
	}
	l.last = now
	return now.Sub(l.first) > lockWait
}

func (s *Store) begin(ctx context.Context) (*sql.Tx, error) {
	for {
		tx, err := s.writer.BeginTx(ctx, nil)
		busy := failedWith(err, sqlite3.SQLITE_BUSY)
		if s.locked.outlasts(busy) {
			return nil, ErrLocked
		} else if !busy {
			return tx, err
		}
	}
}

func failedWith(err error, code int) bool {
	e, ok := errors.AsType[*sqlite.Error](err)
	return ok && e.Code()&0xff == code
}

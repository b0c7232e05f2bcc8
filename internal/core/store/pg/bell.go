package pg

import (
	"context"
	"crypto/rand"
	"database/sql"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	channel = "glassbox"
	// idsAtOnce keeps a notification under PostgreSQL's 8000 bytes.
	idsAtOnce = 200
	// ringEvery is the least time between a server's notifications.
	ringEvery      = 10 * time.Millisecond
	reconnectEvery = 250 * time.Millisecond
)

// News says where other processes may have written.
type News struct {
	Sessions map[string]bool
	// Anywhere means that there is no telling where.
	Anywhere bool
	// Back means that the database was away, and may have lost its chunks.
	Back bool
}

// Bell tells other servers which sessions to read again, and hears the same from them.
//
// It rings after a commit and not within it, because NOTIFY makes all the
// commits that use it wait for each other's sync. So a ring can get lost.
type Bell struct {
	name       string
	stop       context.CancelFunc
	work       sync.WaitGroup
	rung, owes chan struct{}

	// mu guards all that follows.
	mu    sync.Mutex
	heard News
	owed  map[string]bool
	// lost is set while the listening connection is broken, and backAt is when it was last mended.
	lost   bool
	backAt time.Time
}

// Listen starts a Bell, which has a connection of its own and rings through db.
func (a *Address) Listen(db *sql.DB) *Bell {
	ctx, stop := context.WithCancel(context.Background())
	b := &Bell{name: rand.Text(), stop: stop, rung: make(chan struct{}, 1), owes: make(chan struct{}, 1), owed: map[string]bool{}}
	b.work.Go(func() {
		for ctx.Err() == nil {
			b.listen(ctx, a.config)
			b.change(func() { b.lost = true })
			pause(ctx, reconnectEvery)
		}
	})
	b.work.Go(func() {
		for ctx.Err() == nil {
			select {
			case <-b.owes:
				b.send(db, answerTime)
				pause(ctx, ringEvery)
			case <-ctx.Done():
			}
		}
		b.send(db, time.Second)
	})
	return b
}

// Close sends the last rings.
func (b *Bell) Close() {
	b.stop()
	b.work.Wait()
}

// Ring tells the others of a session soon. It does not block.
func (b *Bell) Ring(sessionID string) {
	b.change(func() { b.owed[sessionID] = true })
	signal(b.owes)
}

// Rung has a value when there is something to Take.
func (b *Bell) Rung() <-chan struct{} { return b.rung }

// Take returns what has been heard since the last call.
func (b *Bell) Take() (news News) {
	b.change(func() { news, b.heard = b.heard, News{} })
	return news
}

// BackWithin reports whether the database is away, or was until less than d ago.
func (b *Bell) BackWithin(d time.Duration) (recent bool) {
	b.change(func() { recent = b.lost || time.Since(b.backAt) < d })
	return recent
}

func (b *Bell) change(do func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	do()
}

func (b *Bell) send(db *sql.DB, limit time.Duration) {
	var ids []string
	b.change(func() {
		ids = slices.Collect(maps.Keys(b.owed))
		clear(b.owed)
	})
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	for some := range slices.Chunk(ids, idsAtOnce) {
		// The others also look for changes at intervals.
		_, _ = db.ExecContext(ctx, `SELECT pg_notify($1, $2)`, channel, b.name+" "+strings.Join(some, " "))
	}
}

// listen returns when the connection breaks.
func (b *Bell) listen(ctx context.Context, config *pgx.ConnConfig) {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return
	}
	defer conn.Close(ctx)
	subscribe := func() bool {
		ctx, cancel := context.WithTimeout(ctx, connectTime)
		defer cancel()
		_, err := conn.Exec(ctx, `LISTEN `+channel)
		return err == nil
	}
	if !subscribe() {
		return
	}
	b.change(func() {
		if b.heard.Anywhere = true; b.lost {
			b.lost, b.backAt, b.heard.Back = false, time.Now(), true
		}
	})
	signal(b.rung)
	for {
		quiet, cancel := context.WithTimeout(ctx, connectTime)
		note, err := conn.WaitForNotification(quiet)
		cancel()
		if err == nil {
			b.hear(strings.Fields(note.Payload))
		} else if !subscribe() { // which tells a quiet database from one that is gone
			return
		}
	}
}

func (b *Bell) hear(words []string) {
	if len(words) == 0 || words[0] == b.name {
		return
	}
	b.change(func() {
		if b.heard.Sessions == nil {
			b.heard.Sessions = map[string]bool{}
		}
		for _, id := range words[1:] {
			b.heard.Sessions[id] = true
		}
	})
	signal(b.rung)
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}

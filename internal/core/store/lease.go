package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"glassbox/internal/core/session"
)

const (
	// LeaseTime is how long a lease outlives its last renewal.
	LeaseTime = 12 * time.Second
	// leaseGrace is how long holders have to renew once the database is back, since nobody could meanwhile.
	leaseGrace = 5 * time.Second
)

// Lease names work whose process must show that it lives, by renewing it.
type Lease struct {
	SessionID string
	// Work is empty for the session's running step, whose lease Append takes and frees.
	Work string
}

// moveLease follows the batch's last start or end of a step.
func (s *Store) moveLease(ctx context.Context, tx *sql.Tx, b Batch) (err error) {
	for _, e := range slices.Backward(b.Events) {
		switch e.Body.(type) {
		case *session.StepStarted:
			if b.Leased {
				return nil
			}
			return s.setLease(ctx, tx, Lease{SessionID: b.Session.ID}, true)
		case *session.StepFinished:
			return s.setLease(ctx, tx, Lease{SessionID: b.Session.ID}, false)
		}
	}
	return nil
}

// SetLease takes or frees a lease for work that is no step.
func (s *Store) SetLease(ctx context.Context, l Lease, held bool) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error { return s.setLease(ctx, tx, l, held) })
}

func (s *Store) setLease(ctx context.Context, tx *sql.Tx, l Lease, held bool) (err error) {
	if !held {
		_, err = s.exec(ctx, tx, `DELETE FROM leases WHERE session_id = $1 AND work = $2`, l.SessionID, l.Work)
		return err
	}
	_, err = s.exec(ctx, tx, `INSERT INTO leases VALUES ($1, $2, $3, $4, $5, $6 + `+s.now+`) ON CONFLICT (session_id, work)
		DO UPDATE SET holder = excluded.holder, machine = excluded.machine, pid = excluded.pid, expires_at = excluded.expires_at`,
		l.SessionID, l.Work, s.holder, s.machine, os.Getpid(), LeaseTime.Milliseconds())
	return err
}

// RenewLeases extends these leases, where this Store holds them. It may hold others,
// from a commit whose answer was lost, and those must lapse.
func (s *Store) RenewLeases(ctx context.Context, leases []Lease) error {
	var names []string
	for _, l := range leases {
		names = append(names, l.SessionID+"/"+l.Work)
	}
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		_, err := s.exec(ctx, tx, `UPDATE leases SET expires_at = $2 + `+s.now+` WHERE holder = $3 AND session_id || '/' || work IN (`+s.listed+`)`,
			jsonList(names), LeaseTime.Milliseconds(), s.holder)
		return err
	})
}

// LeasedElsewhere reports whether another holder that may still be alive is doing the work.
func (s *Store) LeasedElsewhere(ctx context.Context, l Lease) (bool, error) {
	var holder, machine string
	var pid int
	var expiresAt, now, started int64
	err := s.reader.QueryRowContext(ctx, `SELECT holder, machine, pid, expires_at, `+s.now+`, `+s.started+` FROM leases WHERE session_id = $1 AND work = $2`, l.SessionID, l.Work).
		Scan(&holder, &machine, &pid, &expiresAt, &now, &started)
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	lasts := expiresAt > now || now-started < leaseGrace.Milliseconds() || s.Remote() && s.bell.BackWithin(leaseGrace)
	return holder != s.holder && lasts && (machine != s.machine || alive(pid)), nil
}

func jsonList(items []string) string {
	list, _ := json.Marshal(append([]string{}, items...)) // strings always encode
	return string(list)
}

// machineID is equal for processes that can see each other's process ids.
// Machines and containers may share a host name, so on Linux it includes the boot and the namespace.
func machineID() string {
	host, _ := os.Hostname()
	namespace, _ := os.Readlink("/proc/self/ns/pid")
	return host + " " + bootID() + " " + namespace
}

func bootID() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return strings.TrimSpace(string(id))
}

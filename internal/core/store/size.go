package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Size is a query for about how many bytes something takes: those stored, and a little for each row.
// Its %s stands for a condition on the owner, such as "= $1". Neither database reads a long value to tell its length.
type Size string

func sessionSizes(column string) []Size {
	return []Size{
		Size(`SELECT sum(256 + octet_length(e.data) + octet_length(e.words)) FROM sessions s JOIN events e ON e.session_id = s.id WHERE s.` + column + ` %s`),
		Size(`SELECT sum(256 + length(e.data)) FROM sessions s JOIN raw_events e ON e.session_id = s.id WHERE s.` + column + ` %s`),
	}
}

// Size is that of a table whose ids are owners' names.
func (t Table[T]) Size() Size {
	return Size(`SELECT sum(octet_length(data)) FROM documents WHERE kind = '` + string(t) + `' AND id %s`)
}

// SizeOfSession is about how many bytes a session takes, with its raw streams.
func (s *Store) SizeOfSession(ctx context.Context, id string) (int64, error) {
	return s.size(ctx, sessionSizes("id"), `= $1`, id)
}

// SizeOfOwner is about how many bytes an owner's sessions take, and their part of the others.
func (s *Store) SizeOfOwner(ctx context.Context, owner string, others []Size) (int64, error) {
	return s.size(ctx, slices.Concat(sessionSizes("owner"), others), `= $1`, owner)
}

// SizeOfOwners is SizeOfOwner for everyone whose name is an id in the table.
func (t Table[T]) SizeOfOwners(ctx context.Context, s *Store, others []Size) (int64, error) {
	return s.size(ctx, slices.Concat(sessionSizes("owner"), others), `IN (SELECT id FROM documents WHERE kind = $1)`, string(t))
}

func (s *Store) size(ctx context.Context, sizes []Size, condition, value string) (n int64, err error) {
	terms := make([]string, len(sizes))
	for i, size := range sizes {
		terms[i] = `coalesce((` + fmt.Sprintf(string(size), condition) + `), 0)`
	}
	err = s.Row(ctx, `SELECT CAST(`+strings.Join(terms, " + ")+` AS BIGINT)`, []any{value}, &n)
	return n, err
}

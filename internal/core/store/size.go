package store

import "context"

// LibraryKind is the kind of the documents that hold each owner's templates and kits, under their name.
const LibraryKind = "library"

// Sizes count the bytes of what is stored, and a little for each row. Neither
// database reads a long value to tell its length.
const (
	sessionsSize = `(SELECT coalesce(sum(256 + octet_length(e.data) + octet_length(e.words)), 0) FROM sessions s JOIN events e ON e.session_id = s.id WHERE s.`
	streamsSize  = `(SELECT coalesce(sum(256 + length(e.data)), 0) FROM sessions s JOIN raw_events e ON e.session_id = s.id WHERE s.`
	recordsSize  = `(SELECT coalesce(sum(4096 + octet_length(data)), 0) FROM records WHERE `
	requestsSize = `(SELECT coalesce(sum(4096 + octet_length(q.data)), 0) FROM records r JOIN record_requests q ON q.record_id = r.id WHERE r.`
)

// SizeOfSession is about how many bytes a session takes, with its raw streams.
func (s *Store) SizeOfSession(ctx context.Context, id string) (int64, error) {
	return s.size(ctx, sessionsSize+`id = $1) + `+streamsSize+`id = $1)`, id)
}

// SizeOfOwner is about how many bytes an owner's sessions, records and library take.
func (s *Store) SizeOfOwner(ctx context.Context, owner string) (int64, error) {
	return s.size(ctx, ownersSize(`= $1`), owner, LibraryKind)
}

// SizeOfGroup is SizeOfOwner for everyone who has a document of the kind members.
func (s *Store) SizeOfGroup(ctx context.Context, members string) (int64, error) {
	return s.size(ctx, ownersSize(`IN (SELECT id FROM documents WHERE kind = $1)`), members, LibraryKind)
}

func ownersSize(named string) string {
	owned := `owner ` + named + `) + `
	return sessionsSize + owned + streamsSize + owned + recordsSize + owned + requestsSize + owned +
		`(SELECT coalesce(sum(octet_length(data)), 0) FROM documents WHERE kind = $2 AND id ` + named + `)`
}

func (s *Store) size(ctx context.Context, sum string, args ...any) (n int64, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT CAST(`+sum+` AS BIGINT)`, args...).Scan(&n)
	return n, err
}

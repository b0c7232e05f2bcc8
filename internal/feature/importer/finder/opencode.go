package finder

import (
	"bufio"
	"context"
	"database/sql"
	"errors"
	"io"
	"net/url"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver

	"glassbox/internal/feature/importer"
	"glassbox/internal/feature/importer/transcript"
)

// eachRow runs one query on opencode's database, and so sees one moment of it while opencode goes on writing.
func eachRow(ctx context.Context, path string, read func(*sql.Rows) error, query string, args ...any) error {
	dsn := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "mode=ro&_pragma=busy_timeout(5000)"}
	db, err := sql.Open("sqlite", dsn.String())
	if err != nil {
		return err
	}
	defer db.Close()
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for err == nil && rows.Next() {
		err = read(rows)
	}
	return errors.Join(err, rows.Err())
}

const opencodeSessions = `
SELECT s.id, s.directory, s.time_updated,
	(SELECT coalesce(sum(octet_length(data)), 0) FROM message WHERE session_id = s.id) +
	(SELECT coalesce(sum(octet_length(data)), 0) FROM part WHERE session_id = s.id),
	coalesce((
		SELECT substr(p.data ->> 'text', 1, 2000) FROM message m JOIN part p ON p.message_id = m.id
		WHERE m.session_id = s.id AND m.data ->> 'role' = 'user' AND p.data ->> 'type' = 'text' AND p.data ->> 'synthetic' IS NOT 1
		ORDER BY m.time_created, m.id, p.id LIMIT 1), '')
FROM session s WHERE s.parent_id IS NULL`

func listOpencode(ctx context.Context, path string) (found []entry, err error) {
	err = eachRow(ctx, path, func(rows *sql.Rows) error {
		var t Transcript
		var session string
		if err := rows.Scan(&session, &t.Project, &t.UpdatedAt, &t.Bytes, &t.FirstMessage); err != nil {
			return err
		}
		e := newEntry(opencode, path, session)
		t.ID, t.Agent = e.ID, e.Agent
		e.Transcript = t
		found = append(found, e)
		return nil
	}, opencodeSessions)
	return found, err
}

// opencodeParts has a row for each part, and one for a message that has none: the session's, and then its sub-agents'.
const opencodeParts = `
WITH RECURSIVE family(id) AS (SELECT ?1 UNION SELECT s.id FROM session s JOIN family f ON s.parent_id = f.id)
SELECT json_object('id', s.id, 'title', s.title, 'directory', s.directory, 'version', s.version, 'revert', json(s.revert)),
	m.id, json_set(m.data, '$.id', m.id, '$.sessionID', s.id),
	coalesce(json_set(p.data, '$.id', p.id, '$.sessionID', s.id, '$.messageID', m.id), '')
FROM session s JOIN message m ON m.session_id = s.id LEFT JOIN part p ON p.message_id = m.id
WHERE s.id IN family ORDER BY s.id <> ?1, s.id, m.time_created, m.id, p.id`

// exportOpencode gives a session as opencode export prints it, and then each of its sub-agents'.
func exportOpencode(ctx context.Context, path, session string) (_ transcript.File, done func(), _ error) {
	r, w := io.Pipe()
	defer r.Close()
	go func() {
		out, last, lastInfo := bufio.NewWriter(w), "", ""
		err := eachRow(ctx, path, func(rows *sql.Rows) error {
			var info, id, message, part string
			if err := rows.Scan(&info, &id, &message, &part); err != nil {
				return err
			}
			before := `]},{"info":` + message + `,"parts":[`
			switch opening := `{"info":` + info + `,"messages":[` + strings.TrimPrefix(before, "]},"); {
			case last == "":
				before = opening
			case info != lastInfo:
				before = "]}]}\n" + opening
			case id == last:
				before = ","
			}
			last, lastInfo = id, info
			_, err := out.WriteString(before + part)
			return err
		}, opencodeParts, session)
		if err != nil {
			w.CloseWithError(unreadable(path, err))
			return
		}
		_, _ = out.WriteString("]}]}") // Flush gives the error
		w.CloseWithError(out.Flush())
	}()
	return importer.Buffer(r)
}

package unit

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"slices"
	"strings"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/store"
	"glassbox/internal/feature/research"
	"glassbox/internal/server"
)

const maxComments = 200

var (
	errNotTheirTeacher = fault.New(fault.Forbidden, "Only a teacher of this session's class can comment on its steps.")
	errNotSaved        = fault.New(fault.NotSaved, "Nothing was changed, because the database could not be written or the session has been deleted. Try again soon.")
)

func teachesSession(c *server.Call) bool { return c.Visitor.Grant.Class != "" }

func (s service) listComments(c *server.Call) (list StepComments, err error) {
	list = StepComments{Comments: []StepComment{}, CanWrite: teachesSession(c)}
	if !list.CanWrite && c.Visitor.Grant.Access != "" {
		return list, nil
	}
	all, err := store.Rows(c.Context(), s.store, func(rows *sql.Rows) (one StepComment, err error) {
		err = rows.Scan(&one.ID, &one.StartSeq, &one.CreatedAt, &one.By, &one.Text)
		return one, err
	}, `SELECT id, start_seq, created_at, byline, words FROM step_comments WHERE session_id = $1 ORDER BY created_at, id`, c.Session.ID())
	list.Comments = append(list.Comments, all...)
	return list, err
}

func hasTake(s *engine.Session, startSeq int64) (has bool) {
	s.Read(func(v engine.View) {
		for _, b := range v.Session.Branches {
			for _, step := range b.Steps {
				has = has || slices.ContainsFunc(step.Takes, func(t *session.Take) bool { return t.Seq == startSeq })
			}
		}
	})
	return has
}

func (s service) addComment(c *server.Call, entry StepCommentEntry) (StepComments, error) {
	if !teachesSession(c) {
		return StepComments{}, errNotTheirTeacher
	}
	text, err := research.FeedbackText("comment", entry.Text)
	if err != nil {
		return StepComments{}, err
	} else if !hasTake(c.Session, entry.StartSeq) {
		return StepComments{}, fault.New(fault.BadRequest, `No step of this session has that "startSeq".`)
	}
	err = s.store.Write(c.Context(), func(ctx context.Context, tx *sql.Tx) error {
		return store.Swap(ctx, tx, `INSERT INTO step_comments (session_id, id, start_seq, created_at, byline, words)
			SELECT $1, $2, $3, $4, $5, $6 WHERE (SELECT count(*) FROM step_comments WHERE session_id = $1) < $7`,
			c.Session.ID(), strings.ToLower(rand.Text()), entry.StartSeq, time.Now().UnixMilli(), c.Visitor.Byline(), text, maxComments)
	})
	if errors.Is(err, store.ErrConflict) {
		return StepComments{}, fault.New(fault.TooLarge, "A session holds at most %d comments. Delete one first.", maxComments)
	} else if err != nil {
		return StepComments{}, errNotSaved.Because(err)
	}
	return s.listComments(c)
}

func (s service) deleteComment(c *server.Call) (StepComments, error) {
	if !teachesSession(c) {
		return StepComments{}, errNotTheirTeacher
	}
	err := s.store.Write(c.Context(), func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM step_comments WHERE session_id = $1 AND id = $2`, c.Session.ID(), c.PathValue("comment"))
		return err
	})
	if err != nil {
		return StepComments{}, errNotSaved.Because(err)
	}
	if err := s.store.Purge(c.Context()); err != nil {
		return StepComments{}, err
	}
	return s.listComments(c)
}

func (s service) commented(ctx context.Context, owner string) ([]CommentedSession, error) {
	all, err := store.Rows(ctx, s.store, func(rows *sql.Rows) (one CommentedSession, err error) {
		err = rows.Scan(&one.SessionID, &one.Title, &one.Comments)
		return one, err
	}, `SELECT s.id, s.title, count(*) FROM sessions s JOIN step_comments c ON c.session_id = s.id
		WHERE s.owner = $1 GROUP BY s.id, s.title ORDER BY max(c.created_at) DESC`, owner)
	return append([]CommentedSession{}, all...), err
}

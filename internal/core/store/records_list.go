package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
)

// RecordFilter chooses records. Each zero field lets all through.
type RecordFilter struct {
	// Reader must be the owner or a guest.
	Reader       string
	Class, State string
	// Ready must be at least ReadyFrom, and under ReadyBelow.
	ReadyFrom, ReadyBelow int
	// Every word of Query must be in Words.
	Query         string
	Limit, Offset int
}

// RecordSummaries returns one page, newest first, and how many records match in all.
func (s *Store) RecordSummaries(ctx context.Context, f RecordFilter) (page [][]byte, total int, err error) {
	where, args := "ready >= $1", []any{f.ReadyFrom}
	and := func(condition string, value any) {
		args = append(args, value)
		where += " AND " + strings.ReplaceAll(condition, "?", fmt.Sprint("$", len(args)))
	}
	if f.Reader != "" {
		and("(owner = ? OR id IN (SELECT record_id FROM record_guests WHERE name = ?))", f.Reader)
	}
	if f.Class != "" {
		and("class = ?", f.Class)
	}
	if f.State != "" {
		and("state = ?", f.State)
	}
	if f.ReadyBelow > 0 {
		and("ready < ?", f.ReadyBelow)
	}
	for word := range strings.FieldsSeq(fold(f.Query)) {
		and("instr(words, ?) > 0", word)
	}
	query := `SELECT summary FROM records WHERE ` + where + ` ORDER BY saved_at DESC, id DESC`
	if f.Limit == 0 {
		page, err = collect(ctx, s.reader, scanBytes, query, args...)
		return page, len(page), err
	}
	if page, err = collect(ctx, s.reader, scanBytes, fmt.Sprintf("%s LIMIT %d OFFSET %d", query, f.Limit, f.Offset), args...); err != nil {
		return nil, 0, err
	}
	err = s.reader.QueryRowContext(ctx, `SELECT count(*) FROM records WHERE `+where, args...).Scan(&total)
	return page, total, err
}

// RecordsByClass counts each class's records.
func (s *Store) RecordsByClass(ctx context.Context) (map[string]int, error) {
	counts := map[string]int{}
	_, err := collect(ctx, s.reader, func(rows *sql.Rows) (class string, err error) {
		var n int
		err = rows.Scan(&class, &n)
		counts[class] = n
		return class, err
	}, `SELECT class, count(*) FROM records GROUP BY class`)
	return counts, err
}

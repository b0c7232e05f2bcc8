package desk

import (
	"testing"
	"time"

	"glassbox/internal/feature/class"
	"glassbox/internal/feature/lesson"
	"glassbox/internal/testkit/rig"
)

func TestTimeDecidesWhoIsStuckOrAway(t *testing.T) {
	now := time.Now()
	ago := func(minutes int) int64 { return now.Add(-time.Duration(minutes) * time.Minute).UnixMilli() }
	const long = 1000
	for name, c := range map[string]struct {
		seen, changed, began, wentOn, tries, done int
		paused                                    bool
		state                                     string
		seconds                                   int
	}{
		"two tries":                {0, 1, 4, long, 2, 0, false, Working, 60},
		"three tries":              {0, 0, 1, long, 3, 0, false, Stuck, 0},
		"five minutes":             {0, 7, 7, long, 0, 0, false, Stuck, 300},
		"during a pause":           {0, 2, 7, long, 0, 0, true, Working, 120},
		"just after a pause":       {0, 2, 7, 1, 0, 0, false, Working, 120},
		"back the next day":        {0, long, long, long, 1, 0, false, Working, 0},
		"gone, whatever the tries": {3, 3, 9, long, 5, 0, false, Away, 0},
		"done and gone":            {9, 9, 9, long, 1, 1, false, Done, 0},
	} {
		v := view{now: now, lesson: &lesson.Lesson{ID: "l"}, tasks: make([]lesson.LessonTask, 1), mayRead: func(id string) bool { return id != "" }}
		v.class.Paused, v.class.WentOnAt = c.paused, ago(c.wentOn)
		row, _ := v.row(pupil{seat: class.Seat{SeenAt: ago(c.seen)}, work: lesson.OwnersWork{Sessions: []lesson.SessionWork{{
			ID: "s", Class: "c", Lesson: "l", UpdatedAt: ago(c.changed), TasksDone: c.done, Tasks: []lesson.TaskWork{{Tries: c.tries, Since: ago(c.began)}},
		}}}})
		rig.Equal(t, []any{name, row.State, row.Tasks[0].Seconds}, []any{name, c.state, c.seconds})
	}
}

package desk

import (
	"cmp"
	"time"

	"glassbox/internal/feature/class"
	"glassbox/internal/feature/lesson"
)

const (
	// A learner is stuck after that many tries at one task, or that long on it.
	stuckTries = 3
	stuckAfter = 5 * time.Minute
	// awayAfter allows for a seat being noted only once a minute, and for one note being skipped.
	awayAfter = 150 * time.Second

	noTryYet = "No try yet."
)

// pupil is all that is known of one learner.
type pupil struct {
	seat     class.Seat
	initials string
	// moved is set while they are in another class.
	moved, flagged bool
	work           lesson.OwnersWork
	research       savedResearch
}

// savedResearch is the record that a learner saved last, or zero.
type savedResearch struct {
	id string
	at int64
}

// latest is the session that they changed last, or zero.
func (p pupil) latest() lesson.SessionWork {
	return p.latestOf(func(lesson.SessionWork) bool { return true })
}

func (p pupil) latestOf(counts func(lesson.SessionWork) bool) (latest lesson.SessionWork) {
	for _, s := range p.work.Sessions {
		if counts(s) && s.UpdatedAt > latest.UpdatedAt {
			latest = s
		}
	}
	return latest
}

// view is one teacher's look at a class and a lesson, at one moment.
type view struct {
	class   class.Class
	caps    class.Caps
	lesson  *lesson.Lesson
	tasks   []lesson.LessonTask
	now     time.Time
	mayRead func(classID string) bool
}

func (v view) lessonID() string {
	if v.lesson == nil {
		return ""
	}
	return v.lesson.ID
}

func (v view) since(at int64) time.Duration { return v.now.Sub(time.UnixMilli(at)) }

// row also gives the reason of a learner who is stuck.
func (v view) row(p pupil) (row GridRow, reason string) {
	row = GridRow{Label: p.seat.Label, Seat: p.initials, Flagged: p.flagged, Tasks: []GridCell{}}
	here := !p.moved && (p.seat.Calling() || v.since(p.seat.SeenAt) < awayAfter)
	if row.Capped = here && p.seat.Capped(v.caps); here && p.seat.HandUp() {
		row.HandAt = p.seat.HandAt
	}
	latest := p.latest()
	played := p.latestOf(func(s lesson.SessionWork) bool { return s.Lesson != "" && s.Lesson == v.lessonID() })
	finished := v.lesson != nil && p.work.In(v.lesson.ID).Done
	if row.TasksDone = played.TasksDone; played.ID == "" && finished {
		row.TasksDone = len(v.tasks)
	}
	if row.Private = played.ID != "" && !v.mayRead(played.Class); row.Private {
		played.Tasks = nil
	}
	for _, t := range played.Tasks {
		row.Tasks = append(row.Tasks, GridCell{Tries: t.Tries, Hints: t.Hints, Seconds: int(t.Ms / 1000)})
	}

	// What they did before the class was sent to this lesson says nothing of where they are now.
	lastAt := max(latest.UpdatedAt, p.research.at)
	sent := v.class.Sending()
	busyElsewhere := lastAt > played.UpdatedAt && v.since(lastAt) < lesson.Break && (sent == nil || sent.Lesson != v.lessonID() || lastAt > sent.At)
	open := played
	switch done := v.lesson != nil && row.TasksDone == len(v.tasks); {
	case here && busyElsewhere && p.research.at == lastAt:
		row.State = Research
	case here && busyElsewhere && latest.Lesson == "":
		row.State, open = FreeTalk, latest
	case here && busyElsewhere:
		row.State, open = Elsewhere, latest
	case done:
		row.State = Done
	case !here:
		row.State = Away
	case played.ID == "":
		row.State = NotStarted
	default:
		row.State = Working
	}
	if row.State == Working && len(played.Tasks) > played.TasksDone {
		present := played.Tasks[played.TasksDone]
		if idle := v.since(played.UpdatedAt); idle < lesson.Break {
			row.Tasks[played.TasksDone].Seconds += int(min(max(idle, 0), lesson.LongestThought).Seconds())
		}
		if v.isStuck(present, played.UpdatedAt) {
			row.State, reason = Stuck, cmp.Or(present.Reason, noTryYet)
		}
	}
	if open.ID == "" {
		open = latest
	}
	if v.mayRead(open.Class) {
		row.SessionID = open.ID
	}
	if row.State == Research || row.SessionID == "" {
		row.RecordID = p.research.id
	}
	return row, reason
}

// isStuck counts no time from before a pause ended, or a session was left.
func (v view) isStuck(t lesson.TaskWork, changedAt int64) bool {
	if t.Tries >= stuckTries {
		return true
	}
	return !v.class.Paused && v.since(changedAt) < lesson.Break && v.since(max(t.Since, v.class.WentOnAt, v.class.Sent.At)) >= stuckAfter
}

package desk

import (
	"cmp"
	"slices"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/check"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/experiment"
	"glassbox/internal/feature/lesson"
	"glassbox/internal/feature/research"
	"glassbox/internal/server"
)

func (d desk) getGrid(c *server.Call) (Grid, error) {
	ctx := c.Context()
	in, err := d.school.Get(ctx, c.PathValue("id"))
	if err != nil {
		return Grid{}, err
	}
	pupils, err := d.pupils(c, in)
	if err != nil {
		return Grid{}, err
	}
	caps, err := d.school.Caps(ctx, in)
	if err != nil {
		return Grid{}, err
	}
	view := view{class: in, caps: caps, now: time.Now(), mayRead: c.Visitor.Oversees}
	if !wire.Includes(in.Surfaces, wire.SurfaceLessons) {
		return view.grid(pupils), nil
	}
	offered, err := d.lessons.For(ctx, c.Visitor)
	if err != nil {
		return Grid{}, err
	}
	id := cmp.Or(c.Query("lesson"), usualLesson(in, offered, pupils))
	at := slices.IndexFunc(offered, func(l lesson.Lesson) bool { return l.ID == id })
	if at < 0 {
		return Grid{}, fault.New(fault.NotFound, "There is no lesson %.60q. It may have been removed; open Live lesson again.", id)
	}
	tasks, err := d.lessons.Tasks(ctx, id)
	if err != nil {
		return Grid{}, err
	}
	view.lesson, view.tasks = &offered[at], tasks
	return view.grid(pupils), nil
}

// pupils reads a whole class in a fixed number of queries.
func (d desk) pupils(c *server.Call, in class.Class) ([]pupil, error) {
	ctx := c.Context()
	seats, err := d.school.Seats(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	learners, err := d.school.Learners(ctx, seats)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(seats))
	for i, seat := range seats {
		names[i] = seat.Name
	}
	work, err := d.lessons.Work(ctx, names)
	if err != nil {
		return nil, err
	}
	flags, err := d.school.Flags(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	flagged := map[string]bool{}
	for _, f := range flags {
		flagged[f.Label] = flagged[f.Label] || f.ClosedAt == 0
	}
	records, err := d.records.List(ctx, research.ActorOf(c.Visitor), research.Filter{Class: in.ID})
	saved := map[string]savedResearch{}
	for _, r := range records.Sessions {
		if at, err := time.Parse(time.RFC3339, r.SavedAt); err == nil && at.UnixMilli() > saved[r.Label].at {
			saved[r.Label] = savedResearch{r.SessionID, at.UnixMilli()}
		}
	}
	pupils := make([]pupil, len(seats))
	for i, seat := range seats {
		l := learners[seat.Name]
		pupils[i] = pupil{
			seat: seat, initials: l.Initials, moved: l.ClassID != in.ID,
			work: work[seat.Name], flagged: flagged[seat.Label], research: saved[seat.Label],
		}
	}
	return pupils, err
}

// usualLesson is the one to show when the teacher has chosen none. offered is never empty.
func usualLesson(in class.Class, offered []lesson.Lesson, pupils []pupil) string {
	votes := map[string]int{}
	for _, p := range pupils {
		votes[p.latest().Lesson] += 2
	}
	votes[in.Lesson]++
	if sent := in.Sending(); sent != nil {
		votes[sent.Lesson] += 2*len(pupils) + 2
	}
	return slices.MaxFunc(offered, func(a, b lesson.Lesson) int { return votes[a.ID] - votes[b.ID] }).ID
}

func (v view) grid(pupils []pupil) Grid {
	g := Grid{Lesson: v.lesson, Tasks: make([]GridTask, len(v.tasks)), Learners: make([]GridRow, len(pupils)), Stuck: []StuckGroup{}}
	for i, t := range v.tasks {
		g.Tasks[i] = GridTask{Text: t.Text, Guesses: []GuessGroup{}}
		if t.Guess != "" {
			g.Tasks[i].Question = "Will it say " + check.Quote(t.Guess) + "?"
		} else if t.Kind != "answer" {
			g.Tasks[i].Question = t.Text
		}
	}
	for i, p := range pupils {
		row, reason := v.row(p)
		if g.Learners[i] = row; row.State == Stuck {
			g.addStuck(row, reason)
		}
		// The lesson's file may have been replaced between the two readings.
		for task := range min(row.TasksDone, len(g.Tasks)) {
			g.Tasks[task].Done++
		}
		for task, guess := range p.work.Readable(v.mayRead).FirstGuesses(v.lessonID()) {
			if task < len(g.Tasks) {
				g.Tasks[task].addGuess(guess)
			}
		}
	}
	slices.SortStableFunc(g.Learners, func(a, b GridRow) int { return cmp.Or(a.urgency()-b.urgency(), cmp.Compare(a.HandAt, b.HandAt)) })
	slices.SortStableFunc(g.Stuck, func(a, b StuckGroup) int { return cmp.Or(len(b.Labels)-len(a.Labels), a.Task-b.Task) })
	for _, t := range g.Tasks {
		slices.SortFunc(t.Guesses, func(a, b GuessGroup) int { return cmp.Or(b.Learners-a.Learners, cmp.Compare(a.Claim, b.Claim)) })
	}
	return g
}

// urgency is lowest for whoever comes first.
func (r GridRow) urgency() int {
	return slices.Index([]bool{r.Flagged, r.State == Stuck && r.HandAt > 0, r.State == Stuck, r.HandAt > 0, r.Capped, r.State != Away, true}, true)
}

func (g *Grid) addStuck(row GridRow, reason string) {
	i := slices.IndexFunc(g.Stuck, func(s StuckGroup) bool { return s.Task == row.TasksDone && s.Reason == reason })
	if i < 0 {
		i, g.Stuck = len(g.Stuck), append(g.Stuck, StuckGroup{Task: row.TasksDone, Reason: reason})
	}
	g.Stuck[i].Labels = append(g.Stuck[i].Labels, row.Label)
}

func (t *GridTask) addGuess(guess lesson.FirstGuess) {
	i := slices.IndexFunc(t.Guesses, func(g GuessGroup) bool { return g.Claim == guess.Claim })
	if i < 0 {
		i, t.Guesses = len(t.Guesses), append(t.Guesses, GuessGroup{Claim: guess.Claim})
	}
	group := &t.Guesses[i]
	group.Learners++
	switch guess.Verdict {
	case experiment.Right:
		group.Right++
	case experiment.Wrong:
		group.Wrong++
	}
}

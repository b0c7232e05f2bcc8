package harness

import (
	"fmt"
	"slices"

	"glassbox/internal/base/clip"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

const (
	resumeAuthor = "resume"
	jobsAuthor   = "background jobs"
	// watchedFiles is how many of the files that the agent knows are looked at, latest first.
	watchedFiles = 500
)

// Resume tells the agent, ahead of the person's next message, what happened while it was not running.
type Resume struct {
	engine.NoHook
	// Stamp identifies a file's present content.
	Stamp func(path string) session.Stamp
	// Since is when this process took up the session. Jobs from before then are gone.
	Since int64
}

// BeforeMessage implements engine.Hook.
func (r Resume) BeforeMessage(v engine.View) []engine.Reminder {
	return slices.Concat(r.changedFiles(v), r.lostJobs(v), interruptions(v), staleCalls(v))
}

func (r Resume) changedFiles(v engine.View) []engine.Reminder {
	var names []string
	facts, looked := &session.Facts{}, map[string]bool{}
	for c := range past(v, nil) {
		for _, then := range c.Did().Seen {
			if looked[then.Path] || len(looked) == watchedFiles {
				continue
			}
			looked[then.Path] = true
			now := r.Stamp(then.Path)
			if now == then {
				continue
			}
			if facts.Seen = append(facts.Seen, now); now.Hash == "" {
				now.Path += " (deleted)"
			}
			names = append(names, now.Path)
		}
	}
	if len(names) == 0 {
		return nil
	}
	slices.Sort(names)
	return []engine.Reminder{{Author: resumeAuthor, Facts: facts, Text: "These files changed since you last saw them: " + some(names, 50) + ". Read one again before you rely on it or edit it."}}
}

func (r Resume) lostJobs(v engine.View) []engine.Reminder {
	for c := range past(v, nil) {
		if c.Type == session.Reminder && c.Metadata.Author == jobsAuthor {
			break
		}
		if f := c.Did(); c.Timestamp < r.Since && (f.Job != "" || f.SessionID != "") {
			return []engine.Reminder{{Author: jobsAuthor, Text: "This session now runs in another Glassbox process, so your earlier background jobs and sub-agents are gone. Start again any that you need."}}
		}
	}
	return nil
}

func interruptions(v engine.View) (reminders []engine.Reminder) {
	cutOff := map[string]bool{}
	for c := range past(v, nil) {
		switch {
		case c.Type == session.User:
			return reminders
		case c.Did().Interrupted:
			cutOff[c.Metadata.PairID] = true
		case c.Type == session.ToolCall && cutOff[c.Metadata.PairID] && !typed(v, c):
			delete(cutOff, c.Metadata.PairID)
			reminders = append(reminders, engine.Reminder{Author: resumeAuthor, Text: fmt.Sprintf(
				"Your call of %s with %s was interrupted, and has not been run again. It may have had effects, so look before you repeat it.",
				c.Metadata.ToolName, clip.Head(c.Content, 300))})
		}
	}
	return reminders
}

// staleCalls withdraws calls that never started, so that they do not run ahead of what the person now says.
func staleCalls(v engine.View) []engine.Reminder {
	var ids, names []string
	for _, c := range v.Session.Waiting(v.Session.Active) {
		ids, names = append(ids, c.ID), append(names, c.Metadata.ToolName)
	}
	if len(ids) == 0 {
		return nil
	}
	return []engine.Reminder{{Author: resumeAuthor, Withdraws: ids, Text: "The person wrote before your last calls (" + some(names, 10) + ") had started, so they were not run. Make them again if they are still needed."}}
}

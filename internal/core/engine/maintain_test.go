package engine

import (
	"testing"
	"time"
)

func TestOnlyIdleSessionsLeaveMemory(t *testing.T) {
	start := time.Now()
	e := &Engine{sessions: map[string]*Session{
		"used":   {users: 1, idleSince: start},
		"recent": {idleSince: start.Add(idleAfter)},
		"idle":   {idleSince: start},
	}}
	used := e.sweep(start.Add(idleAfter + time.Second))
	if len(used) != 1 || len(e.sessions) != 2 || e.sessions["idle"] != nil {
		t.Fatalf("in use %v, kept %v", used, e.sessions)
	}
}

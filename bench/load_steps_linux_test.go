package bench

import (
	"encoding/json"
	"net/http"
	"os"
	"testing"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/cell"
	"glassbox/internal/feature/class"
	"glassbox/internal/testkit/rig"
)

// The time is that of another learner's cell, while one has that many asleep or waiting.
func BenchmarkLoadOfSleepingCells(b *testing.B) {
	atTwoSizes(b, 80, func(b *testing.B, cells int) {
		l := load(b, nil, "PATH="+os.Getenv("PATH"))
		var group class.ClassLink
		rig.Must(b, json.Unmarshal(l.send(http.MethodPost, "/api/classes", `{"name":"Load","surfaces":["lab","cells"]}`), &group))
		sleeper, other := l.enrol(b, group.Path).header, l.another(l.enrol(b, group.Path).header)
		other.Do(cell.Run{Language: "python", Code: new("print(1)")})
		rig.Equal(b, other.Last().Error, "")
		var sessions []*rig.Socket
		for range cells {
			sessions = append(sessions, l.another(sleeper))
		}
		for _, c := range sessions {
			c.Start(cell.Run{Language: "python", Code: new("import time\ntime.sleep(4)")})
		}
		l.until(func() bool { return l.metric(b, "glassbox_steps_running") >= float64(cells-1) })
		l.within(2*time.Second, 200, func() { other.Do(cell.Run{Language: "javascript", Code: new("console.log(6 * 7)")}) })
		rig.Holds(b, other.Card(other.Last().CardIDs[len(other.Last().CardIDs)-1]).Content, "42", true)
	})
}

// neverEnding has that many steps at once get such a reply, with an output limit of 100 tokens. Each must end, and keep what came.
func neverEnding(b *testing.B, steps int, answer reply, why string, env ...string) {
	l := load(b, answer, env...)
	running := map[*rig.Socket]string{}
	for range steps {
		c := l.another(rig.Bearer(classToken))
		c.Do(engine.SettingsUpdate{Tuning: &session.Tuning{MaxOutput: 100}})
		c.Say("Why is the sea salty?")
		running[c] = ""
	}
	l.within(5*time.Second, 150, func() {
		for c := range running {
			running[c] = c.Start(engine.StepExecute{})
		}
		for c, id := range running {
			c.Await(id)
		}
	})
	for c := range running {
		rig.Equal(b, c.Last().ErrorCode, fault.StreamBroken)
		rig.Holds(b, c.Last().Error, why, true)
		rig.Holds(b, c.Card(c.Last().CardIDs[0]).Content, "The tide comes in.", true)
	}
}

func BenchmarkLoadOfEndlessReplies(b *testing.B) {
	atTwoSizes(b, 20, func(b *testing.B, steps int) {
		neverEnding(b, steps, func(send func(kind, fields string) bool) {
			for send("content_block_delta", someWords) {
				continue
			}
		}, "far past the limit")
	})
}

func BenchmarkLoadOfRepliesThatOnlyPing(b *testing.B) {
	atTwoSizes(b, 20, func(b *testing.B, steps int) {
		neverEnding(b, steps, func(send func(kind, fields string) bool) {
			for send("content_block_delta", someWords); send("ping", ""); {
				<-time.After(20 * time.Millisecond)
			}
		}, "sent nothing of its reply", "GLASSBOX_STALL_SECONDS=1")
	})
}

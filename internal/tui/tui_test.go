package tui

import (
	"strings"
	"testing"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/coder"
	"glassbox/internal/testkit/rig"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// inStep is an interface that has seen a step start. Its commands are never run, and what it prints stays in its scrollback.
func inStep(t testing.TB, kind session.StepKind) *model {
	m := newModel(t.Context(), &coder.Opened{}, Options{})
	state := wire.State{SessionID: "s", Steps: []wire.Step{{StepNumber: 1, Kind: string(kind), Take: wire.Take{Status: string(session.InFlight)}}}}
	state.Running, state.ThroughTools = true, true
	m.replace(state)
	return m
}

func (m *model) stream(text string) {
	m.see(wire.StepChunk{Chunk: wire.Chunk{Type: wire.ChunkText, TextDelta: text}})
	m.settleStream()
}

func (m *model) printed() string { return ansi.Strip(strings.Join(m.scroll.lines, "\n")) }

func TestAReplyIsPrintedOnceHoweverItArrives(t *testing.T) {
	parts := []string{
		"\nOne 幅.\n\n1. a\n\n   more of a\n\n2. b\n\n````md\n```\n\nstill code\n```\n````\n\n",
		"~~~\n\nx\n~~~\n\n| a |\n|---|\n| b |\n\n```inline``` code\n\nLast",
	}
	whole := inStep(t, session.ModelStep)
	whole.show(session.Card{Type: session.Assistant, Content: parts[0] + parts[1]})
	for _, size := range []int{1, 2, 7, 40, 1000} {
		// A reply has two cards when a call stands between them.
		for _, cards := range [][]string{{parts[0] + parts[1]}, parts} {
			m := inStep(t, session.ModelStep)
			for text := parts[0] + parts[1]; text != ""; text = text[min(size, len(text)):] {
				m.stream(text[:min(size, len(text))])
			}
			rig.Holds(t, m.printed(), "inline code", true)
			for _, content := range cards {
				m.show(session.Card{Type: session.Assistant, Content: content})
			}
			rig.Equal(t, m.printed(), whole.printed())
		}
	}
}

func TestTheFrameNeverOutgrowsTheScreen(t *testing.T) {
	long := strings.Repeat("a line of 幅 code that is rather long\n", 200)
	for name, arrange := range map[string]func(*model){
		"stream": func(m *model) { m.stream("```go\n" + long); m.work.queue = strings.Fields("a b c d e") },
		"input": func(m *model) {
			m.editor.insert(strings.Repeat("x\n", 11))
			m.editor.insert(strings.Repeat("幅", 600))
		},
		"menu":   func(m *model) { m.editor.insert("/"); m.suggest() },
		"prompt": func(m *model) { m.state.Questions = []wire.Question{{Detail: long, Grant: long}}; m.ask() },
		"picker": func(m *model) { m.offerModels(wire.ModelList{}) },
	} {
		for _, size := range [][2]int{{80, 24}, {40, 12}, {20, 4}, {200, 60}} {
			m := inStep(t, session.ModelStep)
			arrange(m)
			m.resize(size[0], size[1])
			view := m.View()
			lines := strings.Split(view.Content, "\n")
			if len(lines) > size[1] || view.Cursor.Y >= len(lines) {
				t.Errorf("%s at %v: %d lines, with the cursor on %d", name, size, len(lines), view.Cursor.Y)
			}
			for _, line := range lines {
				if ansi.StringWidth(line) > size[0] {
					t.Errorf("%s at %v: %q", name, size, line)
				}
			}
		}
	}
}

func TestAResumeTellsOfALostReplyAndOffersOnlyWhatWorks(t *testing.T) {
	for canRetry, offer := range map[bool]string{true: "/retry", false: "Send a message"} {
		m := newModel(t.Context(), &coder.Opened{Resumed: true}, Options{})
		m.resize(200, 40)
		state := wire.State{SessionID: "s", Steps: []wire.Step{{Take: wire.Take{Status: "failed", ErrorCode: fault.Interrupted, Error: "It is gone."}}}}
		state.Workspace, state.CanRetry = &session.Workspace{}, canRetry
		m.see(wire.SessionState{State: state})
		rig.Holds(t, m.printed(), "It is gone. "+offer, true)
	}
}

func TestWhatIsACommand(t *testing.T) {
	for text, want := range map[string]string{
		"/model a/b": "/model", "/EXIT": "/exit", "/plan\nthis": "/plan",
		"/mdoel": "Did you mean /model?", "/hlep me": "Did you mean /help?", "/xyzzy": "/help lists", "/clear the cache": "takes nothing",
		"/etc/hosts is wrong": "", "/tmp is full": "", "/lab.go fails": "", "/users gives 500": "", " /clear": "", "// a comment": "",
	} {
		c, _, got := parse(text)
		if c != nil {
			got = c.name
		}
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestACommandTypedAtTheVeryStartWaitsForTheSession(t *testing.T) {
	m := newModel(t.Context(), &coder.Opened{}, Options{})
	m.submit("/status")
	rig.Equal(t, m.work.queue, []string{"/status"})
}

func TestAPasteIsSentAsItWas(t *testing.T) {
	for _, text := range []string{"a\nb", "all:\n\tmake", "\x1b[31mred", strings.Repeat("line\n", 20_000), "👩‍👩‍👧 é"} {
		m := inStep(t, session.ModelStep)
		m.paste(text)
		m.paste(text)
		m.enter()
		rig.Equal(t, m.work.queue, []string{text + text})
		m.unqueue()
		rig.Equal(t, m.editor.text(), text+text)
	}
}

func TestTypingAheadApprovesNothing(t *testing.T) {
	m, now := inStep(t, session.ToolsStep), time.Now()
	m.now = func() time.Time { return now }
	typed := func(text string) {
		for _, r := range text {
			m.Update(tea.KeyPressMsg{Code: r, Text: string(r)})
		}
	}
	typed("also ")
	m.state.Questions = []wire.Question{{Kind: string(session.AskPermission), Grant: "all edits"}}
	typed("say yes")
	rig.Equal(t, m.prompt == nil, true)

	now = now.Add(typingPause)
	m.ask()
	m.enter()
	rig.Equal(t, m.prompt.sent, false)
	typed("yes and also")
	rig.Equal(t, m.prompt.choices[m.prompt.pick()].label, "Deny")

	m.see(wire.StateUpdated{}) // it was answered elsewhere
	rig.Equal(t, m.editor.text(), "yes and also\nalso say yes")
}

func TestACommandAtAQuestionDoesNotAnswerIt(t *testing.T) {
	for _, kind := range []string{string(session.AskPermission), string(session.AskResult)} {
		m := inStep(t, session.ToolsStep)
		m.state.Questions = []wire.Question{{Kind: kind}}
		m.ask()
		typed := func(text string) { m.field().insert(text); m.enter() }
		typed("/help")
		rig.Holds(t, m.printed(), "List the commands", true)
		typed("/step")
		rig.Equal(t, m.work.queue, []string{"/step"})
		rig.Equal(t, m.prompt.sent, false)

		typed("/context")
		m.ask()
		rig.Holds(t, m.View().Content, "In context", true)
		m.press(tea.KeyPressMsg{Code: tea.KeyEscape})
		m.ask()
		typed("/models")
		rig.Equal(t, m.prompt.sent, kind == string(session.AskResult))
	}
}

func TestACommandTakenBackNeverBecomesPartOfAMessage(t *testing.T) {
	for want, queue := range map[string][]string{"a\nb": {"a", "/model x", "b"}, "/plan it": {"/plan it"}} {
		m := inStep(t, session.ModelStep)
		m.work.queue = queue
		m.unqueue()
		rig.Equal(t, m.editor.text(), want)
		rig.Holds(t, m.printed(), "/model was not run", len(queue) > 1)
	}
}

// BenchmarkAKeyInALongSession should not grow with the session.
func BenchmarkAKeyInALongSession(b *testing.B) {
	m := inStep(b, session.ModelStep)
	m.state.Steps = append(make([]wire.Step, 5000), m.state.Steps...)
	m.stream("```go\n" + strings.Repeat("x := f(1) // code\n", 2000))
	for b.Loop() {
		m.Update(tea.KeyPressMsg{Code: tea.KeyLeft})
		m.View()
	}
}

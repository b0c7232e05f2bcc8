package recording

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/lazy"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/foreign"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/recording/proxy"
)

// How surely a call belongs to a conversation. Within one, the call that shares more wins.
const (
	unrelated = iota << 32
	// restarts has none of its replies, but its thread's id or a summary of it.
	restarts
	// overlaps holds some of its replies, as after a rewind or a partial compaction.
	overlaps
	repeats
	extends
)

var threadHeaders = []string{"x-claude-code-session-id", "x-claude-code-agent-id", "thread-id", "thread_id", "x-session-affinity"}

// knownAgent matches the User-Agent of those whose main calls always offer tools.
var knownAgent = lazy.Regexp(`(?i)claude-cli|codex|opencode|gemini-?cli`)

func callID(call *proxy.Call) string { return strconv.FormatInt(call.Arrived.UnixNano(), 36) }

// placeOf reads what an agent says of a call in its headers.
func placeOf(call *proxy.Call, r *foreign.Request, alwaysTools bool) (arrived CallArrived, subagent bool) {
	h, ids := call.Header, ""
	for _, name := range threadHeaders {
		ids += h.Get(name)
	}
	if ids != "" {
		arrived.Thread = fmt.Sprintf("%.8x", sha256.Sum256([]byte(ids)))
	}
	class := h.Get("x-claude-code-request-class")
	alwaysTools = alwaysTools || knownAgent().MatchString(h.Get("user-agent"))
	arrived.ID, arrived.Format = callID(call), call.Format
	arrived.Side = class == "auxiliary" || isCodexTitle(call) || alwaysTools && len(r.Tools) == 0 && class != "compaction"
	return arrived, class == "subagent" || h.Get("x-claude-code-parent-agent-id")+h.Get("x-openai-subagent")+h.Get("x-parent-session-id") != ""
}

// isCodexTitle tells Codex's call for a title, which offers every tool, from the main conversation's.
func isCodexTitle(call *proxy.Call) bool {
	return call.Format == foreign.Responses &&
		gjson.Get(gjson.GetBytes(call.Body, "client_metadata.x-codex-turn-metadata").Str, "thread_source").Str == "thread_title"
}

// fit is called under the recorder's lock.
func (c *conversation) fit(x *exchange) int {
	parts, sameSetup := x.request.Parts, c.instructions == x.instructions && c.hasTools == (len(x.request.Tools) > 0)
	switch id := x.request.Continues; {
	case id != "" && c.bases[id] != 0:
		return extends
	case id != "", c.calls == 0, c.thread != x.arrived.Thread && c.thread != "" && x.arrived.Thread != "", c.side != x.arrived.Side:
		return unrelated
	case c.hasTools && len(x.request.Tools) == 0 && c.instructions != x.instructions: // it only reads the history, as for a summary
		return unrelated
	}
	same := 0
	for same < min(len(c.history), len(parts)) && c.history[same] == parts[same].Key {
		same++
	}
	threaded := c.thread != "" && c.thread == x.arrived.Thread
	switch answered := len(c.history) > c.asked; {
	case same >= c.asked && len(parts) == c.asked && sameSetup:
		return repeats + same
	case same == len(c.history) && len(parts) > same && (answered || sameSetup || threaded):
		return extends + same
	}
	shared := 0
	for _, part := range parts {
		if c.replied[part.Key] || c.side && sameSetup && same > 1 {
			shared++
		}
	}
	switch {
	case shared > 0:
		return overlaps + shared + same
	case threaded && (sameSetup || !c.side), sameSetup && x.summarises && c.calls > 1 && len(parts) < len(c.history):
		return restarts + same
	}
	return unrelated
}

// claim finds the conversation that a call belongs to, or begins one, and keeps it until the exchange ends.
// Calls take their turns in the order in which they came.
func (r *Recorder) claim(x *exchange) (err error) {
	for waitFor := r.claimFree(x); waitFor != nil; waitFor = r.claimFree(x) {
		<-waitFor.done
	}
	if x.conversation != nil {
		return nil
	}
	what := "Another conversation"
	if x.arrived.Side {
		what = "Side call"
	} else if x.subagent {
		what = "Sub-agent"
	}
	created := session.Created{Owner: r.options.Owner, Kind: session.Recording, Parent: r.SessionID(), Budget: r.engine.Budget, Setup: session.Setup{Settings: session.Settings{SelectedModel: x.modelName}}}
	id, err := r.engine.Create(r.ctx, engine.Opening{Created: created, Title: titleOf(what, x.request)})
	if err == nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.conversations = append(r.conversations, newConversation(id, 2)) // its creation and its title
		r.takeLocked(r.conversations[len(r.conversations)-1], x)
	}
	return err
}

// claimFree may instead give an earlier exchange that must be recorded first, since this call may follow from its answer.
func (r *Recorder) claimFree(x *exchange) (waitFor *exchange) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if over := r.overLocked(); over != nil {
		return over
	}
	x.summarises = slices.ContainsFunc(x.request.Parts, func(p foreign.Part) bool {
		return p.Card.Type != session.Assistant && p.Card.Type != session.ToolResult && slices.ContainsFunc(r.recent, func(line string) bool { return strings.Contains(p.Card.Content, line) })
	})
	joined := slices.ContainsFunc(r.conversations, func(c *conversation) bool { return c.busy == nil && c.bases[x.request.Continues] != 0 })
	var best *conversation
	most := unrelated
	for _, c := range r.conversations {
		fit := c.fit(x)
		if c.busy != nil && c.busy.isAnswering() && x.mayFollow(c, fit, joined) {
			return c.busy // a client may act on a stream's last event before the stream has closed
		} else if c.busy == nil && fit > unrelated && fit >= most {
			best, most = c, fit
		}
	}
	if main := r.conversations[0]; best == nil && main.calls == 0 && !x.arrived.Side {
		best = main
	}
	if best != nil {
		x.repeats = most&^(1<<32-1) == repeats
		r.takeLocked(best, x)
	}
	return nil
}

// overLocked gives an exchange that has ended for its client and is still being stored, or nil.
func (r *Recorder) overLocked() *exchange {
	for _, c := range r.conversations {
		if c.busy != nil && c.busy.isOver() {
			return c.busy
		}
	}
	return nil
}

// mayFollow reports whether the call may hold the answer that c is still getting.
func (x *exchange) mayFollow(c *conversation, fit int, joined bool) bool {
	if x.request.Continues != "" {
		return c.busy.request.Format == x.request.Format && !joined
	}
	if fit < extends {
		return false
	}
	next := x.request.Parts[len(c.history)].Card.Type
	return next != session.User && next != session.ToolResult || len(c.history) > c.asked
}

func (r *Recorder) takeLocked(c *conversation, x *exchange) {
	c.busy, x.conversation, x.first = x, c, c.calls == 0
	c.thread, c.side, c.instructions, c.hasTools = cmp.Or(x.arrived.Thread, c.thread), x.arrived.Side, x.instructions, len(x.request.Tools) > 0
	c.history = c.history[:0]
	for _, part := range x.request.Parts {
		c.history = append(c.history, part.Key)
	}
	c.asked, c.calls = len(c.history), c.calls+1
}

// noteReply lets later calls be matched by a reply that the agent is getting.
func (r *Recorder) noteReply(c *conversation, base int64, reply *foreign.Reply) {
	r.mu.Lock()
	defer r.mu.Unlock()
	c.history, c.bases[reply.ID] = c.history[:c.asked], base
	for _, part := range reply.Parts {
		c.history, c.replied[part.Key] = append(c.history, part.Key), true
		// The longest line of an answer's second half finds it again, if it was a summary.
		if text := part.Card.Content; part.Card.Type == session.Assistant {
			if line := strings.TrimSpace(slices.MaxFunc(strings.Split(text[len(text)/2:], "\n"), func(a, b string) int { return len(a) - len(b) })); len(line) >= 20 {
				r.recent = append(r.recent[max(0, len(r.recent)-3):], line)
			}
		}
	}
}

// titleOf names a conversation by the last thing that its first request asks.
func titleOf(what string, r *foreign.Request) string {
	for _, part := range slices.Backward(r.Parts) {
		if title, err := engine.CleanName("session", what+": "+clip.Line(part.Card.Content, 80)); part.Card.Type == session.User && err == nil {
			return title
		}
	}
	return what
}

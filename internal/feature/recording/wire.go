// Package recording records another agent's model calls as sessions, holds and changes them, and replays them.
package recording

// Hold says which of the agent's calls wait for the person. With no condition, all do; with several, any is enough.
type Hold struct {
	On bool `json:"on"`
	// Before is "request" (the default), to hold a call before it goes upstream, or "reply", before the agent sees its answer.
	Before string `json:"before,omitempty" jsonschema:"enum=request,enum=reply"`
	// Tool holds a reply that asks for that tool, or a request that brings its result.
	Tool string `json:"tool,omitempty"`
	// Words holds a reply that has them, or a request whose new cards do. They match as a check's do.
	Words string `json:"words,omitempty"`
	// CostUSD holds every call once the recording and its linked sessions have cost more.
	CostUSD float64 `json:"costUsd,omitempty"`
}

// HoldCalls sets which calls of a recording, and of its linked sessions, are held. Turning it off lets a held call go.
type HoldCalls struct {
	Hold
}

func (HoldCalls) CommandType() string { return "record:hold" }
func (HoldCalls) DuringStep() bool    { return true }

// Withdraw takes back one standing change, so that the agent's own version is sent again.
type Withdraw struct {
	ChangeID string `json:"changeId" jsonschema:"required"`
}

func (Withdraw) CommandType() string { return "record:withdraw" }

// Recording answers GET /api/sessions/{id}/recording.
type Recording struct {
	// Live is set while a recorder listens for the agent's calls.
	Live bool `json:"live"`
	// MainID is the recording's first session, which takes record:hold for all of them.
	MainID string `json:"mainId"`
	Hold   Hold   `json:"hold"`
	// Held is present while a call of this session waits. step:execute lets it go.
	Held *HeldCall `json:"held,omitempty"`
	// Changes are how the active branch differs from what the agent holds. Each applies to its later calls too.
	Changes []StandingChange `json:"changes"`
	// Linked are the recording's other sessions, oldest first.
	Linked []LinkedSession `json:"linked"`
	// Problems say what could not be read or stored. The agent got its replies all the same.
	Problems []string `json:"problems"`
}

// HeldCall is a call that waits for the person.
type HeldCall struct {
	Before string `json:"before" jsonschema:"enum=request,enum=reply"`
	// Reason says in plain words why it is held.
	Reason string `json:"reason"`
	// Until is when the agent is expected to give up, or 0 if that is not known.
	Until int64 `json:"until"`
}

// StandingChange is one way in which what goes upstream differs from what the agent sends.
type StandingChange struct {
	ID   string `json:"id"`
	Kind string `json:"kind" jsonschema:"enum=removed,enum=edited,enum=added,enum=reordered,enum=instructions,enum=tool,enum=settings"`
	// Text says it in plain words, with the start of its card.
	Text   string `json:"text"`
	CardID string `json:"cardId,omitempty"`
}

// LinkedSession is a sub-agent, a side call or a parallel conversation of the same agent.
type LinkedSession struct {
	SessionID string `json:"sessionId"`
	Title     string `json:"title"`
	Steps     int    `json:"steps"`
	Held      bool   `json:"held"`
}

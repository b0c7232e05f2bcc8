package rig

import (
	"encoding/json"
	"slices"
	"strconv"
	"testing"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// waitTimeout only turns a hang into a failure. No test waits for it to pass.
const waitTimeout = time.Minute

// Client follows a session from its JSON frames alone, as the contract tells a
// program to. Its methods are for the test's own goroutine.
type Client struct {
	// State is the last session:state with every later change applied.
	State wire.State
	// Seen holds every message read so far.
	Seen []wire.Message

	t      testing.TB
	frames chan []byte
	send   func(wire.Envelope)
	ids    string
	sent   int
}

// Other is a feature's message, which the test reads from its frame.
type Other struct {
	Type  string
	Frame []byte `json:"-"`
}

// MessageType implements wire.Message.
func (o Other) MessageType() string { return o.Type }

// Until reads messages up to and including the first T that passes, if a test is given.
func Until[T wire.Message](c *Client, passes ...func(T) bool) T {
	c.t.Helper()
	for {
		if m, ok := c.Next().(T); ok && (len(passes) == 0 || passes[0](m)) {
			return m
		}
	}
}

// WaitFor reads messages until the state passes.
func (c *Client) WaitFor(passes func(wire.State) bool) {
	c.t.Helper()
	for !passes(c.State) {
		c.Next()
	}
}

// Next reads one message.
func (c *Client) Next() wire.Message {
	c.t.Helper()
	m := c.TryNext()
	if m == nil {
		c.t.Fatalf("the connection closed after %v", c.Types(0))
	}
	return m
}

// TryNext reads one message, or gives nil once the connection has closed.
func (c *Client) TryNext() wire.Message {
	c.t.Helper()
	select {
	case frame, open := <-c.frames:
		if !open {
			return nil
		}
		m, err := wire.Decode(frame)
		if other := (Other{Frame: frame}); err != nil {
			Must(c.t, json.Unmarshal(frame, &other))
			m = other
		}
		c.Seen = append(c.Seen, m)
		switch m := m.(type) {
		case wire.SessionState:
			c.State = m.State
		case wire.StateUpdated:
			c.merge(m.Partial)
		}
		return m
	case <-time.After(waitTimeout):
		c.t.Fatalf("no message came after %v", c.Types(0))
		return nil
	}
}

func (c *Client) merge(p wire.Partial) {
	s := &c.State
	s.Status, s.Messages, s.Steps = p.Status, slices.Concat(s.Messages, p.Messages), slices.Clone(s.Steps)
	for _, step := range p.Steps {
		if step.TakesKept > 0 {
			step.Takes, step.TakesKept = slices.Concat(s.Steps[step.StepNumber-1].Takes[:step.TakesKept], step.Takes), 0
		}
		s.Steps = append(s.Steps[:step.StepNumber-1], step)
	}
	if p.ContextIDs != nil {
		s.ContextIDs = append(append([]string{}, s.ContextIDs[:p.ContextKept]...), p.ContextIDs...)
	}
	if p.Snapshots != nil {
		s.Snapshots = p.Snapshots
	}
	if p.SetupView != nil {
		s.SetupView = *p.SetupView
	}
}

// Types lists the types of the messages seen from index from on, with repeats in a row given once.
func (c *Client) Types(from int) []string {
	var types []string
	for _, m := range c.Seen[from:] {
		types = append(types, m.MessageType())
	}
	return slices.Compact(types)
}

// Start sends a command without waiting, and returns its id.
func (c *Client) Start(command wire.Command) string {
	cmd := wire.Enclose(command)
	if c.sent++; cmd.ID == "" {
		cmd.ID = c.ids + strconv.Itoa(c.sent)
	}
	c.send(cmd)
	return cmd.ID
}

// Await reads up to a command's answer. The zero Error means an ack.
func (c *Client) Await(id string) wire.Error {
	c.t.Helper()
	for {
		switch m := c.Next().(type) {
		case wire.Ack:
			if m.ID == id {
				return wire.Error{}
			}
		case wire.Error:
			if m.ID == id {
				return m
			}
		}
	}
}

// Try sends a command and waits for its answer.
func (c *Client) Try(cmd wire.Command) wire.Error {
	c.t.Helper()
	return c.Await(c.Start(cmd))
}

// Do sends a command that must be acknowledged.
func (c *Client) Do(cmd wire.Command) {
	c.t.Helper()
	if e := c.Try(cmd); e.Code != "" {
		c.t.Fatalf("%s: %s: %s", cmd.CommandType(), e.Code, e.Message)
	}
}

// Refuse sends a command that must fail with code and change nothing, and returns the message.
func (c *Client) Refuse(code fault.Code, cmd wire.Command) string {
	c.t.Helper()
	seq := c.State.Seq
	e := c.Try(cmd)
	if e.Code != code || c.State.Seq != seq {
		c.t.Fatalf("%s: got %q (%s) and seq %d, want %q and seq %d", cmd.CommandType(), e.Code, e.Message, c.State.Seq, code, seq)
	}
	return e.Message
}

// Say adds a message and returns its card's id.
func (c *Client) Say(text string) string {
	c.t.Helper()
	c.Do(engine.MessageSend{Content: &text})
	return c.Last().CardIDs[0]
}

// Step is Continue. It returns the last step.
func (c *Client) Step() wire.Step {
	c.t.Helper()
	c.Do(engine.StepExecute{})
	return c.Last()
}

// Retry takes the last step again and returns it.
func (c *Client) Retry() wire.Step {
	c.t.Helper()
	c.Do(engine.StepRetry{})
	return c.Last()
}

// Arrange sets the context.
func (c *Client) Arrange(ids ...string) {
	c.t.Helper()
	c.Do(engine.ContextUpdate{ContextIDs: append([]string{}, ids...), BaseSeq: new(c.State.Seq)})
}

// Offstage moves cards out of the context.
func (c *Client) Offstage(ids ...string) {
	c.t.Helper()
	c.Arrange(slices.DeleteFunc(slices.Clone(c.State.ContextIDs), func(id string) bool { return slices.Contains(ids, id) })...)
}

// Last is the last step.
func (c *Client) Last() wire.Step { return c.State.Steps[c.State.CurrentStepIndex] }

// Card finds a card of the branch.
func (c *Client) Card(id string) session.Card {
	c.t.Helper()
	i := slices.IndexFunc(c.State.Messages, func(card session.Card) bool { return card.ID == id })
	if i < 0 {
		c.t.Fatalf("no card %s", id)
	}
	return c.State.Messages[i]
}

// Context lists the cards in context as "type: content".
func (c *Client) Context() []string {
	var cards []string
	for _, id := range c.State.ContextIDs {
		card := c.Card(id)
		cards = append(cards, string(card.Type)+": "+card.Content)
	}
	return cards
}

// Streamed joins the text chunks seen from index from on.
func (c *Client) Streamed(from int) (text string) {
	for _, m := range c.Seen[from:] {
		if chunk, ok := m.(wire.StepChunk); ok {
			text += chunk.Chunk.TextDelta
		}
	}
	return text
}

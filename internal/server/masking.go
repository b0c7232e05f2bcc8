package server

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
)

// Whoever comes by a session's link gets it with keys and named passwords blanked: each response, and each message of the socket.

// maskedKeysHeader counts the different keys that were blanked in a response.
const maskedKeysHeader = "Glassbox-Masked-Keys"

// maskedResponse holds a response back until it is whole.
type maskedResponse struct {
	http.ResponseWriter
	censor secret.Censor
	status int
	body   bytes.Buffer
}

func (m *maskedResponse) WriteHeader(status int) { m.status = status }

func (m *maskedResponse) Write(p []byte) (int, error) { return m.body.Write(p) }

func (m *maskedResponse) finish() {
	body := m.body.String()
	if !strings.HasPrefix(m.Header().Get("Content-Type"), "image/") {
		body = m.censor.Text(body)
	}
	if m.Header().Get(maskedKeysHeader) == "" {
		m.Header().Set(maskedKeysHeader, strconv.Itoa(m.censor.Count()))
	}
	m.ResponseWriter.WriteHeader(m.status)
	_, _ = io.WriteString(m.ResponseWriter, body)
}

// censorOf is nil unless the response is for someone who came by a link. It is
// for a handler that cuts a text into tokens, in which no key could be told.
func censorOf(w http.ResponseWriter) *secret.Censor {
	if m, ok := w.(*maskedResponse); ok {
		return &m.censor
	}
	return nil
}

// LearnKeys shows a censor a session's cards, so that it knows their keys where it later sees only a piece.
func LearnKeys(censor *secret.Censor, s *engine.Session) {
	var texts []string
	s.Read(func(v engine.View) {
		for _, c := range v.Session.Cards {
			texts = append(texts, c.Content)
		}
		for _, b := range v.Session.Branches {
			texts = append(texts, b.Setup.Instructions)
		}
	})
	for _, text := range texts {
		censor.Text(text)
	}
}

// withoutSplitKeys drops a stream or a reply's tokens if their pieces spell a key.
func withoutSplitKeys(censor *secret.Censor, body any) any {
	if b, ok := body.(Tokenized); ok {
		return b.WithoutSplitKeys(censor)
	} else if b, ok := body.(wire.RawEvents); ok && spellsKey(censor, b.Events) {
		return wire.RawEvents{Events: []json.RawMessage{json.RawMessage(`{"withheld":"This stream spells out a key, so only the session's owner can read it."}`)}}
	}
	return body
}

// spellsKey joins what each field holds in one event after another, as every provider's pieces of a reply are joined.
func spellsKey(censor *secret.Censor, events []json.RawMessage) bool {
	joined := map[string][]byte{}
	var add func(path string, value any)
	add = func(path string, value any) {
		switch v := value.(type) {
		case string:
			joined[path] = append(joined[path], v...)
		case []any:
			for _, item := range v {
				add(path, item)
			}
		case map[string]any:
			for name, item := range v {
				add(path+"."+name, item)
			}
		}
	}
	for _, event := range events {
		var value any
		_ = json.Unmarshal(event, &value) // it was stored as JSON
		add("", value)
	}
	for _, text := range joined {
		if censor.Blanks(string(text)) {
			return true
		}
	}
	return false
}

// maskedSocket rewrites a socket's messages from a session:shared on. It belongs to the writing goroutine.
type maskedSocket struct {
	shared wire.SessionShared
	stream secret.Stream
	// streaming is the type of the chunks whose last word the stream holds back.
	streaming string
}

// pass gives the messages to send in m's place, whose frames must go through the censor.
func (s *maskedSocket) pass(m wire.Message) (messages []wire.Message) {
	chunk, isChunk := m.(wire.StepChunk)
	update, isUpdate := m.(wire.StateUpdated)
	switch c := chunk.Chunk; {
	case c.Type == wire.ChunkRaw:
		return nil // it can be read when it is whole
	case isChunk && c.Type != s.streaming, isUpdate && (!update.Partial.Running || len(update.Partial.Messages) > 0 && len(update.Partial.Steps) > 0):
		messages, s.streaming = s.chunk(s.stream.Flush()), c.Type
	}
	if c := chunk.Chunk; c.Type == wire.ChunkText || c.Type == wire.ChunkReasoning {
		return append(messages, s.chunk(s.stream.Add(c.TextDelta+c.Text))...)
	}
	return append(messages, m)
}

func (s *maskedSocket) chunk(text string) []wire.Message {
	if text == "" {
		return nil
	} else if s.streaming == wire.ChunkReasoning {
		return []wire.Message{wire.StepChunk{Chunk: wire.Chunk{Type: s.streaming, Text: text}}}
	}
	return []wire.Message{wire.StepChunk{Chunk: wire.Chunk{Type: s.streaming, TextDelta: text}}}
}

// frames encodes m for its reader. After one that holds a new key, session:shared comes again with the count.
func (c *socket) frames(m wire.Message) (frames [][]byte, err error) {
	switch m := m.(type) {
	case wire.SessionShared:
		c.masked = &maskedSocket{shared: m, stream: secret.Stream{Censor: new(secret.Censor)}}
	case ownSession:
		c.masked = nil
		return nil, nil
	}
	s := c.masked
	if s == nil {
		frame, err := wire.Encode(m)
		return [][]byte{frame}, err
	}
	for _, m := range s.pass(m) {
		frame, err := wire.Encode(m)
		if err != nil {
			return nil, err
		}
		frames = append(frames, []byte(s.stream.Text(string(frame))))
	}
	if s.shared.MaskedKeys == s.stream.Count() {
		return frames, nil
	}
	s.shared.MaskedKeys = s.stream.Count()
	frame, err := wire.Encode(s.shared)
	return append(frames, frame), err
}

// ownSession tells the writer that what follows is of the visitor's own session. It is never sent.
type ownSession struct{}

func (ownSession) MessageType() string { return "" }

var errBlankedKey = fault.New(fault.BadRequest, "This text holds %s, so saving it would lose the real key. Take that out, or ask the session's owner to make the change.", secret.Blank)

// asOwnerSees turns a guest's command about the masked session into one about the real one.
func asOwnerSees(cmd wire.Command, s *engine.Session) error {
	switch cmd.(type) {
	case *engine.InstructionsUpdate, *engine.CardEdit, *engine.SettingsUpdate:
		if slices.ContainsFunc(cmd.(wire.Typed).Texts(), func(t wire.TypedText) bool { return t.Text != nil && secret.Blanked(*t.Text) }) {
			return errBlankedKey
		}
	}
	if cmd, ok := cmd.(*engine.InstructionsUpdate); ok {
		var real string
		s.Read(func(v engine.View) { real = v.Session.Active.Setup.Instructions })
		if base := cmd.BaseInstructions; base != nil && secret.Blanked(*base) && strings.ReplaceAll(*base, "*", "") == strings.ReplaceAll(new(secret.Censor).Text(real), "*", "") {
			cmd.BaseInstructions = &real
		}
	}
	return nil
}

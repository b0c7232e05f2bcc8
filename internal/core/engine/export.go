package engine

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"slices"

	"glassbox/internal/base/lazy"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/session"
)

// An export's version rises only when an older Glassbox would misread a file without noticing.
const (
	ExportFormat  = "glassbox-session"
	ExportVersion = 1
)

// Export is a whole session as one portable file: its log.
type Export struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	// MaskedKeys counts the different keys that were blanked.
	MaskedKeys int             `json:"maskedKeys,omitempty"`
	Events     []session.Event `json:"events"`
	// Linked are the logs of a recording's linked sessions, oldest first.
	Linked [][]session.Event `json:"linked,omitempty"`
}

// Logs gives its own log and then the linked ones.
func (x Export) Logs() [][]session.Event { return append([][]session.Event{x.Events}, x.Linked...) }

// Export includes what a step produced and could not save, since that is when
// people need it most. For the same reason it does not need the database. Its keys are as they were.
func (s *Session) Export() Export {
	s.mu.Lock()
	defer s.mu.Unlock()
	events := slices.Clone(s.log)
	if created, ok := events[0].Body.(*session.Created); ok {
		anyones := *created
		anyones.Owner, anyones.Parent, anyones.Imported = "", "", 0
		events[0].Body = &anyones
	}
	if s.run != nil && s.run.unsaved != nil {
		events = append(events, s.numberLocked(s.run.unsaved.bodies)...)
	}
	return Export{Format: ExportFormat, Version: ExportVersion, Events: events}
}

// LinkedExport is Export with a recording's linked sessions. Only for those does it need the database.
func (s *Session) LinkedExport(ctx context.Context) (Export, error) {
	x := s.Export()
	var owner string
	var kind session.Kind
	if s.Read(func(v View) { owner, kind = v.Session.Owner, v.Session.Kind }); kind != session.Recording {
		return x, nil
	}
	all, err := s.engine.List(ctx, owner, "")
	for _, row := range slices.Backward(all) {
		if row.ParentID != s.id {
			continue
		}
		linked, err := s.engine.Open(ctx, owner, row.SessionID)
		if err != nil {
			return x, err
		}
		x.Linked = append(x.Linked, linked.Export().Events)
		linked.Release()
	}
	return x, err
}

// MaskedExport is Export for handing to others: keys of known shapes are blanked, in requests too, and it still imports whole.
func (s *Session) MaskedExport() (Export, error) { return s.engine.mask(s.Export()) }

// MaskedLinkedExport is MaskedExport with a recording's linked sessions.
func (s *Session) MaskedLinkedExport(ctx context.Context) (Export, error) {
	x, err := s.LinkedExport(ctx)
	if err != nil {
		return x, err
	}
	return s.engine.mask(x)
}

func (e *Engine) mask(x Export) (Export, error) {
	m := exportMasker{types: e.Events, hashes: map[string]int{}, pictures: map[string][]byte{}}
	var texts []string
	for _, event := range slices.Concat(x.Logs()...) {
		data, err := session.EncodeBody(withRequest(event.Body, nil))
		if err != nil {
			return x, err
		}
		// Every key is met once before any is blanked, since a piece of one may come first.
		text := string(data)
		m.censor.Text(text)
		texts, m.hadSecrets = append(texts, text), m.hadSecrets || secret.Placeholder(text) != ""
	}
	for _, log := range x.Logs() {
		m.requests, m.uses, m.maskedPictures = map[int64]requestPair{}, map[int64]int{}, nil
		for _, event := range log {
			if stored := session.RequestOf(event.Body); stored != nil {
				m.uses[stored.Base]++
			}
		}
		for i, event := range log {
			body, err := m.body(event, texts[i])
			if err != nil {
				return x, fmt.Errorf("mask event %d: %w", event.Seq, err)
			}
			for _, c := range session.PicturesIn(event.Body) {
				m.pictures[c.ID] = c.Picture
			}
			log[i].Body, m.maskedPictures = body, append(m.maskedPictures, session.PicturesIn(body)...)
		}
		texts = texts[len(log):]
	}
	x.MaskedKeys = m.censor.Count()
	return x, nil
}

type exportMasker struct {
	types  session.Types
	censor secret.Censor
	// requests are those that later ones still build on, and uses counts those, by Seq.
	requests map[int64]requestPair
	uses     map[int64]int
	// hadSecrets is set for a session with placeholders. hashes numbers the hashes of its files.
	hadSecrets bool
	hashes     map[string]int
	// pictures are the files that requests were sent with, by card, and maskedPictures the cards as the export has them.
	pictures       map[string][]byte
	maskedPictures []*session.Card
}

type requestPair struct{ sent, masked session.Request }

// withRequest copies a body, with another request in the place of its own.
func withRequest(body session.Body, stored *session.StoredRequest) session.Body {
	if session.RequestOf(body) == stored {
		return body
	}
	return body.(session.Sender).WithSent(stored)
}

// fileHash is a Stamp's or a CheckpointPair's. With the rest of a masked file in view, it would confirm a guess at a short password.
var fileHash = lazy.Regexp(`"(hash|before|after)":"([0-9a-f]{16,})"`)

func (m *exportMasker) body(event session.Event, text string) (body session.Body, err error) {
	masked := m.censor.Text(text)
	if m.hadSecrets {
		masked = fileHash().ReplaceAllStringFunc(masked, func(field string) string {
			parts := fileHash().FindStringSubmatch(field)
			if m.hashes[parts[2]] == 0 {
				m.hashes[parts[2]] = len(m.hashes) + 1
			}
			return fmt.Sprintf(`"%s":"%d"`, parts[1], m.hashes[parts[2]])
		})
	}
	if body = event.Body; masked != text {
		if body, err = m.types.Decode(body.EventType(), []byte(masked)); err != nil {
			return nil, err
		}
	}
	switch e := body.(type) {
	case interface{ KeysBlanked() }: // an event that also holds its text in pieces drops those
		if masked != text {
			e.KeysBlanked()
		}
	case *session.StepFinished:
		for _, cards := range [][]session.Card{e.Cards, e.Offstage} {
			for i, c := range cards {
				if masked != text && secret.Blanked(c.Content) {
					cards[i].Metadata.Seal = nil // it vouches for other words, and may hold them
				}
			}
		}
		if e.Cell != nil {
			finished, run := *e, *e.Cell
			run.Trace, err = m.trace(run.Trace)
			finished.Cell, body = &run, &finished
		}
	}
	if stored := session.RequestOf(event.Body); stored != nil && err == nil {
		stored, err = m.request(event.Seq, stored)
		body = withRequest(body, stored)
	}
	return body, err
}

func (m *exportMasker) trace(packed []byte) ([]byte, error) {
	if len(packed) == 0 {
		return packed, nil
	}
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(reader, session.MaxTrace))
	masked := m.censor.Text(string(data))
	if err != nil || masked == string(data) {
		return packed, err
	}
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, _ = io.WriteString(writer, masked) // to memory
	err = writer.Close()
	return out.Bytes(), err
}

// request masks a request whole, since a key may lie in several of its pieces. Lengths stay, and so its notes still hold.
func (m *exportMasker) request(seq int64, stored *session.StoredRequest) (*session.StoredRequest, error) {
	base := m.requests[stored.Base]
	if m.uses[stored.Base]--; m.uses[stored.Base] == 0 {
		delete(m.requests, stored.Base)
	}
	sent, err := stored.Rebuild(base.sent, func(id string) []byte { return m.pictures[id] })
	if err != nil {
		return nil, err
	}
	// What it starts with was masked in its base.
	same := 0
	if len(stored.Body) > 0 && stored.Body[0].From == 0 {
		same = max(0, stored.Body[0].Len-secret.Reach)
	}
	from := max(0, same-secret.Reach)
	masked := session.Request{
		Body:  append(base.masked.Body[:same:same], m.censor.Text(string(sent.Body[from:]))[same-from:]...),
		Notes: []byte(m.censor.Text(string(sent.Notes))),
	}
	if m.censor.Count() > 0 {
		stored = session.StoreRequest(stored.Base, base.masked, &masked)
		stored.ReferTo(m.maskedPictures)
	}
	if m.uses[seq] > 0 {
		m.requests[seq] = requestPair{sent, masked}
	}
	return stored, nil
}

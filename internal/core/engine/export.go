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
	m := exportMasker{types: e.Events, hashes: map[string]int{}}
	var texts []string
	for _, event := range slices.Concat(x.Logs()...) {
		bare, files := filesIn(withRequest(event.Body, nil))
		for _, file := range files {
			*file = nil
		}
		data, err := session.EncodeBody(bare)
		if err != nil {
			return x, err
		}
		// Every key is met once before any is blanked, since a piece of one may come first.
		text := string(data)
		m.censor.Text(text)
		texts, m.hadSecrets = append(texts, text), m.hadSecrets || secret.Placeholder(text) != ""
	}
	for _, log := range x.Logs() {
		m.files, m.pictures = map[string][]byte{}, nil
		m.sent, m.masked = session.NewBases(m.picture), session.NewBases(m.picture)
		for _, event := range log {
			if stored := session.RequestOf(event.Body); stored != nil {
				m.sent.Expect(event.Seq, stored)
				m.masked.Expect(event.Seq, stored)
			}
		}
		for i, event := range log {
			body, err := m.body(event, texts[i])
			if err != nil {
				return x, fmt.Errorf("mask event %d: %w", event.Seq, err)
			}
			for _, c := range session.PicturesIn(event.Body) {
				m.files[c.ID], m.pictures = c.Picture, append(m.pictures, c)
			}
			log[i].Body = body
		}
		texts = texts[len(log):]
	}
	x.MaskedKeys = m.censor.Count()
	return x, nil
}

type exportMasker struct {
	types  session.Types
	censor secret.Censor
	// sent has the requests as they were, and masked as the export has them.
	sent, masked *session.Bases
	// hadSecrets is set for a session with placeholders. hashes numbers the hashes of its files.
	hadSecrets bool
	hashes     map[string]int
	// pictures are the cards that have one, and files has it by their ids.
	pictures []*session.Card
	files    map[string][]byte
}

func (m *exportMasker) picture(cardID string) []byte { return m.files[cardID] }

// filesIn copies a body that can hold files, and points at those in the copy.
// They are kept from the censor, which could take a stretch of their base64 for a key.
func filesIn(body session.Body) (_ session.Body, files []*[]byte) {
	switch e := body.(type) {
	case *session.CardAdded:
		e = new(*e)
		return e, []*[]byte{&e.Picture}
	case *session.ToolFinished:
		e = new(*e)
		e.Pictures = slices.Clone(e.Pictures)
		for i := range e.Pictures {
			files = append(files, &e.Pictures[i].File)
		}
		return e, files
	case *session.StepFinished:
		if e.Cell != nil {
			e = new(*e)
			e.Cell = new(*e.Cell)
			return e, []*[]byte{&e.Cell.Trace}
		}
	}
	return body, nil
}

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
		var places []*[]byte
		body, places = filesIn(body)
		_, files := filesIn(event.Body)
		for i, file := range files {
			*places[i] = *file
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
	base, err := m.sent.Take(stored)
	if err != nil {
		return nil, err
	}
	sent, err := stored.Rebuild(base, m.picture)
	if err != nil {
		return nil, err
	}
	m.sent.Keep(seq, stored, sent)
	if base, err = m.masked.Take(stored); err != nil {
		return nil, err
	}
	// What it starts with was masked in its base.
	same := 0
	if len(stored.Body) > 0 && stored.Body[0].From == 0 {
		same = max(0, stored.Body[0].Len-secret.Reach)
	}
	from := max(0, same-secret.Reach)
	masked := session.Request{
		Body:  append(base.Body[:same:same], m.censor.Text(string(sent.Body[from:]))[same-from:]...),
		Notes: []byte(m.censor.Text(string(sent.Notes))),
	}
	if m.censor.Count() > 0 {
		stored = session.StoreRequest(stored.Base, base, &masked)
		stored.ReferTo(m.pictures)
	}
	m.masked.Keep(seq, stored, masked)
	return stored, nil
}

package importer

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/providers"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/foreign"
	"glassbox/internal/core/kit"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/importer/transcript"
	"glassbox/internal/feature/recording"
)

// writer stores one conversation. After its first error it does nothing.
type writer struct {
	*job
	conversation *transcript.Conversation
	log          *engine.Backfill
	err          error
	// pictures are the cards with one that were added since the last request.
	pictures []*session.Card
	// at is the time of what is being added. again is set if the session was there before.
	at    int64
	again bool
	// stored are the calls that the session had, and passed counts the conversation's that are among them.
	stored  []storedCall
	arrived storedCall
	passed  int
	takes   map[*transcript.Call]takeAt
	// changed holds the branches that have been changed since an import last wrote to them. No import writes to them again.
	changed map[string]bool
	// previous is the latest call, digest its request's, and base the event that holds that.
	previous *transcript.Call
	digest   string
	base     int64
	body     requestBody
	placing
}

type storedCall struct {
	digest string
	base   int64
	takeAt
}

type takeAt struct {
	branchID   string
	step, take int
	seq        int64
}

func newWriter(j *job, c *transcript.Conversation) *writer {
	return &writer{job: j, conversation: c, takes: map[*transcript.Call]takeAt{}, changed: map[string]bool{}, placing: placing{keys: map[string]cardKey{}}}
}

func (w *writer) add(events ...session.Body) {
	if w.err = cmp.Or(w.err, w.Err()); w.err == nil {
		w.err = w.log.Add(w.ctx, w.at, events...)
	}
}

func (w *writer) save() error {
	if w.err = cmp.Or(w.err, w.Err()); w.err != nil {
		return w.err
	}
	return w.log.Save(w.ctx)
}

func lastTake(s *session.Session) takeAt {
	at := takeAt{branchID: s.Active.ID}
	if step := s.Active.LastStep(); step != nil {
		at.step, at.take, at.seq = step.Number, step.Selected, step.Take().Seq
	}
	return at
}

// see learns what earlier imports stored. Whatever one wrote to a branch ended with a call's arrival, its reply or its step.
func (w *writer) see(s *session.Session, event session.Body, change session.Change) {
	imported := false
	switch e := event.(type) {
	case *session.Created, *session.BranchSwitched:
		return
	case *session.CardAdded:
		w.keys[e.Card.ID] = keyOf(s.Cards[e.Card.ID])
	case *recording.CallArrived:
		w.arrived, imported = storedCall{digest: e.ID, base: s.Active.Setup.Base}, true
	case *session.StepStarted:
		if imported = e.Known != "" && e.Known != session.Relayed; imported {
			w.arrived.takeAt = lastTake(s)
			w.stored = append(w.stored, w.arrived)
		}
	case *recording.Replied:
		imported = lastTake(s) == w.arrived.takeAt
	case *session.StepFinished:
		for _, c := range slices.Concat(e.Cards, e.Offstage) {
			w.keys[c.ID] = keyOf(&c)
		}
		imported = lastTake(s) == w.arrived.takeAt
	}
	if imported || change.Everything || change.Context || change.Setup || change.LastStep {
		w.changed[s.Active.ID] = !imported
	}
}

// endsWith reports whether the active branch ends with a call's take, and nobody has changed it.
func (w *writer) endsWith(call *transcript.Call) bool {
	now := lastTake(w.log.State)
	return now.seq == w.takes[call].seq && !w.changed[now.branchID]
}

// passStored goes past the calls that the session has. It reports false if the file has others in their place.
func (w *writer) passStored() bool {
	for i, call := range w.conversation.Calls[:min(len(w.stored), len(w.conversation.Calls))] {
		if w.digest = w.body.advance(w.Transcript, call); w.digest != w.stored[i].digest {
			return false
		}
		w.previous, w.base, w.takes[call], w.passed = call, w.stored[i].base, w.stored[i].takeAt, i+1
	}
	if w.passed == 0 || w.passed < len(w.stored) {
		return true
	}
	// Its last reply may have been only partly written, but may not be another.
	at, reply := w.takes[w.previous], w.reply(w.previous)
	had := w.log.State.Branch(at.branchID).Steps[at.step-1].Takes[at.take-1].CardIDs
	cards := kit.Cards(reply.Parts, session.Metadata{}, nil)
	return !slices.ContainsFunc(had, func(id string) bool {
		return !slices.ContainsFunc(cards, func(c session.Card) bool { return keyOf(&c) == w.keys[id] })
	})
}

// finish adds the calls that are new, and how the conversation stood after the last.
func (w *writer) finish() error {
	calls := w.conversation.Calls[w.passed:]
	if w.done += w.passed; w.passed < len(w.stored) { // an older copy of the file
		return nil
	} else if w.passed > 0 && w.endsWith(w.previous) && w.previous.Error == "" {
		w.completeReply()
	}
	for _, call := range calls {
		if w.step(call); w.err != nil {
			return w.err
		}
		w.done, w.result.Added = w.done+1, w.result.Added+1
		w.progress(float64(w.done) / float64(w.result.Steps))
	}
	if rest := w.conversation.Rest; rest != nil && !w.changed[w.log.State.Active.ID] {
		seq := w.log.State.Seq
		w.at = cmp.Or(rest.At, w.at)
		w.goTo(rest)
		if w.place(rest); w.log.State.Seq > seq {
			w.receive(rest)
		}
	}
	return w.save()
}

// completeReply adds what the last stored reply has gained.
func (w *writer) completeReply() {
	s, reply := w.log.State, w.reply(w.previous)
	take, has := s.Active.LastStep().Take(), map[cardKey]string{}
	if s.Active.Setup.Base != take.Input.Setup.Base { // more came after it
		return
	}
	for _, id := range s.Active.CardIDs[take.Input.Cards:] {
		has[w.keys[id]] = id
	}
	w.at = cmp.Or(w.previous.At+w.previous.Took, take.Timestamp)
	seq, replied := s.Seq, &recording.Replied{Reply: reply.Body}
	for _, c := range kit.Cards(reply.Parts, session.Metadata{StepNumber: len(s.Active.Steps), Take: take.Number, Author: take.Model}, nil) {
		if id := has[keyOf(&c)]; id != "" {
			c.ID = id
		} else {
			w.addCard(c, w.at, false)
		}
		if w.previous.DropsThoughts && c.Type == session.Reasoning {
			c.ID = ""
		}
		replied.CardIDs = append(replied.CardIDs, c.ID)
	}
	if s.Seq > seq {
		w.add(replied)
	}
}

// goTo makes a branch active that ends with the step from which a call went on. It gives a note if it had to make one.
func (w *writer) goTo(call *transcript.Call) (note string) {
	if w.endsWith(call.After) {
		return ""
	}
	s, from := w.log.State, w.takes[call.After]
	if w.forgetPlaces(); from.branchID != "" && from.branchID != s.Active.ID {
		w.add(&session.BranchSwitched{ID: from.branchID})
	}
	if w.err != nil || w.endsWith(call.After) {
		return ""
	}
	name, note := fmt.Sprint("From step ", from.step), fmt.Sprintf("The agent went back to step %d, so this branch begins there.", from.step)
	if call.After == w.previous {
		name, note = fmt.Sprint("Imported after step ", from.step), "This session had been changed here, so the transcript's new steps went on a branch."
	} else if from.step == 0 {
		name, note = "From the start", "The agent went back to the start, so this branch begins there."
	}
	w.add(&session.BranchCreated{ID: engine.NewID("b", 10), Name: name, FromStep: &from.step})
	if w.err == nil && lastTake(s).seq != from.seq {
		w.add(&session.TakeSelected{Take: from.take})
	}
	return note
}

func (w *writer) step(call *transcript.Call) {
	w.at = cmp.Or(call.At, w.at)
	started := &session.StepStarted{Kind: session.ModelStep}
	started.Retry = w.previous != nil && w.endsWith(w.previous) && call.History == w.previous.History && call.Open == w.previous.Open && call.Close == w.previous.Close && call.Model == w.previous.Model
	forked := ""
	if !started.Retry {
		forked = w.goTo(call)
	}
	changed := w.place(call)
	if started.Retry {
		changed = "The agent sent the same request again."
	}
	request := w.receive(call)
	if w.err != nil {
		return
	}
	s, m := w.log.State, w.describe(call)
	bodySize, notesSize := request.Size()
	started.Request = &session.StoredRequest{Base: w.base, Body: []session.Piece{{Len: bodySize}}, Notes: []session.Piece{{Len: notesSize}}, SHA256: w.digest}
	started.Model, started.Known, started.Missing = m.name, call.Known, call.Missing
	started.Received = &session.Received{Cards: len(s.Active.Context), Tools: len(w.head.setup.CustomTools), TokenEstimate: w.head.tokens + w.here().tokens}
	started.Notes = slices.DeleteFunc(append([]string{forked, changed}, call.Notes...), func(note string) bool { return note == "" })
	if call.Reply == nil && call.Error == "" {
		started.Notes = append(started.Notes, "The file holds no reply to this request.")
	}
	if w.add(started); w.err == nil {
		w.previous, w.takes[call] = call, lastTake(s)
		w.at += call.Took
		w.add(w.ending(call, m)...)
	}
}

// receive makes a call's request the branch's base, and gives the sizes of that.
func (w *writer) receive(call *transcript.Call) (request session.StoredRequest) {
	if w.err != nil {
		return request
	}
	m := w.describe(call)
	notes := engine.BaseNotes{WireFormat: call.Format, ModelName: m.name, Endpoint: m.endpoint, Rebuilt: call.Known == session.Rebuilt, Missing: call.Missing}
	if call.Betas != "" {
		notes.Endpoint.Headers = append(slices.Clip(notes.Endpoint.Headers), model.Header{Name: "anthropic-beta", Value: call.Betas})
	}
	request = session.StoredRequest{Base: w.base, Notes: w.notes.Store(notes, w.closingSpans())}
	request.Body, w.err = w.body.pieces(w.Transcript, call)
	request.ReferTo(w.pictures)
	request.SHA256, w.pictures = w.body.advance(w.Transcript, call), nil
	w.digest, w.base = request.SHA256, w.log.State.Seq+1
	w.add(&session.RequestReceived{Request: new(request)}, &recording.CallArrived{ID: w.digest, Format: call.Format})
	return request
}

func (w *writer) reply(call *transcript.Call) *foreign.Reply {
	if call.Reply == nil {
		return &foreign.Reply{}
	}
	reply, _ := foreign.ReadReply(call.Format, w.Bytes(call.Reply)) // it holds what could be read, and Call.Error the rest
	return reply
}

// ending gives the events that end a call's step.
func (w *writer) ending(call *transcript.Call, m *described) (events []session.Body) {
	at, reply := w.takes[call], w.reply(call)
	end := &session.StepFinished{Outcome: session.Outcome{Status: session.Done, DurationMs: call.Took}}
	if m.takes && reply.Body != nil {
		decoded, _ := model.ReadStream(m.Model, bytes.NewReader(reply.Encode(true)), func(model.Delta) {}) // likewise
		end.FinishReason, end.Truncated, end.Usage = decoded.FinishReason, decoded.Truncated, decoded.Usage
	}
	if end.Usage != nil && end.Usage.Total() == 0 {
		end.Usage = nil
	}
	if call.Usage != nil {
		end.Usage = call.Usage
		model.SetCost(m.Model, end.Usage)
	}
	cards := kit.Cards(reply.Parts, session.Metadata{StepNumber: at.step, Take: at.take, Author: m.name, Partial: call.Error != ""}, nil)
	ids := make([]string, len(cards))
	for i, c := range cards {
		c.Timestamp, ids[i], w.keys[c.ID] = w.at, c.ID, keyOf(&c)
		if call.Error != "" || call.DropsThoughts && c.Type == session.Reasoning {
			end.Offstage, ids[i] = append(end.Offstage, c), ""
		} else {
			end.Cards = append(end.Cards, c)
		}
	}
	if call.Error != "" {
		end.Status, end.FinishReason, end.ErrorCode, end.Error = session.Failed, "error", fault.ProviderError, clip.Line(call.Error, 500)
	} else if reply.Body != nil {
		events = append(events, &recording.Replied{Reply: reply.Body, CardIDs: ids})
	}
	return append(events, end)
}

type modelKey struct {
	format foreign.Format
	id     string
}

// described is a model of the transcript's. takes says that it reads replies in the calls' format.
type described struct {
	model.Model
	name     string
	takes    bool
	endpoint model.Endpoint
}

func (j *job) describe(call *transcript.Call) *described {
	key := modelKey{call.Format, cmp.Or(clip.Line(call.Model, 80), "unnamed")}
	if j.models[key] == nil {
		format := call.Format
		if call.Known == session.Rebuilt && strings.HasPrefix(key.id, "gemini") {
			format = foreign.Gemini // whatever format it was rebuilt in
		}
		m := &described{name: j.engine.Models.Identify(string(format), "", key.id)}
		m.Model, m.takes = j.engine.Describe(m.name, call.Format)
		id, _, _ := strings.Cut(m.name, "/")
		provider, _ := providers.Find(id)
		m.endpoint, j.models[key] = m.Endpoint(), m
		m.endpoint.URL = provider.URL + m.endpoint.URL
	}
	return j.models[key]
}

package engine_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/llm/codec"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed of the random walks")
	walks     = flag.Uint64("walks", 30, "how many random walks to take")
)

const movesPerWalk = 120

// Every card that a walk writes holds a mark of its own, so that its presence
// in a request can be checked without trusting the request's spans.
var mark = regexp.MustCompile(`mark\d+x`)

// TestRandomWalks is a person doing everything at random. The double must never
// refuse a request, no offstage card may be sent, sizes must add up and stay put,
// and a replay of the log must give the state that a client built from the live messages.
func TestRandomWalks(t *testing.T) {
	rig.Long(t)
	t.Parallel()
	r := rig.New(t, rig.Options{})
	replayer := r.Another()
	done, formats := map[string]int{}, map[string]int{}
	for seed := *firstSeed; seed < *firstSeed+*walks && !t.Failed(); seed++ {
		t.Logf("seed %d", seed)
		w := &walk{t: t, rig: r, Direct: r.NewSession(), Rand: rand.New(rand.NewPCG(seed, 0)), done: done, formats: formats, sent: map[engine.TakeRef]string{}, sizes: map[sized]int{}}
		r.Double.Reset()
		r.Double.Respond(func(double.Seen) double.Reply { return double.Reply{Status: 400, Error: "the walk queued no reply"} })
		w.Do(use(w.model()))
		for range movesPerWalk {
			w.move()
			w.checkSizes()
		}
		w.replay(replayer)
	}
	t.Logf("applied %v, and sent %v", done, formats)
	rig.Equal(t, len(formats), len(codec.Formats))
	for _, kind := range []string{"context:update", "card:edit", "step:execute", "step:retry", "branch:create", "snapshot:restore", "take:select"} {
		if done[kind] < int(*walks) {
			t.Errorf("%s was applied only %d times", kind, done[kind])
		}
	}
}

type walk struct {
	*rig.Direct
	*rand.Rand
	t       *testing.T
	rig     *rig.Rig
	marks   int
	done    map[string]int
	formats map[string]int
	sent    map[engine.TakeRef]string
	sizes   map[sized]int
}

func one[T any](w *walk, items ...T) T { return items[w.IntN(len(items))] }

// model favours the three that seal their reasoning, whose rules are the hardest to keep.
func (w *walk) model() string { return one(w, one(w, rig.Models...), one(w, rig.Models[:3]...)) }

func (w *walk) text() string {
	w.marks++
	return fmt.Sprintf("mark%dx%s", w.marks, one(w, "", " plain words", " <b>&\"\\", " 日本語 🙂", "\n\n"))
}

func (w *walk) args() string {
	args, _ := json.Marshal(map[string]string{"expression": "1+1", "note": w.text()})
	return string(args)
}

func (w *walk) reply() double.Reply {
	var reply double.Reply
	if w.IntN(2) == 0 {
		reply.Reasoning, reply.Redacted = w.text(), w.IntN(6) == 0
	}
	reply.Text = one(w, w.text(), w.text(), w.text(), "", " \n")
	broken := `{"broken`
	if strings.HasPrefix(w.State.SelectedModel, "google/") || strings.HasPrefix(w.State.SelectedModel, "ollama/") {
		broken = "{}" // these parse the arguments themselves, and fail the call instead
	}
	for range one(w, 0, 0, 1, 1, 3) {
		reply.Calls = append(reply.Calls, double.Call{
			ID:   one(w, "", "", "", "call_0", "odd.id:1"),
			Name: one(w, "calculator", "calculator", "current_time", "unheard_of"),
			Args: one(w, w.args(), w.args(), w.args(), "", broken),
		})
	}
	reply.Cut, reply.Truncated = w.IntN(12) == 0, w.IntN(12) == 0
	if reply.Cut {
		reply.Text = w.text() // before any output it would be tried again
	}
	return reply
}

// try applies a command, which may be refused only with one of the codes.
func (w *walk) try(cmd wire.Command, allowed ...fault.Code) bool {
	before := w.State
	e := w.Try(cmd)
	switch {
	case e.Code == "":
		w.done[cmd.CommandType()]++
	case !slices.Contains(allowed, e.Code):
		w.t.Fatalf("%s: %s", cmd.CommandType(), e.Message)
	case w.State.Seq != before.Seq:
		w.t.Fatalf("%s was refused, yet changed the session", cmd.CommandType())
	}
	if w.State.BranchID == before.BranchID && len(w.State.Messages) < len(before.Messages) {
		w.t.Fatalf("%s destroyed cards", cmd.CommandType())
	}
	return e.Code == ""
}

func (w *walk) move() {
	s := w.State
	switch n := w.IntN(100); {
	case n < 12 || len(s.Messages) == 0:
		w.try(engine.MessageSend{Content: new(w.text())})
	case n < 38:
		w.step(execute)
	case n < 48:
		w.step(retry)
	case n < 70:
		w.try(engine.ContextUpdate{ContextIDs: w.shuffled(), BaseSeq: &s.Seq})
	case n < 78:
		card, content := one(w, s.Messages...), w.text()
		if card.Type == session.ToolCall {
			content = w.args()
		}
		if card.Metadata.Image == nil {
			w.try(engine.CardEdit{CardID: card.ID, Content: &content})
		}
	case n < 83:
		w.try(engine.TakeSelect{StepNumber: len(s.Steps), Take: 1 + w.IntN(len(w.Last().Takes))}, fault.BadRequest)
	case n < 86:
		w.try(engine.BranchCreate{Name: fmt.Sprint("b", len(s.Branches)), FromStep: one(w, nil, new(1+w.IntN(len(s.Steps))))})
	case n < 88:
		w.try(engine.BranchSwitch{BranchID: one(w, s.Branches...).ID})
	case n < 90 || n < 93 && len(s.Snapshots) == 0:
		w.try(engine.SnapshotCreate{Name: fmt.Sprint("s", len(s.Snapshots))})
	case n < 93:
		w.try(engine.SnapshotRestore{SnapshotID: one(w, slices.Concat(s.Snapshots, s.RestorePoints)...).ID})
	case n < 94:
		w.try(instruct(one(w, "", " ", "Be brief.", "Be kind.")))
	case n < 98:
		w.try(engine.SettingsUpdate{SelectedModel: new(w.model()), Tuning: &session.Tuning{Effort: one(w, "", "", "low", "max"), Temperature: one(w, nil, new(0.0), new(1.8)), MaxOutput: one(w, 0, 0, 1, 900, 9_000_000)}, EnabledTools: one(w, nil, []string{}, []string{"current_time", "calculator"})})
	case n < 99:
		_, err := w.Session.AddDocument(w.t.Context(), "", one(w, engine.Document{Name: `a"b.txt`, Content: w.text()}, picture(w.t)))
		rig.Must(w.t, err)
		w.Next()
	default:
		w.rig.Double.Queue(double.Reply{Text: w.text()})
		w.try(engine.CardSummarize{CardIDs: []string{one(w, s.Messages...).ID}})
		rig.Equal(w.t, w.Last().Error, "")
	}
}

// shuffled moves a few cards in, out or about, and now and then all of them.
func (w *walk) shuffled() []string {
	ids := append([]string{}, w.State.ContextIDs...)
	for range one(w, 1, 1, 1, 2, 4, len(w.State.Messages)) {
		id := one(w, w.State.Messages...).ID
		ids = slices.DeleteFunc(ids, func(other string) bool { return other == id })
		if w.IntN(3) > 0 {
			ids = slices.Insert(ids, w.IntN(len(ids)+1), id)
		}
	}
	return ids
}

func (w *walk) step(cmd wire.Command) {
	before, d := w.State, w.rig.Double
	callsModel := before.Next.Action == "model"
	if cmd == retry {
		callsModel = w.Last().Kind == "model"
	}
	reply, requests := w.reply(), len(d.Requests())
	d.Respond(func(double.Seen) double.Reply { return reply })
	preview, _ := w.Session.NextRequest(w.t.Context(), "")
	if cmd == retry {
		preview, _ = w.Session.RetryRequest(w.t.Context(), "")
	}
	if !w.try(cmd, fault.NothingToAnswer, fault.NothingToRetry) || !callsModel {
		rig.Equal(w.t, len(d.Requests()), requests)
		return
	}
	rig.Equal(w.t, len(d.Requests()), requests+1)
	seen, step := d.Last(), w.Last()
	if seen.Refused != "" {
		w.t.Fatalf("refused: %s\n%s", seen.Refused, seen.Body)
	}
	rig.Equal(w.t, step.Status == "done", !reply.Cut)
	rig.Equal(w.t, string(seen.Body), preview.Body)
	ref := engine.TakeRef{BranchID: before.BranchID, Step: step.StepNumber, Take: step.Number}
	w.formats[seen.Format]++
	w.sent[ref] = string(seen.Body)
	details, err := w.Session.PastRequest(ref)
	rig.Must(w.t, err)
	w.checkCards(details, slices.DeleteFunc(slices.Clone(before.ContextIDs), func(id string) bool {
		return w.Card(id).Metadata.StepNumber == step.StepNumber
	}))
}

// checkCards holds that only the context was sent, and all of it that no repair names.
func (w *walk) checkCards(details wire.RequestDetails, context []string) {
	var allowed, repaired []string
	for _, repair := range details.Repairs {
		repaired = append(repaired, repair.CardIDs...)
	}
	sent := mark.FindAllString(details.Body, -1)
	for _, id := range context {
		m := mark.FindString(w.Card(id).Content)
		if allowed = append(allowed, m); m != "" && !slices.Contains(sent, m) && !slices.Contains(repaired, id) {
			w.t.Fatalf("%+v was left out with no repair:\n%s", w.Card(id), details.Body)
		}
	}
	for _, m := range sent {
		if !slices.Contains(allowed, m) {
			w.t.Fatalf("%s is offstage, yet was sent:\n%s", m, details.Body)
		}
	}
}

func (w *walk) replay(other *rig.Rig) {
	replayed := other.Join(w.State.SessionID)
	defer replayed.Session.Release()
	defer w.Session.Release()
	rig.Equal(w.t, replayed.State, w.State)
	for _, b := range w.State.Branches {
		live, err := w.Session.State(b.ID)
		rig.Must(w.t, err)
		again, err := replayed.Session.State(b.ID)
		rig.Must(w.t, err)
		rig.Equal(w.t, again, live)
	}
	for ref, body := range w.sent {
		past, err := replayed.Session.PastRequest(ref)
		rig.Must(w.t, err)
		rig.Equal(w.t, past.Body, body)
	}
}

package importer_test

import (
	"encoding/json"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/cell"
	"glassbox/internal/feature/export"
	"glassbox/internal/feature/importer"
	"glassbox/internal/feature/trace"
	"glassbox/internal/testkit/apprig"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

// survives imports a file. It must be refused in words for people, or else be a session in which everything works.
func survives(t *testing.T, r *rig.Rig, file []byte, model string) {
	imported, err := importer.Import(t.Context(), r.Engine, rig.Owner, importer.Bytes(file), nil)
	id := imported.SessionID
	if err != nil {
		if code := fault.From(err).Code; code == fault.Internal || code == fault.NotSaved || strings.Contains(err.Error(), "cannot be replayed") {
			t.Fatalf("%v (%v)", err, fault.From(err).Cause)
		}
		return
	}
	c := r.For(t).Join(id)
	defer c.Session.Delete(t.Context()) //nolint:errcheck // only to keep the database small
	rig.Equal(t, []bool{c.State.Running, c.State.Workspace != nil}, []bool{false, false})
	encode(t, contentsOf(t, c))
	cell.Signals(c.Session)
	_, err = trace.Of(c.Session, "")
	rig.Must(t, err)
	masked, err := c.Session.MaskedExport()
	rig.Must(t, err)
	err = export.Page(io.Discard, c.Session, masked)
	rig.Must(t, err)

	r.Double.Reset()
	r.Double.Respond(func(double.Seen) double.Reply { return double.Reply{Text: "Fine."} })
	try := func(cmd wire.Command) {
		if e := c.Try(cmd); e.Code == fault.Internal {
			t.Fatalf("%s: %s", cmd.CommandType(), e.Message)
		}
		rig.Equal(t, len(slices.Compact(slices.Sorted(slices.Values(c.State.ContextIDs)))), len(c.State.ContextIDs))
	}
	for _, n := range c.State.Snapshots {
		try(engine.SnapshotRestore{SnapshotID: n.ID})
	}
	for _, b := range c.State.Branches {
		try(engine.BranchSwitch{BranchID: b.ID})
		try(engine.TakeSelect{StepNumber: len(c.State.Steps), Take: 1})
		// Every card goes on stage, but a call that waits would wait for a person.
		var all []string
		for _, card := range c.State.Messages {
			if all = append(all, card.ID); card.Metadata.Run != nil {
				try(cell.Explain{RunID: card.Metadata.Run.RunID})
			}
		}
		c.Arrange(all...)
		for len(c.State.Next.WaitingIDs) > 0 {
			c.Offstage(c.State.Next.WaitingIDs...)
		}
		c.Say("Go on.")
		for _, name := range []string{c.State.SelectedModel, model} {
			if slices.Contains(rig.Models, name) {
				try(engine.SettingsUpdate{SelectedModel: &name})
				try(engine.StepExecute{})
				c.Say("Again.")
			}
		}
	}
	// A request goes to its own format as it came, whether or not that is refused.
	asItCame := map[string]string{"Anthropic Messages": "anthropic", "OpenAI Chat Completions": "chat", "OpenAI Responses": "openai", "Gemini": "gemini"}
	for _, seen := range r.Double.Requests() {
		if seen.Refused != "" && (c.State.Origin == nil || asItCame[c.State.Origin.Source] != seen.Format) {
			t.Fatalf("a provider would refuse: %s\n%s", seen.Refused, seen.Body)
		}
	}
}

// slot is one field of some object in an export.
type slot struct {
	in   object
	name string
}

func slotsOf(value any) (all []slot) {
	switch v := value.(type) {
	case object:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			all = append(append(all, slot{v, name}), slotsOf(v[name])...)
		}
	case []any:
		for _, item := range v {
			all = append(all, slotsOf(item)...)
		}
	}
	return all
}

// FuzzEvents reads its input as changes to a real export, four bytes each, since random bytes would seldom be JSON.
func FuzzEvents(f *testing.F) {
	for op := range byte(7) {
		f.Add([]byte{op, 29 * op, 3, op})
	}
	r := apprig.New(f, rig.Options{})
	odd := []any{nil, "", " ", "x", "c_none", "tool-call", "tool-result", "reasoning", "cell", "\x00", -1, 0, 1, 2, 4, 1 << 40, true, false, []any{}, object{}}
	f.Fuzz(func(t *testing.T, changes []byte) {
		file, model := fixture(t), 0
		for change := range slices.Chunk(changes[:min(len(changes)/4, 6)*4], 4) {
			events := file.Events
			a, b, pick := int(change[1])%len(events), int(change[2])%len(events), int(change[3])
			slots := slotsOf(events[a].Data)
			switch model += pick; {
			case change[0]%7 == 0:
				file.Events = slices.Delete(events, a, min(a+1+pick%2, len(events)))
			case change[0]%7 == 1:
				events[a], events[b] = events[b], events[a]
			case change[0]%7 == 2:
				file.Events = slices.Insert(events, b, events[a])
			case change[0]%7 == 3:
				file.Events = events[:a+1]
			case len(slots) == 0:
			case change[0]%7 == 4:
				s := slots[int(change[2])%len(slots)]
				delete(s.in, s.name)
			case change[0]%7 == 5:
				s := slots[int(change[2])%len(slots)]
				s.in[s.name] = odd[pick%len(odd)]
			default:
				// A field of the same name from elsewhere is the likeliest to pass for right.
				s := slots[int(change[2])%len(slots)]
				var like []any
				for _, e := range events {
					for _, other := range slotsOf(e.Data) {
						if other.name == s.name {
							like = append(like, other.in[other.name])
						}
					}
				}
				var copied any
				rig.Must(t, json.Unmarshal(encode(t, like[pick%len(like)]), &copied))
				s.in[s.name] = copied
			}
			if len(file.Events) == 0 {
				return
			}
		}
		for i := range file.Events {
			file.Events[i].Seq = i + 1
		}
		survives(t, r, encode(t, file), rig.Models[model%len(rig.Models)])
	})
}

func FuzzPasted(f *testing.F) {
	for _, name := range []string{"messages", "chat", "responses", "gemini"} {
		f.Add(read(f, name+".json"))
	}
	f.Add([]byte(`printf '%s' $'{"input": "\u00e9' "$(printf '\042')}" | curl -d @- # x`))
	r := apprig.New(f, rig.Options{})
	f.Fuzz(func(t *testing.T, file []byte) { survives(t, r, file, rig.Models[len(file)%len(rig.Models)]) })
}

// A seal's kind is the one piece of a card that a codec writes into a request unchecked by any hash.
func TestAnAlteredSealStillMakesAValidRequest(t *testing.T) {
	t.Parallel()
	r := apprig.New(t, rig.Options{})
	kind := regexp.MustCompile(`("seal":\{"format":"[^"]*","model":"[^"]*","kind":)"(?:[^"\\]|\\.)*"`)
	altered := 0
	for _, model := range rig.Models {
		c := r.NewSession()
		c.Do(engine.SettingsUpdate{SelectedModel: &model})
		r.Double.Queue(double.Reply{Reasoning: "Hm.", Text: "Hello."})
		c.Say("Hi")
		c.Step()
		if file := encode(t, c.Session.Export()); kind.Match(file) {
			altered++
			survives(t, r, kind.ReplaceAll(file, []byte(`$1"tool_calls"`)), "")
		}
	}
	rig.Equal(t, altered > 2, true)
}

package library_test

import (
	"encoding/json"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/kit"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/library"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func TestBlanksAreFoundAndOtherBracesAreText(t *testing.T) {
	t.Parallel()
	l := library.Service{Engine: rig.New(t, rig.Options{}).Engine}
	template, err := l.SaveTemplate(t.Context(), rig.Owner, library.Template{LibraryEntry: library.LibraryEntry{Name: "Blanks"}, Text: `{{ âge }} {"a":{"b":1}} {{word limit= 60 }} \{{not}} {{}} {{âge=12}}{{1}}`})
	rig.Must(t, err)
	rig.Equal(t, template.Variables, []library.TemplateVariable{{Name: "âge", Default: "12"}, {Name: "word limit", Default: "60"}})
	var filled string
	for _, p := range template.Parts {
		filled += p.Text + strings.ToUpper(p.Variable)
	}
	rig.Equal(t, filled, `ÂGE {"a":{"b":1}} WORD LIMIT {{not}} {{}} ÂGE{{1}}`)
}

func TestEveryBuiltInKitIsReadyToStep(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{})
	r.Double.Respond(func(double.Seen) double.Reply { return double.Reply{Text: "Yes."} })
	l := library.Service{Engine: r.Engine}
	all, err := l.List(t.Context(), rig.Owner)
	rig.Must(t, err)
	rig.Equal(t, []int{len(all.Templates), len(all.Kits)}, []int{5, 5})
	for _, template := range all.Templates {
		rig.Equal(t, len(template.Variables) > 0 && template.Variables[0].Default != "", true)
	}
	for _, saved := range all.Kits {
		id, err := l.Start(t.Context(), rig.Owner, saved.ID)
		rig.Must(t, err)
		c := r.Join(id)
		rig.Equal(t, []any{c.State.Title, len(c.State.Messages)}, []any{saved.Name, len(saved.Cards)})
		step := c.Step()
		rig.Equal(t, []any{step.Kind, step.Status, len(step.Repairs), step.Received.Tools}, []any{"model", "done", 0, len(saved.CustomTools)})
		rig.Holds(t, r.Double.Last().Body, "winter timetable", false)
	}
}

func TestAKitCarriesAContextToAnotherSession(t *testing.T) {
	t.Parallel()
	r, ctx := rig.New(t, rig.Options{}), t.Context()
	l, c := library.Service{Engine: r.Engine}, r.NewSession()
	fridge := session.ToolDef{Name: "fridge", Schema: json.RawMessage(`{"type":"object","title":"<a>"}`)}
	c.Do(engine.InstructionsUpdate{Instructions: new("Count.")})
	c.Do(engine.SettingsUpdate{CustomTools: []session.ToolDef{fridge}, EnabledTools: []string{"calculator", "fridge"}})
	c.Offstage(c.Say("Left behind"))
	c.Say("6 times 7?")
	r.Double.Queue(double.Reply{Calls: []double.Call{{Name: "calculator", Args: `{"expression":"6*7"}`}}})
	c.Step()
	c.Step()
	content, err := kit.OfBranch(r.Engine, c.Session, "")
	rig.Must(t, err)
	saved, err := l.SaveKit(ctx, rig.Owner, library.ContextKit{LibraryEntry: library.LibraryEntry{Name: "Sums"}, KitContent: content})
	rig.Must(t, err)

	id, err := l.Start(ctx, rig.Owner, saved.ID)
	rig.Must(t, err)
	started := r.Join(id)
	rig.Equal(t, started.Context(), c.Context())
	rig.Equal(t, started.State.Setup, c.State.Setup)
	next, err := started.Session.NextRequest(ctx, "")
	rig.Equal(t, []any{err, len(next.Repairs), started.State.Next.Action}, []any{nil, 0, "model"})

	other := r.NewSession()
	other.Do(engine.SettingsUpdate{EnabledTools: []string{"current_time"}})
	for range 2 {
		rig.Must(t, kit.Add(ctx, r.Engine, other.Session, "", saved.KitContent))
	}
	state, _ := other.Session.State("")
	rig.Equal(t, []any{state.Instructions, state.EnabledTools, len(state.ContextIDs)},
		[]any{"You are a helpful assistant. Be concise.\n\nCount.", []string{"calculator", "current_time", "fridge"}, 6})
	saved.CustomTools[0].Description = "Another"
	rig.Equal(t, fault.From(kit.Add(ctx, r.Engine, other.Session, "", saved.KitContent)).Code, fault.Conflict)

	_, err = kit.Begin(ctx, r.Engine, rig.Owner, kit.Start{KitContent: wire.KitContent{Tools: []string{"bash"}}})
	rig.Holds(t, err.Error(), `no tool "bash"`, true)
}

func TestEachOwnerHasTheirOwn(t *testing.T) {
	t.Parallel()
	r, ctx := rig.New(t, rig.Options{}), t.Context()
	l := library.Service{Engine: r.Engine}
	code := func(_ any, err error) fault.Code { return fault.From(err).Code }
	named := func(id, name string) library.LibraryEntry {
		return library.LibraryEntry{ID: id, Name: name, BuiltIn: true}
	}
	mine, err := l.SaveTemplate(ctx, "me", library.Template{LibraryEntry: named("", " Mine "), Text: "Be {{mood}}."})
	rig.Must(t, err)
	saved, err := l.SaveKit(ctx, "me", library.ContextKit{LibraryEntry: named("", "Kit"), KitContent: wire.KitContent{Tools: []string{"calculator"}}})
	rig.Must(t, err)
	mine.Text = "Be {{manner}}."
	_, err = l.SaveTemplate(ctx, "me", mine)
	rig.Must(t, err)

	cards := func(cards ...wire.KitCard) library.ContextKit {
		return library.ContextKit{LibraryEntry: named(saved.ID, "Kit"), KitContent: wire.KitContent{Cards: cards}}
	}
	rig.Equal(t, []fault.Code{
		code(l.SaveTemplate(ctx, "you", mine)), code(nil, l.DeleteKit(ctx, "you", saved.ID)), code(l.Start(ctx, "you", saved.ID)),
		code(nil, l.DeleteKit(ctx, "me", "builtin-picnic")), code(l.SaveTemplate(ctx, "me", library.Template{LibraryEntry: named("builtin-tutor", "A"), Text: "a"})),
		code(l.SaveTemplate(ctx, "me", library.Template{Text: "No name"})), code(l.SaveKit(ctx, "me", cards())), code(l.SaveKit(ctx, "me", cards(wire.KitCard{Type: "user"}))),
		code(l.SaveKit(ctx, "me", cards(wire.KitCard{Type: "document", Name: "a.png", Picture: []byte("<svg>")}))),
		code(l.SaveKit(ctx, "me", cards(wire.KitCard{Type: "user", Content: strings.Repeat("a", library.MaxBytes)}))),
	}, []fault.Code{
		fault.NotFound, fault.NotFound, fault.NotFound, fault.Forbidden, fault.Forbidden,
		fault.BadRequest, fault.BadRequest, fault.BadRequest, fault.UnreadableFile, fault.TooLarge,
	})

	all, err := library.Service{Engine: r.Another().Engine}.List(ctx, "me")
	rig.Must(t, err)
	rig.Equal(t, []any{len(all.Templates), all.Templates[0].LibraryEntry, all.Templates[0].Variables[0].Name, all.Kits[0]},
		[]any{6, library.LibraryEntry{ID: mine.ID, Name: "Mine"}, "manner", saved})
	yours, _ := l.List(ctx, "you")
	rig.Equal(t, yours.Templates, all.Templates[1:])
	rig.Must(t, l.DeleteTemplate(ctx, "me", mine.ID))
	rig.Must(t, l.DeleteKit(ctx, "me", saved.ID))
	all, _ = l.List(ctx, "me")
	rig.Equal(t, all, yours)
}

package library

import (
	"glassbox/internal/core/kit"
	"glassbox/internal/core/store"
	"glassbox/internal/core/wire"
	"glassbox/internal/server"
)

// Feature serves templates and kits.
func (l Service) Feature() server.Feature {
	saveTemplate, saveKit := server.Answer(l.putTemplate).Takes(Template{}), server.Answer(l.putKit).Takes(ContextKit{})
	return server.Feature{Name: "Library", Extension: kit.Extension(), Forget: l.Forget, Sizes: []store.Size{table.Size()}, Routes: []server.Route{
		{Pattern: "GET /api/library", Who: wire.LabUsers, Handler: server.Answer(l.getAll),
			Doc: "Your own entries, last saved first, then those that are built in."},
		{Pattern: "POST /api/library/templates", Who: wire.LabUsers, Handler: saveTemplate,
			Doc: "Adds a template: a `name`, its `text` and perhaps a `description`."},
		{Pattern: "PUT /api/library/templates/{entry}", Who: wire.LabUsers, Handler: saveTemplate,
			Doc: "Replaces one of your own."},
		{Pattern: "DELETE /api/library/templates/{entry}", Who: wire.LabUsers, Handler: server.Done(l.removeTemplate),
			Doc: "Removes one of your own."},
		{Pattern: "POST /api/library/kits", Who: wire.LabUsers, Handler: saveKit,
			Doc: "Adds a kit: a `name`, its content and perhaps a `description`."},
		{Pattern: "PUT /api/library/kits/{entry}", Who: wire.LabUsers, Handler: saveKit,
			Doc: "Replaces one of your own."},
		{Pattern: "DELETE /api/library/kits/{entry}", Who: wire.LabUsers, Handler: server.Done(l.removeKit),
			Doc: "Removes one of your own."},
		{Pattern: "POST /api/library/kits/{entry}/start", Who: wire.LabUsers, Handler: server.Answer(l.startFromKit),
			Doc: "Makes a session that holds the kit."},
		{Pattern: "GET /api/sessions/{id}/kit", Who: wire.Watchers, Handler: server.Answer(sessionAsKit), Query: server.BranchQuery,
			Doc: "The branch's context as an unsaved kit."},
		{Pattern: "POST /api/sessions/{id}/kit", Who: wire.LabUsers, Handler: server.JSON(l.addKit), Query: server.BranchQuery,
			Doc: "Adds a kit to the branch."},
	}}
}

func (l Service) getAll(c *server.Call) (Library, error) { return l.List(c.Context(), c.Visitor.Name) }

func (l Service) readEntry(c *server.Call, into wire.Typed) error {
	data, err := c.ReadBody(MaxBytes, ErrFull)
	if err != nil {
		return err
	}
	if err := l.Engine.Fits(c.Context(), c.Visitor.Name, "", func() int { return len(data) }); err != nil {
		return err
	}
	if err := server.Decode(data, into); err != nil {
		return err
	}
	return c.CheckTyped(into)
}

// putTemplate and putKit add an entry when the path names none.
func (l Service) putTemplate(c *server.Call) (t Template, err error) {
	if err := l.readEntry(c, &t); err != nil {
		return t, err
	}
	t.ID = c.PathValue("entry")
	return l.SaveTemplate(c.Context(), c.Visitor.Name, t)
}

func (l Service) putKit(c *server.Call) (k ContextKit, err error) {
	if err := l.readEntry(c, &k); err != nil {
		return k, err
	}
	k.ID = c.PathValue("entry")
	return l.SaveKit(c.Context(), c.Visitor.Name, k)
}

func (l Service) removeTemplate(c *server.Call) error {
	return l.DeleteTemplate(c.Context(), c.Visitor.Name, c.PathValue("entry"))
}

func (l Service) removeKit(c *server.Call) error {
	return l.DeleteKit(c.Context(), c.Visitor.Name, c.PathValue("entry"))
}

func (l Service) startFromKit(c *server.Call) (wire.SessionRef, error) {
	id, err := l.Start(c.Context(), c.Visitor.Name, c.PathValue("entry"))
	return wire.SessionRef{SessionID: id}, err
}

func (l Service) addKit(c *server.Call, ref KitRef) (server.None, error) {
	saved, err := l.Kit(c.Context(), c.Visitor.Name, ref.KitID)
	if err == nil {
		err = kit.Add(c.Context(), l.Engine, c.Session, c.Query("branch"), saved.KitContent)
	}
	return server.None{}, err
}

func sessionAsKit(c *server.Call) (wire.KitContent, error) {
	return kit.OfBranch(c.Server.Engine, c.Session, c.Query("branch"))
}

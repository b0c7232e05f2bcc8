package server

import (
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
)

const maxQuery = 200

func listSessions(c *Call) (list wire.SessionList, err error) {
	query := c.Query("q")
	if len([]rune(query)) > maxQuery {
		return list, fault.New(fault.TooLarge, "A search may have at most %d characters.", maxQuery)
	}
	list.Sessions, err = c.Server.Engine.List(c.Context(), c.Visitor.Name, query)
	list.Sessions = slices.DeleteFunc(list.Sessions, wire.SessionSummary.Unused)
	if c.whyNoWorkspace() != nil {
		list.Sessions = slices.DeleteFunc(list.Sessions, func(row wire.SessionSummary) bool { return !c.Server.Engine.Kind(row.Kind).Harmless })
	}
	return list, err
}

func createSession(c *Call) (wire.SessionRef, error) {
	id, err := c.Server.Engine.Create(c.Context(), c.Server.Engine.Blank(c.Context(), c.Visitor.Name))
	return wire.SessionRef{SessionID: id}, err
}

func getSession(c *Call) (wire.State, error) { return c.Session.State(c.Query("branch")) }

func renameSession(c *Call, body wire.Rename) (any, error) {
	rename := engine.SessionRename{Name: body.Title}
	if err := c.CheckTyped(&rename); err != nil {
		return nil, err
	}
	err := c.Session.Do(c.Context(), rename, func() {})
	if len(c.hidden) > 0 {
		return wire.Rename{Title: rename.Name}, err
	}
	return None{}, err
}

func deleteSession(c *Call) error {
	if err := c.Session.Delete(c.Context()); err != nil {
		return err
	}
	return c.Server.Classes.WorkDeleted(c.Context(), c.Visitor.Name)
}

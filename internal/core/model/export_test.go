package model

import "io"

// ReadStream is Stream less the network, for the fuzz targets.
func ReadStream(m Model, body io.Reader, emit func(Delta)) (Reply, error) {
	c, draft := m.(*client), NewDraft(emit)
	if failed := c.read(body, Rendered{}, draft); failed != nil {
		return draft.Reply(false), failed.fault
	}
	return draft.Reply(true), nil
}

// Backoff is the wait before a retry when the provider asked for none.
var Backoff = new(setback).wait

package server

import (
	"context"
	"time"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/store"
	"glassbox/internal/core/wire"
)

// Feature is all that one feature adds to Glassbox. Making one does no I/O and
// starts nothing, since every command and the generators make the whole list.
type Feature struct {
	// Name heads its routes in the API reference, and Doc says there what holds for all of them.
	Name, Doc string
	// Extension holds its commands, events, tools, rules and kinds of session.
	engine.Extension
	Routes []Route
	// Types holds one of each wire type that the web app needs and no route names.
	Types []any
	// Pages says who is shown each of its pages, by path. Any other page is for LessonUsers.
	// Pages hold no data, so this guards nothing; the routes do.
	Pages map[string]wire.Audience
	Links []Link

	// Start is given the server, before any request.
	Start func(*Server)
	// Run does background work for glassbox serve, until ctx ends.
	Run func(ctx context.Context)
	// Sizes measure what it keeps under a learner's name, which counts towards their space.
	Sizes []store.Size
	// Expire deletes such work of a learner's as was last changed before a time, and reports whether any is left.
	Expire func(ctx context.Context, name string, before time.Time) (left bool, err error)
	// Forget deletes what the feature keeps under the name of a learner who is removed. Their sessions have gone by then.
	Forget func(ctx context.Context, name string) error

	// Exactly one feature sets each of these.
	Classes Classes
	Sharing Sharing
}

// Link is a parameter in the address of a page that lets its visitor in to something.
type Link struct {
	Parameter string
	// Under is what the page's path must start with.
	Under string
	Doc   string
	// Follow gets no Visitor until it calls Recognize, and ends with a Redirect.
	Follow func(*Call) error
}

// Route is one line of the HTTP API. A new one also needs its row in internal/app/access_table_test.go.
type Route struct {
	// Pattern is an http.ServeMux's, with a method. Under /api/sessions/{id}, the handler gets that session open.
	Pattern string
	Who     wire.Audience
	// Doc and Query are for the API reference, which takes the fields from the handler's types.
	Doc     string
	Query   Query
	Handler Handler
}

// Query says what each parameter of a route's query means.
type Query map[string]string

// The parameters of routes that read a branch, and of those that read one take of a step.
var (
	BranchQuery = Query{"branch": "a branch's id, by default the active one's"}
	TakeQuery   = Query{"branch": BranchQuery["branch"], "take": "a take's number, by default the selected one's"}
)

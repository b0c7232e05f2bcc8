package app_test

import (
	"testing"

	"glassbox/internal/app"
	"glassbox/internal/core/wire"
	"glassbox/internal/server"
)

// Who is let in. Each request is about something of the learner's, so the
// other learner, and the owner too, stand for someone whose it is not.
const (
	toAll        = "nobody learner other researcher watcher partner owner"
	toSignedIn   = "learner other researcher watcher partner owner"
	toLabGuests  = "learner other watcher partner owner"
	toLab        = "learner other owner"
	toWatchers   = "learner watcher partner"
	toPartners   = "learner partner"
	toItsOwner   = "learner"
	toItsReaders = "learner owner"
	toTeachers   = "owner"
	toOwner      = "owner"
)

// routeRows says who gets into each route. Everyone else must get 401, 403, or the 404 of something that is not theirs.
var routeRows = map[string]string{
	"GET /healthz": toAll,
	"GET /metrics": toOwner,

	"POST /api/sessions/{id}/steps/{n}/test":      toOwner,
	"GET /api/sessions/{id}/steps/{n}/test/draft": toOwner,
	"POST /api/sessions/{id}/steps/{n}/test/try":  toOwner,

	"GET /api/me":       toSignedIn,
	"POST /api/logout":  toAll,
	"POST /api/join":    toAll,
	"POST /api/me/code": "learner other researcher",
	"GET /ws":           toLabGuests,

	"POST /api/me/studied":   "learner other researcher",
	"POST /api/me/encrypted": toSignedIn,

	"GET /api/sessions":                                toLab,
	"POST /api/sessions":                               toLab,
	"GET /api/sessions/{id}":                           toWatchers,
	"PATCH /api/sessions/{id}":                         toItsOwner,
	"DELETE /api/sessions/{id}":                        toItsOwner,
	"GET /api/sessions/{id}/export":                    toWatchers,
	"POST /api/sessions/{id}/documents":                toPartners,
	"GET /api/sessions/{id}/cards/{card}/picture":      toWatchers,
	"GET /api/sessions/{id}/forecast":                  toWatchers,
	"POST /api/sessions/{id}/count":                    toPartners,
	"GET /api/sessions/{id}/request":                   toWatchers,
	"GET /api/sessions/{id}/request/details":           toWatchers,
	"GET /api/sessions/{id}/steps/{n}/request":         toWatchers,
	"GET /api/sessions/{id}/steps/{n}/request/details": toWatchers,
	"GET /api/sessions/{id}/steps/{n}/raw":             toWatchers,

	"GET /api/sessions/{id}/trace":   toWatchers,
	"GET /api/sessions/{id}/undo":    "",
	"GET /api/sessions/{id}/changes": "", // only the owner's own sessions can have a workspace
	"POST /api/analyses":             toItsOwner,

	"POST /api/sessions/{id}/steps/{n}/why":                              toPartners,
	"GET /api/sessions/{id}/experiments":                                 toWatchers,
	"POST /api/sessions/{id}/experiments":                                toPartners,
	"POST /api/sessions/{id}/experiments/plan":                           toPartners,
	"GET /api/sessions/{id}/experiments/{experiment}":                    toWatchers,
	"POST /api/sessions/{id}/experiments/{experiment}/cancel":            toPartners,
	"GET /api/sessions/{id}/experiments/{experiment}/arms/{arm}/request": toWatchers,
	"POST /api/sessions/{id}/compare":                                    toWatchers,
	"GET /api/sessions/{id}/branches":                                    toWatchers,
	"GET /api/sessions/{id}/prompt":                                      toWatchers,
	"GET /api/sessions/{id}/steps/{n}/prompt":                            toWatchers,
	"POST /api/sessions/{id}/predictions":                                toPartners,
	"PATCH /api/sessions/{id}/predictions/{prediction}":                  toPartners,
	"DELETE /api/sessions/{id}/predictions/{prediction}":                 toPartners,
	"GET /api/predictions":                                               toLab,

	"POST /api/sessions/import":             toLab,
	"POST /api/sessions/example":            toLab,
	"GET /api/sessions/{id}/page":           toWatchers,
	"GET /api/sessions/{id}/kit":            toWatchers,
	"POST /api/sessions/{id}/kit":           toItsOwner,
	"GET /api/library":                      toLab,
	"POST /api/library/templates":           toLab,
	"PUT /api/library/templates/{entry}":    toLab,
	"DELETE /api/library/templates/{entry}": toLab,
	"POST /api/library/kits":                toLab,
	"PUT /api/library/kits/{entry}":         toLab,
	"DELETE /api/library/kits/{entry}":      toLab,
	"POST /api/library/kits/{entry}/start":  toLab,

	"GET /api/lessons":                 toLab,
	"POST /api/lessons":                toTeachers,
	"DELETE /api/lessons/{lesson}":     toTeachers,
	"GET /api/lessons/{lesson}/file":   toTeachers,
	"POST /api/lessons/{lesson}/start": toLab,
	"GET /api/sessions/{id}/lesson":    toWatchers,
	"POST /api/sessions/{id}/lesson":   "", // only the owner may, and this session is not the owner's
	"GET /api/progress":                toLab,
	"PUT /api/progress":                toLab,

	"GET /api/cells/languages":          toLabGuests,
	"GET /api/sessions/{id}/runs/{run}": toWatchers,
	"GET /api/sessions/{id}/signals":    toWatchers,

	"GET " + recordsPath:                     toItsReaders,
	"POST " + recordsPath:                    toItsReaders,
	"DELETE " + recordsPath:                  toItsReaders,
	"POST " + recordsPath + "/advance":       toItsReaders,
	"POST " + recordsPath + "/resume":        toItsReaders,
	"POST " + recordsPath + "/guide":         toItsReaders,
	"GET " + recordsPath + "/guide/requests": toItsReaders,
	"GET " + recordsPath + "/skills":         toSignedIn,
	"POST " + recordsPath + "/skill":         toItsReaders,
	"POST " + recordsPath + "/prompt":        toItsReaders,
	"GET " + recordsPath + "/glance":         toTeachers,

	"POST " + recordsPath + "/comments":             toTeachers,
	"DELETE " + recordsPath + "/comments/{comment}": toTeachers,
	"POST " + recordsPath + "/send-back":            toTeachers,
	"DELETE " + recordsPath + "/send-back":          toTeachers,
	"POST " + recordsPath + "/resubmit":             toItsReaders,
	"DELETE " + recordsPath + "/earlier":            toItsReaders,

	"GET /api/classes":               toOwner,
	"POST /api/classes":              toOwner,
	"DELETE /api/classes/{id}":       toOwner,
	"PATCH /api/classes/{id}":        toOwner,
	"POST /api/classes/{id}/refill":  toOwner,
	"POST /api/classes/{id}/erase":   toOwner,
	"GET /api/classes/{id}/learners": toOwner,
	"POST /api/classes/{id}/code":    toOwner,

	"POST /api/classes/{id}/end-lesson":         toOwner,
	"DELETE /api/classes/{id}/learners/{label}": toOwner,

	"GET /api/flags":                              toOwner,
	"GET /api/classes/{id}/flags":                 toOwner,
	"POST /api/classes/{id}/flags/{flag}/close":   toOwner,
	"PUT /api/classes/{id}/learners/{label}/seat": toOwner,

	"GET /api/network":    toOwner,
	"POST /api/network":   toOwner,
	"DELETE /api/network": toOwner,

	"GET /api/sessions/{id}/shares":             toItsOwner,
	"PUT /api/sessions/{id}/shares/{access}":    toItsOwner,
	"DELETE /api/sessions/{id}/shares/{access}": toItsOwner,

	"GET /api/setup":          toOwner,
	"POST /api/setup/key":     toOwner,
	"POST /api/setup/local":   toOwner,
	"DELETE /api/setup/local": toOwner,
	"GET /api/models":         toLabGuests,
	"GET /api/models/info":    toLabGuests,
}

// commandRows says the same of each socket message, sent after trying to join the learner's session.
var commandRows = map[string]string{
	"session:create":      toLab,
	"session:join":        toWatchers,
	"session:rename":      toItsOwner,
	"message:send":        toPartners,
	"step:execute":        toPartners,
	"step:retry":          toPartners,
	"step:cancel":         toPartners,
	"step:pause":          toPartners,
	"take:select":         toPartners,
	"tool:answer":         toPartners,
	"context:update":      toPartners,
	"instructions:update": toPartners,
	"settings:update":     toPartners,
	"card:edit":           toPartners,
	"card:summarize":      toPartners,
	"cell:run":            toPartners,
	"cell:open":           toPartners,
	"cell:explain":        toPartners,
	"branch:create":       toPartners,
	"branch:switch":       toPartners,
	"snapshot:create":     toPartners,
	"snapshot:restore":    toPartners,

	// Only the owner has coding sessions, and this session is not the owner's.
	"agent:plan":      "",
	"agent:waive":     "",
	"agent:reveal":    "",
	"agent:undo":      "",
	"agent:redo":      "",
	"context:compact": "",
}

// What is the owner's alone needs none.
func TestEveryRouteAndCommandHasItsRow(t *testing.T) {
	routes := allRoutes()
	for pattern, route := range routes {
		if _, ok := routeRows[pattern]; !ok && route.Who != wire.OwnerAlone {
			t.Errorf("add %q to routeRows, saying who may call it", pattern)
		}
	}
	for pattern := range routeRows {
		if _, ok := routes[pattern]; !ok {
			t.Errorf("routeRows has %q, which is no route", pattern)
		}
	}
	for command, handler := range server.Commands(app.Describe()) {
		if _, ok := commandRows[command]; !ok && handler.Who != wire.OwnerAlone {
			t.Errorf("add %q to commandRows, saying who may send it", command)
		}
	}
}

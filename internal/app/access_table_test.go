package app_test

import (
	"testing"

	"glassbox/internal/app"
	"glassbox/internal/server"
)

// Who is let in. Each request is about something of the learner's, so the other learner, and the owner too, stand for
// someone whose it is not. The teacher has the learner's class and the stranger another. It is shared with the
// colleague, and was with the revoked one.
const (
	toAll         = "nobody revoked reader learner other researcher watcher partner stranger colleague teacher owner"
	toSignedIn    = "reader learner other researcher watcher partner stranger colleague teacher owner"
	toResearchers = "learner other researcher watcher partner stranger colleague teacher owner"
	toLabGuests   = "learner other watcher partner stranger colleague teacher owner"
	toLab         = "learner other stranger colleague teacher owner"
	toWatchers    = "learner watcher partner colleague teacher owner"
	toPartners    = "learner partner"
	toItsOwner    = "learner"
	toItsReaders  = "learner colleague teacher owner"
	toAnyTeacher  = "stranger colleague teacher owner"
	toTeachers    = "colleague teacher owner"
	toOwnTeacher  = "teacher owner"
	toOwner       = "owner"
)

// routeRows says who gets into each route. Everyone else must get 401, 403, or the 404 of something that is not theirs.
var routeRows = map[string]string{
	"GET /healthz": toAll,
	"GET /metrics": toOwner,

	// Only the owner may, and this session is not the owner's.
	"POST /api/sessions/{id}/steps/{n}/test":      "",
	"GET /api/sessions/{id}/steps/{n}/test/draft": "",
	"POST /api/sessions/{id}/steps/{n}/test/try":  "",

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
	"GET /api/sessions/{id}/servers": "",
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

	"GET /api/check":                     toLab,
	"POST /api/check/start":              toLab,
	"POST /api/check/answers":            toLab,
	"GET /api/check/answers.csv":         toLab,
	"GET /api/lesson-form":               toAnyTeacher,
	"POST /api/lesson-form":              toAnyTeacher,
	"GET /api/sessions/{id}/lesson-form": "", // as the POST below
	"GET /api/lessons":                   toLab,
	"POST /api/lessons":                  toAnyTeacher,
	"DELETE /api/lessons/{lesson}":       toAnyTeacher,
	"GET /api/lessons/{lesson}/file":     toAnyTeacher,
	"POST /api/lessons/{lesson}/start":   toLab,
	"GET /api/sessions/{id}/lesson":      toWatchers,
	"POST /api/sessions/{id}/lesson":     "", // only the owner may, and this session is not the owner's
	"GET /api/progress":                  toLab,
	"PUT /api/progress":                  toLab,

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
	"GET " + recordsPath + "/skills":         toResearchers,
	"POST " + recordsPath + "/skill":         toItsReaders,
	"POST " + recordsPath + "/prompt":        toItsReaders,
	"GET " + recordsPath + "/glance":         toAnyTeacher,

	"POST " + recordsPath + "/comments":             toTeachers,
	"DELETE " + recordsPath + "/comments/{comment}": toTeachers,
	"POST " + recordsPath + "/send-back":            toTeachers,
	"DELETE " + recordsPath + "/send-back":          toTeachers,
	"POST " + recordsPath + "/resubmit":             toItsReaders,
	"DELETE " + recordsPath + "/earlier":            toItsReaders,

	"GET /api/classes":               toAnyTeacher,
	"POST /api/classes":              toAnyTeacher,
	"DELETE /api/classes/{id}":       toOwnTeacher,
	"PATCH /api/classes/{id}":        toTeachers,
	"POST /api/classes/{id}/refill":  toOwnTeacher,
	"POST /api/classes/{id}/erase":   toOwnTeacher,
	"GET /api/classes/{id}/learners": toTeachers,
	"POST /api/classes/{id}/code":    toTeachers,

	"POST /api/classes/{id}/end-lesson":         toTeachers,
	"DELETE /api/classes/{id}/learners/{label}": toTeachers,

	"GET /api/flags":                              "reader " + toAnyTeacher,
	"GET /api/classes/{id}/flags":                 "reader " + toTeachers,
	"POST /api/classes/{id}/flags/{flag}/close":   toTeachers,
	"PUT /api/classes/{id}/learners/{label}/seat": toTeachers,

	"GET /api/teachers":                   toOwner,
	"POST /api/teachers":                  toOwner,
	"PATCH /api/teachers/{teacher}":       toOwner,
	"DELETE /api/teachers/{teacher}":      toOwner,
	"POST /api/teachers/{teacher}/renew":  toOwner,
	"POST /api/teachers/{teacher}/refill": toOwner,
	"POST /api/teachers/{teacher}/erase":  toOwner,

	"GET /api/classes/{id}/teachers":              toTeachers,
	"PUT /api/classes/{id}/teachers/{teacher}":    toOwnTeacher,
	"DELETE /api/classes/{id}/teachers/{teacher}": toOwnTeacher,
	"PUT /api/classes/{id}/teacher":               toOwner,

	"GET /api/transcripts":                      toOwner,
	"POST /api/transcripts/{transcript}/import": "", // only the owner may, and there is no such transcript
	"GET /api/sessions/{id}/recording":          "",

	"GET /api/classes/{id}/grid":                     toTeachers,
	"POST /api/classes/{id}/send":                    toTeachers,
	"DELETE /api/classes/{id}/learners/{label}/hand": toTeachers,
	"GET /api/sessions/{id}/learner":                 toTeachers,
	"POST /api/sessions/{id}/lesson/answers":         toPartners,
	"POST /api/sessions/{id}/lesson/cases":           toPartners,
	"POST /api/sessions/{id}/lesson/hints":           toPartners,
	"GET /api/me/room":                               "learner other researcher",
	"PUT /api/me/hand":                               "learner other researcher",

	"GET /api/classes/{id}/unit":                   toTeachers,
	"PUT /api/classes/{id}/unit":                   toTeachers,
	"GET /api/unit":                                toSignedIn,
	"POST /api/unit/{item}/start":                  toResearchers,
	"GET /api/sessions/{id}/comments":              toWatchers,
	"POST /api/sessions/{id}/comments":             toTeachers,
	"DELETE /api/sessions/{id}/comments/{comment}": toTeachers,
	"GET /api/classes/{id}/results":                toTeachers,
	"GET /api/classes/{id}/results.csv":            toTeachers,
	"PUT /api/classes/{id}/learners/{label}/mark":  toTeachers,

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
	"lesson:put-back":     toPartners,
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
	"agent:shell":     "",
	"agent:waive":     "",
	"agent:send":      "",
	"agent:reveal":    "",
	"agent:undo":      "",
	"agent:redo":      "",
	"context:compact": "",
	"record:hold":     "",
	"record:withdraw": "",
}

func TestEveryRouteAndCommandHasItsRow(t *testing.T) {
	routes := allRoutes()
	for pattern := range routes {
		if _, ok := routeRows[pattern]; !ok {
			t.Errorf("add %q to routeRows, saying who may call it", pattern)
		}
	}
	for pattern := range routeRows {
		if _, ok := routes[pattern]; !ok {
			t.Errorf("routeRows has %q, which is no route", pattern)
		}
	}
	for command := range server.Commands(app.Describe()) {
		if _, ok := commandRows[command]; !ok {
			t.Errorf("add %q to commandRows, saying who may send it", command)
		}
	}
}

package research

import (
	"maps"

	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/research/api"
	"glassbox/internal/safety/details"
	"glassbox/internal/server"
)

// Feature serves records, the guide and the teacher's review.
func (s *Service) Feature() server.Feature {
	const path = " /api/student-sandbox-session"
	byID := server.Query{"session_id": "the record's id"}
	filters := server.Query{"q": "words of the question", "state": "a state", "class_id": "a class's id", "ready": "`first`, `second`, `review` or `not_review`"}
	reading := server.Query{
		"session_id": byID["session_id"], "list": "1 for a list", "limit": "a list's length, by default 20", "offset": "how many a list skips",
		"format": "for one record `json`, `markdown`, `packet` or `html`, and for a list `json` or `csv`",
	}
	maps.Copy(reading, filters)
	return server.Feature{
		Name: "Research", Forget: s.Forget, Sizes: sizes,
		Doc:   "Times are RFC 3339 in UTC. To a learner another's record does not exist (404), nor to a teacher one of another's class. A record holds at most 1 MiB and 50 source cards, and other bodies 64 KiB.",
		Start: func(srv *server.Server) { s.details = details.Service{Store: srv.Store, Secret: srv.Secret} },
		Types: []any{api.NotReady{}, api.GuideEvent{}, api.ResearchList{}, api.ReviewPacket{}},
		Pages: map[string]wire.Audience{class.ResearchPage: wire.Researchers, class.ResearchPage + "/guide": wire.Everyone, class.ResearchPage + "/review": wire.Teachers},
		Links: []server.Link{{Parameter: "resume", Follow: s.followLink,
			Doc: "A resume link to `/research`, which goes on to `/research?record=ID`. It signs a learner in as the one whose record it is."}},
		Routes: []server.Route{
			{Pattern: "POST" + path, Who: wire.Researchers, Handler: server.Answer(s.saveRecord).Takes(api.ResearchSave{}),
				Doc: "Saves a record, and makes an id when none is given. Flagged sentences are left out, and the rest is saved. Removed text is neither stored nor sent back."},
			{Pattern: "GET" + path, Who: wire.Researchers, Handler: server.Answer(s.getRecords).Gives(api.ResearchRecord{}), Query: reading,
				Doc: "One record, or its ReviewPacket as JSON (`packet`), as Markdown or as a page to print. With `list`, a ResearchList of those that pass the filters: " +
					"a learner sees only their own. The CSV has a row for every one, and is for teachers alone."},
			{Pattern: "DELETE" + path, Who: wire.Researchers, Handler: server.Answer(s.deleteRecord), Query: byID,
				Doc: "Removes a record with the guide's requests."},
			{Pattern: "POST" + path + "/advance", Who: wire.Researchers, Handler: server.JSON(s.advanceRecord),
				Doc: "Goes one state forward or any number back, or gives 409 with NotReady. `ai_first_pass` needs an intent, `source_check` a boundary, " +
					"`ai_second_pass` two cards (rejected or not) with a title, author, date, evidence and uncertainty, `reflection` a revised plan, and `review` the first three reflections. " +
					"Each state needs what the earlier ones do, and an edit that undoes a need moves the record back to the last that is still open. White space alone is empty."},
			{Pattern: "POST" + path + "/resume", Who: wire.Researchers, Handler: server.JSON(s.getResumeLink),
				Doc: "The record's private link, the same each time until it is renewed. Renewing a learner's also ends their private code, their other links and their other cookies."},
			{Pattern: "POST" + path + "/guide", Who: wire.Researchers, Handler: server.JSON(s.askGuide).Gives(api.GuideReply{}),
				Doc: "Asks the guide. It checks readiness alone (`chat` as `first`), and gives 409 `not_ready`, or else 409 `no_model`, with no model call. " +
					"A pass is saved in `passes`, a `message` as a student's turn, and the reply to `chat` as an agent's turn. " +
					"With `stream`, a request that is not refused is answered with a GuideEvent a line. Closing the request stops the model; no message or reply is saved then, nor after an error."},
			{Pattern: "GET" + path + "/guide/requests", Who: wire.Researchers, Handler: server.Answer(s.guideRequests), Query: byID,
				Doc: "What the guide saw, and what became of each reply."},
			{Pattern: "GET" + path + "/skills", Who: wire.Researchers, Handler: server.Answer(listSkills),
				Doc: "The skills that you may run."},
			{Pattern: "POST" + path + "/skill", Who: wire.Researchers, Handler: server.JSON(s.runSkill).Gives(api.GuideReply{}),
				Doc: "Runs a skill, with the guide's checks and stream. It stores nothing."},
			{Pattern: "POST" + path + "/prompt", Who: wire.Researchers, Handler: server.JSON(s.promptCard),
				Doc: "A prompt card for another assistant, with the guide's check of readiness. It needs no model, and stores nothing."},
			{Pattern: "POST" + path + "/comments", Who: wire.Teachers, Handler: server.JSON(s.addComment),
				Doc: "Comments on a field, in up to 2,000 characters, which the student reads and the guide does not. A record holds 200."},
			{Pattern: "DELETE" + path + "/comments/{comment}", Who: wire.Teachers, Handler: server.Answer(s.deleteComment), Query: byID,
				Doc: "Removes a comment."},
			{Pattern: "POST" + path + "/send-back", Who: wire.Teachers, Handler: server.JSON(s.sendBack),
				Doc: "Sends the work back with a message, and keeps the version that was reviewed, up to 20 times. 409 until the last is resubmitted."},
			{Pattern: "DELETE" + path + "/send-back", Who: wire.Teachers, Handler: server.Answer(s.takeBack), Query: byID,
				Doc: "Takes that message back, with its version. 409 once the work is resubmitted."},
			{Pattern: "POST" + path + "/resubmit", Who: wire.Researchers, Handler: server.JSON(s.resubmit),
				Doc: "Hands in work that was sent back, or gives 409 with NotReady if it lacks what the reviewed state needs. Fields that are now empty become `[deleted]` in every version."},
			{Pattern: "DELETE" + path + "/earlier", Who: wire.Researchers, Handler: server.Answer(s.deleteEarlierWords),
				Query: server.Query{"session_id": byID["session_id"], "field": "a field, named as in a comment"},
				Doc:   "Deletes what a field used to say from every version."},
			{Pattern: "GET" + path + "/glance", Who: wire.Teachers, Handler: server.Answer(s.glance), Query: filters,
				Doc: "For each state, how many records are in it, how many are stuck, and on what."},
		},
	}
}

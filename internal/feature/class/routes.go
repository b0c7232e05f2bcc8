package class

import (
	"context"

	"glassbox/internal/core/wire"
	"glassbox/internal/server"
)

// Feature serves classes to their teacher, and lets learners in.
func (s *School) Feature() server.Feature {
	return server.Feature{
		Name: "Classes", Classes: s, Start: s.start, Run: s.run,
		Doc: "A learner's flagged words are refused with `flagged`, whose message is the class's help message, and a flagged reply fails with `reply_withheld`. " +
			"A model that is not the class's gives `forbidden`, and a call that does not fit under a cap `over_cap`: as 429, or in `step:error`. " +
			"What a learner types in the lab goes on without its personal details, and the answer gains `hiddenDetails`, as in the message `details:hidden`.",
		Forget: func(ctx context.Context, name string) error { return s.details.Forget(ctx, name) },
		Pages:  map[string]wire.Audience{"/classes": wire.Teachers, "/safeguarding": wire.Everyone, server.JoinPage: wire.Everyone},
		Links: []server.Link{{Parameter: "join", Follow: s.followLink,
			Doc: "A class link. Sets a learner's cookie and goes on to the class's first page, or to `/join` if someone is still signed in on a shared computer or to another open class."}},
		Routes: []server.Route{
			{Pattern: "GET /api/classes", Who: wire.Teachers, Handler: server.Answer(s.listClasses),
				Doc: "The classes that you teach, newest first."},
			{Pattern: "POST /api/classes", Who: wire.Teachers, Handler: s.givingClass(s.createClass).Takes(ClassEntry{}),
				Doc: "Makes a class from a `name` and any rules. It holds at most 5,000 learners."},
			{Pattern: "PATCH /api/classes/{id}", Who: wire.Teachers, Handler: s.givingClass(s.changeClass).Takes(ClassEntry{}),
				Doc: "Changes its name or rules. What is left out stays."},
			{Pattern: "DELETE /api/classes/{id}", Who: wire.Teachers, Handler: s.givingClass(s.revokeClass),
				Doc: "Revokes the class. Its learners are shut out, and its work stays. A learner's records and spending move once they are in another class of one of its teachers. 403 if it is only shared with you."},
			{Pattern: "POST /api/classes/{id}/refill", Who: wire.Teachers, Handler: s.givingClass(s.refillClass),
				Doc: "Sets all its spending to zero."},
			{Pattern: "POST /api/classes/{id}/end-lesson", Who: wire.Teachers, Handler: s.givingClass(s.endLesson),
				Doc: "Signs out all its learners. 409 unless its computers are shared."},
			{Pattern: "POST /api/classes/{id}/erase", Who: wire.Teachers, Handler: server.Done(s.eraseClass),
				Doc: "Deletes the class, its records and its learners. One who has a seat in another open class stays, with their sessions. 409 while a flag is open."},
			{Pattern: "DELETE /api/classes/{id}/learners/{label}", Who: wire.Teachers, Handler: server.Done(s.removeLearner),
				Doc: "Removes the learner and all their work. 409 while a flag of theirs is open."},
			{Pattern: "PUT /api/classes/{id}/learners/{label}/seat", Who: wire.Teachers, Handler: server.JSON(s.setSeat),
				Doc: "Writes up to 40 characters beside the learner's label."},
			{Pattern: "POST /api/classes/{id}/code", Who: wire.Teachers, Handler: server.JSON(s.learnersCode),
				Doc: "The private code of the learner with that `label`. Renewing it also ends their cookies and resume links."},
			{Pattern: "GET /api/flags", Who: wire.FlagReaders, Handler: server.Answer(s.countFlags),
				Doc: "How many flags are open in each class."},
			{Pattern: "GET /api/classes/{id}/flags", Who: wire.FlagReaders, Handler: server.Answer(s.listFlags),
				Doc: "The class's flags, newest first."},
			{Pattern: "POST /api/classes/{id}/flags/{flag}/close", Who: wire.Teachers, Handler: server.JSON(s.closeFlag),
				Doc: "Closes a flag. 409 if it is closed, or no longer has that `text`."},

			{Pattern: "POST /api/join", Who: wire.Everyone, Handler: server.JSON(s.enterCode),
				Doc: "Takes a class's code or a private one, and sets the cookie. 429 after too many wrong codes. " +
					"A class's code that comes with a learner's cookie changes nothing and gives their label as `seated`, unless `as` is given."},
			{Pattern: "GET /api/me", Who: wire.SignedIn, Handler: server.Answer(s.me),
				Doc: "Who you are here."},
			{Pattern: "POST /api/me/code", Who: wire.SignedIn, Handler: server.JSON(s.ownCode),
				Doc: "A learner's own private code."},
			{Pattern: "POST /api/me/studied", Who: wire.SignedIn, Handler: server.JSON(s.keepStudied),
				Doc: "Names someone whom this learner's later text keeps. Send the text again to bring the name back."},
			{Pattern: "POST /api/me/encrypted", Who: wire.SignedIn, Handler: server.JSON(s.encrypt),
				Doc: "Turns `text` into `encrypted`, and back for the same visitor. It stores nothing."},
		},
	}
}

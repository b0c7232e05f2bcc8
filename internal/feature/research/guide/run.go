package guide

import (
	"context"
	"errors"
	"strings"

	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/research/api"
)

// Progress hears the stage of a run and how many words are written. It never hears the words.
type Progress func(stage string, words int)

// The stages.
const (
	Waiting = "waiting"
	// Queued comes with the place in line, or 0, where the others have the count of words.
	Queued    = "queued"
	thinking  = "thinking"
	writing   = "writing"
	checking  = "checking"
	rewriting = "rewriting"
)

// Hooks are called from Run's own goroutine.
type Hooks struct {
	Progress Progress
	// Redact cleans a reply that has passed the check.
	Redact func(string) string
	// Note gets each request before it is sent, to number it, and again once its reply is judged. An error ends the run.
	Note func(context.Context, *api.GuideRequest) error
}

// Run asks the model, with no tools. A reply that fails the check is asked for
// once more, and a second failure gives the task's fixed hint. Text that failed
// goes nowhere, not even into the second request, which the student may read.
func Run(ctx context.Context, m model.Model, t Task, h Hooks) (api.GuideReply, error) {
	out, err := run(ctx, m, t, h)
	if errors.Is(err, model.ErrRenderAgain) {
		return run(ctx, m, t, h)
	}
	return out, err
}

func run(ctx context.Context, m model.Model, t Task, h Hooks) (api.GuideReply, error) {
	out := api.GuideReply{Reply: t.hint, Outcome: "fixed_hint", Unverified: []string{}}
	asked := t
	for _, attempt := range []struct{ stage, outcome string }{{writing, "passed"}, {rewriting, "rewritten"}} {
		rendered, err := m.Render(asked.request(m.Info()))
		if err != nil {
			return api.GuideReply{}, err
		}
		q := api.GuideRequest{Pass: t.Name, Model: m.Info().Name, Result: "unanswered", Problems: []string{}, Body: string(rendered.Body), Text: asked.Text()}
		if rendered.ClassInstructions != "" {
			q.Text = rendered.ClassInstructions + "\n\n" + q.Text
		}
		if err := h.Note(ctx, &q); err != nil {
			return api.GuideReply{}, err
		}
		reply, cut, err := t.stream(ctx, m, rendered, attempt.stage, h.Progress)
		if err != nil {
			return api.GuideReply{}, err
		}

		h.Progress(checking, countWords(reply))
		q.Result = "shown"
		if q.Problems = t.check(reply, cut); len(q.Problems) > 0 {
			q.Result = "held_back"
		}
		if err := h.Note(ctx, &q); err != nil {
			return api.GuideReply{}, err
		}
		if out.Requests = append(out.Requests, q); len(q.Problems) == 0 {
			out.Outcome = attempt.outcome
			out.Reply, out.Unverified = markSources(h.Redact(reply), t.known)
			break
		}
		asked.job += "\n\n" + strings.Replace(text("text/rewrite.txt"), "{problems}", strings.Join(q.Problems, " "), 1)
		h.Progress(rewriting, 0)
	}
	return out, nil
}

func (t Task) request(info model.Info) model.Request {
	r := model.Request{Instructions: t.instructions}
	say := func(role model.Role, text string) {
		r.Messages = append(r.Messages, model.Message{Role: role, Parts: []model.Part{{Kind: model.PartText, Text: text}}})
	}
	for _, e := range t.examples {
		say(model.RoleUser, e.prompt)
		say(model.RoleAssistant, e.reply)
	}
	say(model.RoleUser, t.prompt())
	if len(info.Efforts) > 0 {
		r.Tuning = session.Tuning{Effort: info.Efforts[0]} // a hint needs little thought, and a class pays for each
	}
	return r
}

// thoughtWords is the room for reasoning that only its closing tag will tell from the reply.
const thoughtWords = 2000

// stream stops the model as soon as its reply is too long to pass. An output
// limit cannot do that, since a model may spend all of one on thinking.
func (t Task) stream(ctx context.Context, m model.Model, r model.Rendered, stage string, progress Progress) (reply string, cut bool, err error) {
	call, stop := context.WithCancel(ctx)
	defer stop()
	var written strings.Builder
	words, most, thought := 0, t.maxWords, false
	result, err := model.Call(call, m, r, func(d model.Delta) {
		switch {
		case d.Kind == model.DeltaQueued && d.Text != "":
			progress(Queued, d.Place)
		case d.Kind == model.DeltaRetry || d.Kind == model.DeltaQueued:
			progress(Waiting, 0)
		case d.ReplacesText && words <= most:
			written.Reset()
			words, most, thought = 0, t.maxWords, true
			progress(thinking, 0)
		case d.Kind == model.DeltaReasoning && !thought:
			thought = true
			progress(thinking, words)
		case d.Kind == model.DeltaText && words <= most:
			if d.Unsure {
				most = t.maxWords + thoughtWords
			}
			written.WriteString(d.Text)
			if n := countWords(written.String()); n != words {
				words = n
				progress(stage, min(words, t.maxWords+1))
			}
			if words > most {
				stop()
			}
		}
	})
	if words > most || err == nil {
		err = ctx.Err()
	}
	return strings.TrimSpace(written.String()), result.Truncated, err
}

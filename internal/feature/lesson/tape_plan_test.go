package lesson

import (
	"encoding/json"
	"slices"

	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/foreign"
	"glassbox/internal/core/model"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
	"glassbox/internal/testkit/rig"
)

// How many takes a request gets: one whose task is about chance, one on a task's own path, and any other.
// If a task cannot be finished, raise these or mend the lesson. Never pick among takes.
const (
	chanceTakes = 12
	pathTakes   = 6
	otherTakes  = 3
	rareTakes   = 2
)

type cards = []*session.Card

// plan walks the arrangements that a learner is likely to try in one lesson. What comes later depends on what the model said.
type plan struct {
	desk
	lesson *file
	model  model.Model
	// takes gives at least n answers to a request.
	takes func(r model.Rendered, n int) []json.RawMessage

	setup session.Setup
	tools []session.ToolDef
	// all are the lesson's cards, and start those in context. Both end with the results of the calls that wait.
	all, start cards
}

func (d desk) plan(f *file, m model.Model, takes func(model.Rendered, int) []json.RawMessage) *plan {
	p := &plan{desk: d, lesson: f, model: m, takes: takes}
	d.begin(f.ID).live.Read(func(v engine.View) {
		b := v.Session.Active
		p.setup, p.tools = b.Setup, v.Runtime.Enabled(b.Setup)
		results := p.run(v.Session.Waiting(b))
		p.all, p.start = slices.Concat(v.Session.Lookup(b.CardIDs), results), slices.Concat(v.Session.Context(b), results)
	})
	return p
}

// rounds go from the likeliest to the least, so that a recording which is stopped has what matters most.
var rounds = []func(*plan){(*plan).paths, (*plan).orders, (*plan).afterAnswers}

// paths are each subset of the cards in their own order, and each message on offer, before and after the first answer.
func (p *plan) paths() {
	first := p.ask(p.start, startTakes(p.lesson))
	for _, kept := range p.withQuestion() {
		p.ask(kept, p.takesOff(pathTakes))
	}
	for _, answer := range append(first, nil) {
		for _, t := range p.lesson.Tasks {
			for _, message := range t.Messages {
				p.ask(slices.Concat(p.start, answer, cards{new(engine.NewCard(session.User, message, session.Metadata{}))}), otherTakes)
			}
		}
	}
}

func startTakes(f *file) int {
	if slices.ContainsFunc(f.Tasks, func(t task) bool { return t.Check.Differs }) {
		return chanceTakes
	}
	return pathTakes
}

// takesOff gives few takes to an arrangement that only Show everything can make.
func (p *plan) takesOff(n int) int {
	if !slices.Contains(p.lesson.controls(), "move") {
		return rareTakes
	}
	return n
}

// orders are every subset in every order.
func (p *plan) orders() {
	var extend func(cards)
	extend = func(so cards) {
		p.ask(so, p.takesOff(otherTakes))
		for _, c := range p.all {
			if !slices.Contains(so, c) {
				extend(append(slices.Clip(so), c))
			}
		}
	}
	extend(nil)
}

// afterAnswers keep the answer to a task that is not the last in context, and drag a card below it, so that Continue takes the step in place of Retry.
func (p *plan) afterAnswers() {
	if !slices.Contains(p.lesson.controls(), "move") {
		return
	}
	onTheWay := []cards{p.start}
	for _, t := range p.lesson.Tasks[:len(p.lesson.Tasks)-1] {
		onTheWay = append(onTheWay, slices.DeleteFunc(slices.Clone(p.all), func(c *session.Card) bool {
			return slices.ContainsFunc(t.Check.Hides, check.NewText(c.Content).Says)
		}))
	}
	for _, kept := range onTheWay {
		for _, answer := range p.ask(kept, pathTakes) {
			for _, moved := range p.all {
				rest := slices.DeleteFunc(slices.Clone(kept), func(c *session.Card) bool { return c == moved })
				p.ask(slices.Concat(rest, answer, cards{moved}), rareTakes)
			}
		}
	}
}

// withQuestion gives each subset, in the lesson's order, that holds its last message.
func (p *plan) withQuestion() []cards {
	var question *session.Card
	subsets := []cards{nil}
	for _, c := range p.all {
		for _, s := range subsets {
			subsets = append(subsets, append(slices.Clip(s), c))
		}
		if c.Type == session.User {
			question = c
		}
	}
	return slices.DeleteFunc(subsets, func(s cards) bool { return !slices.Contains(s, question) })
}

// ask gives the cards of each answer, and follows one that calls tools through their results.
func (p *plan) ask(context cards, takes int) []cards { return p.follow(context, takes, true) }

func (p *plan) follow(context cards, takes int, throughTools bool) (answers []cards) {
	if prompt.Answerable(context) != nil {
		return nil
	}
	request, _, err := prompt.Build(p.setup, p.tools, context)
	rig.Must(p.t, err)
	rendered, err := p.model.Render(request)
	rig.Must(p.t, err)
	for _, body := range p.takes(rendered, takes) {
		reply, err := foreign.ReadReply(foreign.Chat, body)
		rig.Must(p.t, err)
		var answer cards
		for _, part := range reply.Parts {
			answer = append(answer, new(engine.NewCard(part.Card.Type, part.Card.Content, part.Card.Metadata)))
		}
		if results := p.run(answer); len(results) > 0 && throughTools {
			p.follow(slices.Concat(context, answer, results), rareTakes, false)
		}
		answers = append(answers, answer)
	}
	return answers
}

// run gives the results of the calls among some cards.
func (p *plan) run(among cards) (results cards) {
	for _, c := range among {
		if t := p.Engine.Tools.Find(c.Metadata.ToolName); c.Type == session.ToolCall && t != nil {
			text, err := t.Run(p.t.Context(), tool.Call{Args: []byte(c.Content), Facts: &session.Facts{}})
			if err == nil {
				results = append(results, new(engine.NewCard(session.ToolResult, text, c.Metadata)))
			}
		}
	}
	return results
}

package importer

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"glassbox/internal/base/lazy"
	"glassbox/internal/base/providers"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/foreign"
	"glassbox/internal/core/kit"
	"glassbox/internal/core/session"
)

const maxNotes = 30

// request is another program's request on its way to being a session.
type request struct {
	*foreign.Request
	notes []string
}

// note tells the person of something that was changed or left out, once.
func (r *request) note(format string, args ...any) {
	switch text := fmt.Sprintf(format, args...); {
	case slices.Contains(r.notes, text):
	case len(r.notes) < maxNotes:
		r.notes = append(r.notes, text)
	case len(r.notes) == maxNotes:
		r.notes = append(r.notes, "More was changed or left out than is listed here.")
	}
}

// geminiAddress holds the model, which Gemini's bodies do not name.
var geminiAddress = lazy.Regexp(`curl[^{]*/models/([\w.-]+):\w*[gG]enerateContent`)

// importRequest makes a session whose requests are the body with only what the person changes. file is what the body came in.
func importRequest(ctx context.Context, e *engine.Engine, owner string, file, body []byte, top fields) (sessionID string, notes []string, err error) {
	r, err := readRequest(body, top)
	if err != nil {
		return "", nil, err
	}
	if r.Format == foreign.Gemini && r.Model == "" {
		if found := geminiAddress().FindSubmatch(file); found != nil {
			r.Model = string(found[1])
		}
	}
	from := kit.Start{Title: r.title(), Model: r.chooseModel(engine.OnBehalfOf(ctx, owner), e.Models)}
	r.readFiles(ctx)
	r.noteSettings(top, from.Model)
	from.Origin = &session.Origin{Kind: session.FromRequest, Source: r.Format.Name(), Notes: r.notes}
	sessionID, err = kit.BeginForeign(ctx, e, owner, r.Request, from)
	return sessionID, append([]string{}, r.notes...), err
}

func readRequest(body []byte, top fields) (*request, error) {
	switch {
	case top.has("choices") || top.has("candidates") || top.text("object") == "response" || top.text("type") == "message" && top.has("content"):
		return nil, unreadable(`This is a model's reply, not the request for it. Use the body that was sent, which has "messages", "input" or "contents".`)
	case top.has("worksheet"):
		return nil, unreadable("This is a research record, not a session. " + wanted)
	case !top.has("messages") && strings.Contains(top.text("model"), "embedding"):
		return nil, unreadable("This is a request for embeddings, which has no conversation. " + wanted)
	}
	format, ok := foreign.Detect(body)
	if !ok {
		return nil, errUnknown
	}
	body, hadAccess := foreign.WithoutMCPAccess(body)
	r, err := foreign.Read(format, body)
	if err == nil {
		err = r.Flaw
	}
	if err != nil {
		return nil, unreadable("In this request, %v.", err)
	} else if len(r.Parts)+len(r.Tools) == 0 && r.Instructions == "" {
		return nil, unreadable("This request holds nothing that could become a card.")
	}
	read := &request{Request: r}
	if hadAccess {
		read.note("The request's tokens and headers for MCP servers were removed, so its provider cannot call those servers.")
	}
	return read, nil
}

// chooseModel keeps the request's model if it can be called here, so that the session is ready to step either way.
func (r *request) chooseModel(ctx context.Context, models engine.Models) string {
	usual := models.Default(ctx)
	if r.Format == foreign.Gemini && r.Model == "" {
		r.note("A request to Gemini does not name its model. Choose the one that it was sent to.")
	}
	if _, id, _ := strings.Cut(usual, "/"); r.Model == "" || r.Model == id {
		return usual
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	for _, p := range providers.All() {
		if name := p.ID + "/" + r.Model; p.BareNames != "" && regexp.MustCompile(p.BareNames).MatchString(r.Model) && models.Check(name) == nil {
			if _, err := models.Resolve(ctx, name); err == nil {
				return name
			}
		}
	}
	instead := "Set one up to take a step."
	if usual != "" {
		instead = "The session uses " + usual + "."
	}
	r.note("The request names the model %.80q, which is not set up here. %s", r.Model, instead)
	return usual
}

// title names the session after the first thing that the person wrote. With none, the first message on their side names it.
func (r *request) title() string {
	for _, p := range r.Parts {
		if title, err := engine.CleanName("session", session.TitleFrom(p.Typed())); err == nil {
			return title
		}
	}
	if slices.ContainsFunc(r.Parts, func(p foreign.Part) bool { return p.Card.Type == session.User }) {
		return ""
	}
	return "A request in " + r.Format.Name()
}

// used are the fields that become part of the session, or that have no bearing on the answer.
var used = strings.Fields(`model messages input contents system instructions systemInstruction system_instruction tools functions
	temperature max_tokens max_completion_tokens max_output_tokens reasoning_effort stream stream_options metadata client_metadata user store
	anthropic_version service_tier prompt_cache_key safety_identifier include cache_control request project user_prompt_id`)

// nothingMore matches a setting that is the default, or that holds only the effort.
var nothingMore = lazy.Regexp(`^("auto"|\{\s*("type"\s*:\s*"auto"|"effort"\s*:\s*"\w+")\s*\})$`)

// noteSettings says what the session cannot show, and what its model cannot be sent.
func (r *request) noteSettings(top fields, modelName string) {
	const someLimit = 8192
	if r.Format == foreign.Messages && r.Tuning.MaxOutput == 0 {
		r.Tuning.MaxOutput = someLimit
		r.note(`The request has no "max_tokens", which Anthropic insists on, so the output limit is %d.`, someLimit)
	}
	var left []string
	for _, name := range slices.Sorted(maps.Keys(top)) {
		switch {
		case !top.has(name) || slices.Contains(used, name) || nothingMore().Match(top[name]):
		case slices.Contains([]string{"previous_response_id", "conversation", "prompt", "cachedContent", "thread"}, name):
			r.note("The request builds on something that its provider keeps (%s). That part is not shown here.", name)
		default:
			left = append(left, fmt.Sprintf("%.40s", name))
		}
	}
	id, named, _ := strings.Cut(modelName, "/")
	if p, _ := providers.Find(id); len(left) > 0 && modelName != "" && p.Format != string(r.Format) && (r.Format != foreign.Chat || p.Format != string(foreign.Responses) || named != r.Model) {
		r.note("These settings are not carried over: %.400s. To send them, choose a model that takes requests in %s.", strings.Join(left, ", "), r.Format.Name())
	}
}

package importer

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"glassbox/internal/base/lazy"
	"glassbox/internal/base/providers"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/kit"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// The formats. One reader takes all three, since their parts have different names and people mix them.
const (
	messagesFormat  = "Anthropic Messages"
	chatFormat      = "OpenAI Chat Completions"
	responsesFormat = "OpenAI Responses"
)

const maxNotes = 30

// request is another program's request, as far as it has been read.
type request struct {
	kit.Start
	format string
	// asked is the model that it names.
	asked string
	notes []string
	// names gives each tool's name here, by its name there.
	names map[string]string
	// files counts its pictures and documents together.
	files, pictures int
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

func (r *request) opening() kit.Start {
	r.Origin = &session.Origin{Kind: session.FromRequest, Source: r.format, Notes: r.notes}
	return r.Start
}

func readRequest(ctx context.Context, top fields) (*request, error) {
	r := &request{format: chatFormat, asked: top.text("model"), names: map[string]string{}}
	list := "messages"
	switch {
	case top.has("choices") || top.text("object") == "response" || top.text("type") == "message" && top.has("content"):
		return nil, unreadable(`This is a model's reply, not the request for it. Use the body that was sent, which has "messages" or "input".`)
	case top.has("contents"):
		return nil, unreadable("This is a request to Gemini, which cannot be opened. " + wanted)
	case top.has("worksheet"):
		return nil, unreadable("This is a research record, not a session. " + wanted)
	case top.has("messages"):
		if top.has("system") || top.has("anthropic_version") || strings.HasPrefix(r.asked, "claude") {
			r.format = messagesFormat
		}
	case strings.Contains(r.asked, "embedding"):
		return nil, unreadable("This is a request for embeddings, which has no conversation. " + wanted)
	case top.has("input"):
		r.format, list = responsesFormat, "input"
	default:
		return nil, errUnknown
	}

	if err := r.readTools(top); err != nil {
		return nil, err
	}
	for _, name := range []string{"system", "instructions"} {
		if err := r.readContent(ctx, "system", top[name], name); err != nil {
			return nil, err
		}
	}
	if words := top.text(list); words != "" && list == "input" {
		r.say("user", words)
	} else if err := each(top[list], list, func(m fields, where string) error { return r.readMessage(ctx, m, where) }); err != nil {
		return nil, err
	}
	if len(r.Cards)+len(r.CustomTools) == 0 && r.Instructions == "" {
		return nil, unreadable("This request's %q holds nothing that could become a card.", list)
	}
	if !slices.ContainsFunc(r.Cards, func(c wire.KitCard) bool { return c.Type == session.User }) {
		r.Title = "A request in " + r.format // otherwise the first message names it
	}
	r.readSettings(top)
	return r, nil
}

// each reads a list of objects, and tells read where each one is.
func each(list json.RawMessage, where string, read func(item fields, where string) error) error {
	const most = 50_000
	if absent(list) {
		return nil
	}
	items := json.NewDecoder(strings.NewReader(string(list)))
	if first, _ := items.Token(); first != json.Delim('[') {
		return unreadable("In this request, %s must be a list.", where)
	}
	for i := 0; items.More(); i++ {
		var item fields
		if items.Decode(&item) != nil || item == nil {
			return unreadable("In this request, %s[%d] must be an object.", where, i)
		} else if i == most {
			return unreadable("In this request, %s has more than %d entries.", where, most)
		}
		if err := read(item, fmt.Sprintf("%s[%d]", where, i)); err != nil {
			return err
		}
	}
	return nil
}

// say adds a speaker's words. System text is the instructions until the conversation has begun.
func (r *request) say(role, words string) {
	switch {
	case prompt.Blank(words):
	case role == "user":
		r.Cards = append(r.Cards, wire.KitCard{Type: session.User, Content: words})
	case role == "assistant":
		r.Cards = append(r.Cards, wire.KitCard{Type: session.Assistant, Content: words})
	case len(r.Cards) > 0:
		r.note("A system message in the middle of the conversation became a reminder card, which is sent as part of your turn.")
		r.Cards = append(r.Cards, wire.KitCard{Type: session.Reminder, Name: role + " message", Content: words})
	case r.Instructions == "":
		r.Instructions = words
	case len(r.Instructions) <= engine.MaxText: // past that, the engine refuses them
		r.Instructions += "\n\n" + words
	}
}

// used are the fields that become part of the session, or that have no bearing on the answer.
var used = strings.Fields(`model messages input system instructions tools functions stream stream_options metadata user store
	anthropic_version service_tier prompt_cache_key safety_identifier include cache_control`)

var effortWord = lazy.Regexp(`^[a-z]{1,16}$`)

func (r *request) readSettings(top fields) {
	var left []string
	for _, name := range slices.Sorted(maps.Keys(top)) {
		var number float64
		isNumber := json.Unmarshal(bytes.Trim(top[name], `"`), &number) == nil
		effort := top.text(name) + top.object(name).text("effort")
		switch {
		case !top.has(name) || slices.Contains(used, name) || name == "tool_choice" && top.text(name)+top.object(name).text("type") == "auto":
		case name == "temperature" && isNumber && number >= 0 && number <= 2:
			r.Tuning.Temperature = &number
		case slices.Contains([]string{"max_tokens", "max_completion_tokens", "max_output_tokens"}, name) && number >= 1 && number < 1e9:
			r.Tuning.MaxOutput = int(number)
		case slices.Contains([]string{"reasoning_effort", "reasoning", "output_config"}, name) && effortWord().MatchString(effort):
			if r.Tuning.Effort = effort; top.object(name).has("format") {
				left = append(left, name+".format")
			}
		case name == "previous_response_id" || name == "conversation" || name == "prompt":
			r.note("The request builds on something that OpenAI keeps (%s). That part is not here.", name)
		default:
			left = append(left, fmt.Sprintf("%.40s", name))
		}
	}
	if len(left) > 0 {
		r.note("These settings are not carried over: %.400s.", strings.Join(left, ", "))
	}
}

// chooseModel keeps the request's model if it can be called here, so that the session is ready to step either way.
func (r *request) chooseModel(ctx context.Context, models engine.Models) {
	r.Model = models.Default(ctx)
	if _, id, _ := strings.Cut(r.Model, "/"); r.asked == "" || r.asked == id {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	for _, p := range providers.All() {
		if name := p.ID + "/" + r.asked; p.BareNames != "" && regexp.MustCompile(p.BareNames).MatchString(r.asked) && models.Check(name) == nil {
			if _, err := models.Resolve(ctx, name); err == nil {
				r.Model = name
				return
			}
		}
	}
	instead := "Set one up to take a step."
	if r.Model != "" {
		instead = "The session uses " + r.Model + "."
	}
	r.notes = slices.Insert(r.notes, 0, fmt.Sprintf("The request names the model %.80q, which is not set up here. %s", r.asked, instead))
}

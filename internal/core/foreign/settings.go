package foreign

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"glassbox/internal/core/model"
)

// tuningPaths lead to the three settings of a session.Tuning, as this request spells them.
func (r *Request) tuningPaths() (effort, temperature, limit []string) {
	switch top := r.top; r.Format {
	case Messages:
		return []string{"output_config", "effort"}, []string{"temperature"}, []string{"max_tokens"}
	case Responses:
		return []string{"reasoning", "effort"}, []string{"temperature"}, []string{"max_output_tokens"}
	case Chat:
		if effort = []string{"reasoning_effort"}; top.child("reasoning").is() && !top.has("reasoning_effort") {
			effort = []string{"reasoning", "effort"}
		}
		names := []string{"max_tokens", "max_completion_tokens"}
		if strings.HasPrefix(r.Model, "gpt-") && !strings.HasPrefix(r.Model, "gpt-oss") { // whose newer models refuse the older name
			slices.Reverse(names)
		}
		return effort, []string{"temperature"}, []string{top.spelling(names...)}
	}
	name := r.top.spelling("generationConfig", "generation_config")
	config := r.top.child(name)
	thinking := config.spelling("thinkingConfig", "thinking_config")
	return []string{name, thinking, config.child(thinking).spelling("thinkingLevel", "thinking_level")},
		[]string{name, "temperature"}, []string{name, config.spelling("maxOutputTokens", "max_output_tokens")}
}

// effort is what one of Claude's system messages sets from there on, whatever the request's own setting.
func (m message) effort() string { return m.child("output_config").str("effort") }

// shell is a message of the request, with the effort that was asked for if it sets one.
func (w *rewriter) shell(at int) message {
	m := w.messages[at]
	if asked := w.change.Tuning.Effort; m.effort() != "" && asked != "" && asked != w.Tuning.Effort {
		m.jsonObject = objectOf(m.with(m.nested(quoted(asked), "output_config", "effort")).text)
	}
	return m
}

func (r *reader) readSettings() {
	r.Model = detached(cmp.Or(r.envelope.str("model"), r.top.str("model")))
	if r.Format == Gemini {
		r.Model = strings.TrimPrefix(r.Model, "models/")
	}
	r.Stream = r.top.get("stream").Type == gjson.True
	r.Continues = detached(cmp.Or(r.top.str("previous_response_id"), r.top.child("thread").str("previous_message_id")))
}

func (r *reader) readTuning() {
	at := func(path []string) gjson.Result { return (&block{jsonObject: r.top, path: path}).value() }
	effort, temperature, limit := r.tuningPaths()
	r.Tuning.Effort = at(effort).Str
	for _, m := range r.messages {
		r.Tuning.Effort = cmp.Or(m.effort(), r.Tuning.Effort)
	}
	r.Tuning.Effort = detached(strings.ToLower(r.Tuning.Effort))
	if t, err := strconv.ParseFloat(spelled(at(temperature)), 64); err == nil && t >= 0 && t <= 2 {
		r.Tuning.Temperature = &t
	}
	if n := at(limit).Float(); n >= 1 && n < 1e9 {
		r.Tuning.MaxOutput = int(n)
	}
}

// writeSettings gives the top-level object with the model, the tuning and the way of answering that were asked for.
func (w *rewriter) writeSettings() jsonObject {
	top, c := w.top, w.change
	put := func(value fragment, path ...string) { top = objectOf(top.with(top.nested(value, path...)).text) }
	if c.Model != "" && c.Model != w.Model && (w.Format != Gemini || top.has("model")) {
		if put(quoted(c.Model), "model"); w.Format == Gemini {
			put(quoted("models/"+c.Model), "model")
		}
	}
	if w.detaches() {
		put(fragment{}, top.spelling("previous_response_id", "thread"))
	}
	if c.Stream && !w.Stream && w.Format != Gemini {
		if put(verbatim("true"), "stream"); w.Format == Chat {
			put(verbatim("true"), "stream_options", "include_usage")
		}
	}
	w.tune(put)
	// Servers refuse probabilities with tools, and OpenAI does while its model reasons.
	w.weighs = c.Alternatives > 0 && (w.Format == Chat && len(c.Tools) == 0 || w.Format == Responses && (c.Tuning.Effort == "none" || c.Tuning.Temperature != nil))
	if w.weighs {
		const logprobs = `"message.output_text.logprobs"`
		put(verbatim(strconv.Itoa(c.Alternatives)), "top_logprobs")
		if include := listOf(top.get("include")); w.Format == Chat {
			put(verbatim("true"), "logprobs")
		} else if !strings.Contains(include.raw, logprobs) {
			put(include.of(append(include.replacing(nil), element{verbatim(logprobs), -1})), "include")
		}
	}
	return top
}

func (w *rewriter) tune(put func(value fragment, path ...string)) {
	const leastBudget = 1024
	asked, own := w.change.Tuning, w.Tuning
	effort, temperature, limit := w.tuningPaths()
	thinking := w.top.child("thinking")
	switch {
	case asked.Effort == own.Effort:
	case asked.Effort == "":
		put(fragment{}, effort...)
	case w.Format == Gemini: // which refuses a level beside a budget
		put(quoted(strings.ToUpper(asked.Effort)), effort...)
		put(fragment{}, effort[0], effort[1], "thinkingBudget")
		put(fragment{}, effort[0], effort[1], "thinking_budget")
	default:
		put(quoted(asked.Effort), effort...)
	}
	switch t := asked.Temperature; {
	case t == own.Temperature || t != nil && own.Temperature != nil && *t == *own.Temperature:
	case t == nil:
		put(fragment{}, temperature...)
	case w.Format == Messages && thinking.is() && thinking.str("type") != "disabled":
		w.repairs.Add(model.RepairTuning, fmt.Sprintf("Claude takes no temperature while it reasons, so %g was not sent.", *t))
	default:
		put(verbatim(strconv.FormatFloat(*t, 'g', -1, 64)), temperature...)
	}
	switch n := asked.MaxOutput; {
	case n == own.MaxOutput || n <= 0 && w.Format == Messages: // which has no default
	case n <= 0:
		put(fragment{}, limit...)
	case w.Format == Messages && int64(n) <= thinking.get("budget_tokens").Int():
		if put(verbatim(strconv.Itoa(n)), limit...); n > leastBudget {
			put(verbatim(strconv.Itoa(max(leastBudget, n/2))), "thinking", "budget_tokens")
			w.repairs.Add(model.RepairTuning, "The budget for reasoning must be under the output limit, so it was lowered.")
		} else {
			if put(fragment{}, "thinking"); strings.Contains(w.top.get("context_management").Raw, "clear_thinking") {
				put(fragment{}, "context_management")
			}
			w.repairs.Add(model.RepairTuning, fmt.Sprintf("This model needs an output limit of more than %d tokens to reason, so it was asked to answer without reasoning.", leastBudget))
		}
	default:
		put(verbatim(strconv.Itoa(n)), limit...)
	}
}

// Settings gives the JSON of each top-level member that is not the model, the instructions, the tools or the history.
func (r *Request) Settings() map[string]string {
	read := []string{"model", "system", "instructions", "systemInstruction", "system_instruction", "tools", "functions", r.historyName()}
	settings := map[string]string{}
	for _, m := range r.top.members {
		if r.top.has(m.name) && !slices.Contains(read, m.name) {
			settings[m.name] = m.value.Raw
		}
	}
	return settings
}

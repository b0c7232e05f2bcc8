package transcript

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

func isATIF(first gjson.Result) bool {
	return strings.HasPrefix(first.Get("schema_version").Str, "ATIF") || has(first, "agent.name", "steps")
}

// atif reads one trajectory.
type atif struct {
	*reading
	*Conversation
	dialogue          dialogue
	briefing          briefing
	model             string
	compacted, unsent bool
	// started gives the call that started each sub-agent, by its id.
	started map[string]string
}

func readATIF(r *reading) error {
	a, lists := &atif{reading: r, Conversation: r.addConversation(""), started: map[string]string{}}, []string{".steps[]", ".subagent_trajectories[]"}
	// What describes the agent may follow its steps.
	progress := r.progress
	r.progress = func(share float64) { progress(share / 2) }
	err := r.each(lists, a.member)
	if r.progress = func(share float64) { progress((1 + share) / 2) }; err != nil {
		return err
	}
	err = r.each(lists, func(path string, value gjson.Result) {
		switch path {
		case ".steps[]":
			a.step(value)
		case ".subagent_trajectories[]":
			a.subagent(value, 1)
		}
	})
	a.end()
	for _, c := range r.Conversations[1:] {
		c.CallID = a.started[c.ID]
	}
	return err
}

func (a *atif) member(path string, value gjson.Result) {
	switch path {
	case ".trajectory_id":
		a.ID = kept(value)
	case ".session_id":
		a.ID = cmp.Or(a.ID, kept(value))
	case ".continued_trajectory_ref":
		if value.Str != "" {
			a.note("This trajectory goes on in another file, which was not read. Import that too.")
		}
	case ".agent":
		a.model = kept(value.Get("model_name"))
		for _, def := range value.Get("tool_definitions").Array() {
			a.briefing.addTool(def)
		}
	}
}

func (a *atif) subagent(trajectory gjson.Result, depth int) {
	const deepest = 8
	if depth > deepest {
		a.skip("sub-agent nested too deep")
		return
	}
	sub := &atif{reading: a.reading, Conversation: a.addConversation(""), started: a.started}
	for name, value := range trajectory.Map() {
		sub.member("."+name, value)
	}
	for _, step := range trajectory.Get("steps").Array() {
		sub.step(step)
	}
	sub.end()
	for _, inner := range trajectory.Get("subagent_trajectories").Array() {
		a.subagent(inner, depth+1)
	}
}

func atifBlocks(content gjson.Result) (blocks []block) {
	for _, b := range blocksOf(content) {
		if b.Get("type").Str == "text" {
			blocks = append(blocks, said(b.Get("text").Str))
		} else {
			blocks = append(blocks, pointer(textOf(firstOf(b, "source.path", "@this"))))
		}
	}
	return blocks
}

func (a *atif) step(step gjson.Result) {
	at, message, results := timeOf(step.Get("timestamp")), atifBlocks(step.Get("message")), step.Get("observation.results").Array()
	var calls []block
	switch source := step.Get("source").Str; {
	case source == "system" && step.Get("extra.context_management.boundary").Str == "replace":
		a.dialogue, a.compacted = dialogue{}, true
	case source == "system" && a.dialogue.chat == nil && len(a.Calls) == 0:
		for _, b := range message {
			a.briefing.instructions, a.briefing.opens = strings.TrimPrefix(a.briefing.instructions+"\n\n"+b.text, "\n\n"), nil
		}
	case source == "user", source == "system":
		if a.dialogue, a.unsent = a.say(a.dialogue, at, "user", message...), true; source == "user" && len(message) > 0 {
			a.typed(message[0].text)
		}
	case source == "agent":
		for i, call := range step.Get("tool_calls").Array() {
			id := cmp.Or(call.Get("tool_call_id").Str, fmt.Sprintf("call_%d_%d", len(a.Calls), i))
			calls = append(calls, block{kind: toolCall, id: id, name: call.Get("function_name").Str, text: textOf(call.Get("arguments"))})
		}
		a.agent(step, slices.Concat([]block{{kind: thought, text: step.Get("reasoning_content").Str}}, message, calls), at)
	default:
		a.skip("step of " + source)
	}
	var observed []block
	for i, result := range results {
		id, content := result.Get("source_call_id").Str, atifBlocks(result.Get("content"))
		if id == "" && len(results) == len(calls) {
			id = calls[i].id
		}
		for _, ref := range result.Get("subagent_trajectory_ref").Array() {
			if a.started[kept(firstOf(ref, "trajectory_id", "session_id"))] = strings.Clone(id); ref.Get("trajectory_path").Str != "" {
				a.note("Some sub-agents are in files of their own, which were not read. Import those too.")
			}
		}
		if id != "" {
			content = []block{{kind: toolResult, id: id, inner: content}}
		}
		observed = append(observed, content...)
	}
	a.dialogue, a.unsent = a.say(a.dialogue, at, "user", observed...), a.unsent || len(observed) > 0
}

func (a *atif) agent(step gjson.Result, reply []block, at int64) {
	a.model = cmp.Or(kept(step.Get("model_name")), a.model)
	calls := step.Get("llm_call_count")
	if a.unsent = step.Get("is_copied_context").Bool() || calls.Raw == "0"; !a.unsent {
		call, m := a.ask(), step.Get("metrics")
		call.Usage = usageOf(count(m.Get("prompt_tokens")), count(m.Get("cached_tokens")), count(m.Get("extra.cache_creation_input_tokens")), count(m.Get("completion_tokens")), m.Get("cost_usd"))
		if call.At, a.compacted = at, false; calls.Int() > 1 {
			call.Notes = []string{fmt.Sprintf("The file sums up %d calls in this step.", calls.Int())}
		}
		a.answer(call, reply)
		a.addCall(a.Conversation, call)
	}
	a.dialogue = a.say(a.dialogue, at, "assistant", reply...)
}

func (a *atif) ask() *Call {
	call := a.reading.ask(a.dialogue, &a.briefing, a.model)
	call.After, call.Compacted = a.last(), a.compacted
	return call
}

func (a *atif) end() {
	if a.unsent {
		a.Rest = a.ask()
	}
}

package foreign

import (
	"slices"

	"glassbox/internal/core/model"
)

// What the model reads where a repair had to supply text. The first three are also the prompt package's.
const (
	missingOpening = "[The start of this conversation is not shown.]"
	missingResult  = "[No result is shown for this call.]"
	emptyResult    = "[The tool returned nothing.]"
	missingEnd     = "[Continue.]"
)

// arrange puts the items in an order that the provider takes.
func (w *rewriter) arrange() []*entry {
	all := w.entries()
	w.pair(all)
	if w.asItCame && (len(w.offered) > 0 || len(w.Tools) == 0) {
		return all
	}
	w.untie(all)
	return w.fitEnds(w.placeSystem(w.dropLoneReasoning(w.placeResults(w.fitCalls(all)))))
}

// agentTurn is a run of the agent's entries: words and thoughts, then those from its first call on.
type agentTurn struct {
	before, after []*entry
	// waiting counts its calls whose results are still ahead. answered says that one has been passed.
	waiting  int
	answered bool
}

// placeResults sends each result straight after the turn that has its call. Responses takes one anywhere after its call.
func (w *rewriter) placeResults(all []*entry) (out []*entry) {
	var t agentTurn
	position, reached := make(map[*entry]int, len(all)), map[*entry]bool{}
	for i, e := range all {
		position[e] = i
	}
	stays := func(result *entry) bool {
		return w.Format == Responses && result != nil && position[result] > position[result.mate]
	}
	end := func(next int) {
		out = append(append(out, t.before...), t.after...)
		var results []*entry
		for _, call := range t.after {
			switch {
			case call.kind != callBlock || stays(call.mate):
			case call.mate != nil:
				results = append(results, call.mate)
			case call.part < 0 || call.pair >= 0 || w.change.Rebuilt || !w.keepsSequel(t.after[len(t.after)-1], all[next:]):
				w.note(call, "missing_result", "A tool call has no result in context, and every call needs one. A note saying so was sent in its place.")
				call.mate = supplied(userSide, missingResult)
				call.mate.kind, call.mate.mate = resultBlock, call
				results = append(results, call.mate)
			}
		}
		if ownOrder(t.after, results) {
			slices.SortFunc(results, func(a, b *entry) int { return a.part - b.part })
		}
		at := -1
		for _, result := range results {
			if result.card != nil && (!reached[result] || position[result] < at) {
				w.note(result, "moved_result", "Tool results must come straight after their calls and in the same order, so a result was sent there.")
			}
			at = max(at, position[result])
		}
		out, t = append(out, results...), agentTurn{}
	}
	calling := map[*entry]bool{}
	for i, e := range all {
		if e.kind == resultBlock && e.mate != nil && !stays(e) {
			if reached[e] = calling[e.mate]; reached[e] {
				t.waiting, t.answered = t.waiting-1, true
			}
			continue
		}
		var last *entry
		if n := len(t.after); n > 0 {
			last = t.after[n-1]
		}
		inPlace := e.follows(last)
		if e.side != agentSide || t.answered || last != nil && !inPlace && (e.kind != callBlock && t.waiting == 0 || e.kind == callBlock && (e.place == inMembers || last.place == inMembers)) {
			end(i)
			calling = map[*entry]bool{}
		}
		switch {
		case e.side != agentSide:
			out = append(out, e)
		case e.kind == callBlock:
			if t.after, calling[e] = append(t.after, e), true; e.mate != nil && position[e.mate] > i {
				t.waiting++
			}
		case len(t.after) == 0:
			t.before = append(t.before, e)
		case inPlace || w.Format == Responses:
			t.after = append(t.after, e)
		default:
			w.note(e, "moved_text", "Nothing may come between a tool call and its result, so the agent's words were sent before the call.")
			t.before = append(t.before, e)
		}
	}
	end(len(all))
	return out
}

// keepsSequel reports whether what comes after e is what did in the request, be it nothing.
func (w *rewriter) keepsSequel(e *entry, rest []*entry) bool {
	if len(rest) == 0 {
		return e.part >= 0 && e.next == len(w.Parts)
	}
	return rest[0].follows(e)
}

// ownOrder reports whether a turn's calls stand as the agent sent them and have its results, whose order is then its own affair.
func ownOrder(turn, results []*entry) bool {
	for i := 1; i < len(turn); i++ {
		if !turn[i].follows(turn[i-1]) {
			return false
		}
	}
	return !slices.ContainsFunc(results, func(e *entry) bool { return e.part < 0 || e.pair != e.mate.part })
}

// runs yields each run of one side's entries, with its start.
func runs(all []*entry) func(yield func(int, []*entry) bool) {
	return func(yield func(int, []*entry) bool) {
		for start, end := 0, 0; start < len(all); start = end {
			for end < len(all) && all[end].side == all[start].side {
				end++
			}
			if !yield(start, all[start:end]) {
				return
			}
		}
	}
}

// dropLoneReasoning leaves out a thought that has nothing of its own reply beside it, so that it cannot join another.
func (w *rewriter) dropLoneReasoning(all []*entry) (out []*entry) {
	for start, run := range runs(all) {
		spoken := map[int]bool{}
		for _, e := range run {
			if e.kind != thoughtBlock {
				spoken[e.turn] = true
			}
		}
		asSent := len(spoken) == 0 && w.keepsSequel(run[len(run)-1], all[start+len(run):])
		for _, e := range run {
			if e.kind != thoughtBlock || spoken[e.turn] || asSent && e.turn == run[len(run)-1].turn {
				out = append(out, e)
			} else {
				w.note(e, "lone_reasoning", "Reasoning cannot be sent without the answer or tool call that it led to, so it was left out.")
			}
		}
	}
	return out
}

// placeSystem sees that Claude gets a system message only after the user and before the agent.
// It lets the user's words that follow one go first, and makes a reminder of one that follows none.
func (w *rewriter) placeSystem(all []*entry) (out []*entry) {
	if w.Format != Messages {
		return all
	}
	var held []*entry
	release := func(next *entry) {
		n := len(out)
		placed := len(held) == 0 || n > 0 && (out[n-1].side != agentSide || held[0].follows(out[n-1]) && next.follows(held[len(held)-1])) || n == 0 && held[0].part == 0
		for _, e := range held {
			if !placed {
				w.note(e, "system_message", "Claude takes a system message only between your turn and its own, so this one was sent as part of your turn.")
				e.becomeText(userSide, "<system-reminder>\n"+e.text+"\n</system-reminder>")
			}
		}
		out, held = append(out, held...), nil
	}
	for _, e := range all {
		switch {
		case e.side == systemSide:
			held = append(held, e)
			continue
		case len(held) == 0:
		case e.side == agentSide || e.follows(held[len(held)-1]):
			release(e)
		default:
			w.note(e, model.RepairTurnOrder, "Claude takes a system message only at the end of your turn, so this card was sent before one.")
		}
		out = append(out, e)
	}
	release(&entry{part: len(w.Parts)})
	return out
}

// fitEnds has the user speak first and last, unless the agent's own request starts or ends in that way.
func (w *rewriter) fitEnds(all []*entry) []*entry {
	first := slices.IndexFunc(all, func(e *entry) bool { return e.side != systemSide })
	ownFirst := slices.IndexFunc(w.blocks, func(b block) bool { return b.side != systemSide })
	switch {
	case first < 0 && (ownFirst >= 0 || len(all) == 0):
		w.repairs.Add("missing_end", "The context holds nothing for the model to answer, so a short note asked it to go on.")
		return append(all, supplied(userSide, missingEnd))
	case first < 0 || w.Format == Responses:
		return all
	case all[first].side == agentSide && (all[first].part != ownFirst || w.change.Rebuilt) && (w.Continues == "" || w.change.Detach):
		w.note(all[first], "missing_opening", "The context starts with the agent speaking, but a conversation must start with you. A short note was sent first.")
		all = slices.Insert(all, first, supplied(userSide, missingOpening))
	}
	if last := all[len(all)-1]; last.side == agentSide && !w.keepsSequel(last, nil) {
		w.note(last, "missing_end", "The context ends with the agent speaking, but a request must end with you. A short note asked it to go on.")
		all = append(all, supplied(userSide, missingEnd))
	}
	return all
}

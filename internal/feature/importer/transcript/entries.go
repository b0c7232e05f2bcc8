package transcript

import "slices"

// entry ends a dialogue whose messages have ids, by which the agent later changes or drops them. The empty one is nil.
type entry struct {
	earlier *entry
	id      string
	// role and result are what a replacement needs. result has no text, and is set only for a tool's.
	role   string
	result *block
	all    dialogue
}

func (e *entry) dialogue() dialogue {
	if e == nil {
		return dialogue{}
	}
	return e.all
}

// enter adds a message, which may have no blocks.
func (r *reading) enter(earlier *entry, id string, at int64, role string, blocks ...block) *entry {
	e := &entry{earlier: earlier, id: id, role: role, all: r.say(earlier.dialogue(), at, role, blocks...)}
	if len(blocks) == 1 && blocks[0].kind == toolResult {
		e.result = &block{kind: toolResult, id: blocks[0].id, failed: blocks[0].failed}
	}
	r.countEntry()
	return e
}

func (r *reading) countEntry() {
	if r.entries++; r.entries > 4*maxMessages {
		r.fail(tooMuch("250,000 messages"))
	}
}

// again puts an entry's message after another entry.
func (r *reading) again(earlier, e *entry) *entry {
	moved := func(to, from, end *History) *History {
		_, items := end.cut(from.Len())
		for _, item := range items {
			to = r.add(to, item.Item, item.At)
		}
		return to
	}
	to, from, copied := earlier.dialogue(), e.earlier.dialogue(), *e
	copied.earlier, copied.all = earlier, dialogue{moved(to.messages, from.messages, e.all.messages), moved(to.chat, from.chat, e.all.chat)}
	r.countEntry()
	return &copied
}

// since gives the entries from the earliest of those with the ids on. It gives none if there is no such entry.
func (r *reading) since(e *entry, ids ...string) (entries []*entry) {
	wanted, found := map[string]bool{}, 0
	for _, id := range ids {
		wanted[id] = true
	}
	for ; e != nil && len(wanted) > 0; e = e.earlier {
		if entries = append(entries, e); wanted[e.id] {
			delete(wanted, e.id)
			found = len(entries)
		}
	}
	r.entries += (len(entries) - found) / 16 // a search in vain is work too
	slices.Reverse(entries[:found])
	return entries[:found]
}

// replace gives the entries with those ids other content. With none they leave.
func (r *reading) replace(last *entry, ids []string, at int64, content []block) *entry {
	entries, replaced := r.since(last, ids...), map[string]bool{}
	for _, id := range ids {
		replaced[id] = true
	}
	for i, e := range entries {
		if i == 0 {
			last = e.earlier
		}
		switch {
		case !replaced[e.id]:
			last = r.again(last, e)
		case e.result != nil && content != nil:
			last = r.enter(last, e.id, at, e.role, block{kind: toolResult, id: e.result.id, failed: e.result.failed, inner: content})
		default:
			last = r.enter(last, e.id, at, e.role, content...)
			last.result = e.result
		}
	}
	return last
}
